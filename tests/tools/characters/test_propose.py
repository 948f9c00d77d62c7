import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from halfword.compiler.parts.cel import stack
from halfword.compiler.parts.resample import resampled
from halfword.tools import api
from support import DATA, halfword, needs_data
from support.characters import SCOUT, block, doll, painted, save_layers


def proposed(source, *options, strict=True):
    """The draft, and the report of its unedited build."""
    halfword("character", "propose", source, "-o", "c.toml", "--force", *options)
    halfword("character", "build", "c.toml", "-o", "out", "--emit", "parts,views,rig", *["--strict"] * strict)
    bars = json.loads(Path("out/check.json").read_text())["bars"]
    return tomllib.loads(Path("c.toml").read_text()), {bar["name"]: bar for bar in bars}


def names(draft):
    return {bone.get("name") or bone["chain"] for bone in draft["bones"]}


def test_see_through_s_tags(here):
    Image.fromarray(painted(doll(), (0, 0, 320, 320))).save("her.png")
    draft, bars = proposed(save_layers("art", doll(), (320, 320), depths=True), "--painting", "her.png")
    assert names(draft) >= {"hip", "chest", "neck", "head", "eye_r", "brow_l", "mouth", "headwear", "pendant", "lock 2"}
    assert set(draft["meshes"]) == {"back hair", "bottomwear", "handwear-r", "handwear-l", "front hair", "earwear"}
    assert [draft["regions"][part] for part in ("irides-l", "objects", "footwear", "footwear_l")] == [
        "eye_l",
        "chest",
        "foot_r",
        "foot_l",
    ]
    assert {bar["status"] for bar in bars.values()} == {"PASS"}
    assert list(draft["clips"]) == ["walk"]
    assert Path("c.toml").read_text().count("#") > len(draft["bones"])
    with Image.open("c.overlay.png") as overlay:
        assert overlay.height > 600


@pytest.mark.parametrize("form", ["openpose", "fractions", "list"])
def test_keypoints_place_the_limbs(here, form):
    right = [(129, 98), (123, 135), (117, 170)], [(148, 176), (148, 236), (148, 284)]
    points = [
        (160, 60),
        (160, 92),
        *(p for side in right for p in [*side, *((320 - x, y) for x, y in side)]),
        *[None] * 4,
    ]
    flat = [
        n / (320 if form == "fractions" else 1) if at < 2 else n
        for p in points
        for at, n in enumerate([*p, 1] if p else [0, 0, 0])
    ]
    Path("pose.json").write_text(json.dumps(points if form == "list" else [{"people": [{"pose_keypoints_2d": flat}]}]))
    draft, _ = proposed(save_layers("art", doll(), (320, 320)), "--keypoints", "pose.json", strict=False)
    at = {bone.get("name"): bone.get("at") for bone in draft["bones"]}
    assert [at[name] for name in ("neck", "hip", "arm_r", "forearm_l", "shin_r")] == [
        [160, 92],
        [160, 176],
        [129, 98],
        [197, 135],
        [148, 236],
    ]
    assert list(draft["limbs"]) == ["arm_r", "arm_l", "thigh_r", "thigh_l"]


def test_everyday_names(here):
    draft, bars = proposed(SCOUT / "layers")
    assert (len(draft["limbs"]), draft["regions"]["near boot"], draft["regions"]["pouch"]) == (4, "foot_r", "hip")
    assert bars["SEAM_OVER_RANGE"]["status"] == "PASS"


def test_layers_may_be_named_like_notes(here):
    layers = {name: block((n, 0, n + 9, 20)) for n, name in enumerate(["x-ray", "sticky_note", "note", 'a"\n#b'])}
    assert set(proposed(save_layers("art", layers, (20, 20)), strict=False)[0]["regions"]) == set(layers)


def test_a_small_sprite_loses_no_pixel(here):
    small = {name: cel for name, big in doll().items() if (cel := resampled(big, 0.1)).art.any()}
    proposed(save_layers("art", small, (32, 32)), strict=False)
    assert [layer["specks"] for layer in json.loads(Path("out/parts.json").read_text())["layers"]] == [0] * len(small)


def test_loose_parts_get_a_placement_that_can_be_edited_and_proposed_from(here):
    Path("art").mkdir()
    shapes = {
        "Head": (24, 22),
        "HeadHurt": (24, 24),
        "Torso": (22, 30),
        "arm": (6, 26),
        "leg": (8, 28),
        "preview": (60, 90),
    }
    for name, size in shapes.items():
        Image.new("RGBA", size, "teal").save(f"art/{name}.png")
    draft, _ = proposed("art", strict=False)
    at = {part["name"]: part["at"] for part in draft["parts"]}
    assert draft["alternates"] == {"Head": ["HeadHurt"]}
    assert at["arm_r"][0] < at["leg_r"][0] < at["leg_l"][0] < at["arm_l"][0]
    assert at["HeadHurt"][1] < at["Head"][1] < at["Torso"][1] <= at["arm_r"][1] < at["leg_r"][1]
    assert "preview" not in at

    assert "already exists" in halfword("character", "propose", "art", "-o", "c.toml", fails=True).stderr
    Path("c.toml").write_text(
        Path("c.toml").read_text().replace(f'"Head.png", at = {at["Head"]}', '"Head.png", at = [30, -9]')
    )
    Path("c.toml").write_text(Path("c.toml").read_text() + "[clips.nod]\nkeys.head.rotate = [[0, 9]]\n")
    again, _ = proposed("c.toml", strict=False)
    assert list(again["clips"]) == ["walk", "nod"]
    assert next(bone["at"][0] for bone in again["bones"] if bone.get("name") == "head") == 42


def test_layers_exported_at_the_canvas_s_size_stay_where_they_are(here):
    Path("art").mkdir()
    for number, (name, cel) in enumerate(doll(0.5).items()):
        Image.fromarray(cel.within((0, 0, 160, 160)).rgba).save(f"art/{number} {name}.png")
    proposed("art", strict=False)
    with Image.open("out/views/recomposite.png") as image:
        assert np.abs(np.array(image).astype(int) - stack(list(doll(0.5).values())).rgba).mean() < 0.05


ROLES = "head body topwear arm forearm hand leg legs shin foot skirt hair ponytail hat tail cape handwear eye x-ray"
boxes = st.tuples(*[st.integers(0, 40)] * 2, *[st.integers(1, 40)] * 2).map(
    lambda b: (*b[:2], b[0] + b[2], b[1] + b[3])
)
labels = st.tuples(st.sampled_from(ROLES.split()), st.sampled_from(["", " l", " r"])).map("".join)


@settings(max_examples=settings().max_examples // 4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(labels, st.lists(boxes, min_size=1, max_size=2), min_size=1, max_size=8))
def test_any_proposal_builds(here, shapes):
    layers = {name: stack(list(map(block, found))) for name, found in shapes.items()}
    api.propose(save_layers("art", layers, (81, 81)), "c.toml").write(overwrite=True)
    assert "c.rig" in api.character("c.toml", emit=["rig"]).files


@needs_data
@pytest.mark.parametrize("source", ["kenney-robot", "kenney-zombie", "gbot/gBot.png"])
def test_the_real_characters_stand_and_bend_through_a_right_angle(here, source):
    draft, bars = proposed(DATA / "characters" / source)
    assert [limb["segments"][1]["range"] for limb in draft["limbs"].values()] == [[-90, 90]] * 4
    assert bars["SEAM_OVER_RANGE"]["status"] == "PASS"
    assert api.verify("out").ok
    if source == "kenney-robot":
        with (
            Image.open(DATA / "characters" / source / "assembled.png") as image,
            Image.open("out/views/recomposite.png") as ours,
        ):
            theirs = np.array(image.convert("RGBA"))[-ours.height :, :, 3] > 128
            mine = np.array(ours.crop(((ours.width - 96) // 2, 0, (ours.width + 96) // 2, ours.height)))[..., 3] > 128
        assert (mine & theirs).sum() / (mine | theirs).sum() > 0.8
