import json
import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PIL import Image

from halfword.compiler.parts.cel import stack
from halfword.compiler.parts.resample import resampled
from halfword.tools import api
from support import DATA, halfword, needs_data
from support.characters import SCOUT, block, doll, painted, save_layers

CLIPS = ["walk", "run", "jump", "fall", "hurt", "attack"]


def proposed(source, *options, strict=True):
    """Propose a character and build it unedited. Return the draft, and its checks by name."""
    halfword("character", "propose", source, "-o", "c.toml", "--force", *options)
    build_options = ["--strict"] if strict else []
    halfword("character", "build", "c.toml", "-o", "out", "--emit", "parts,views,rig", *build_options)
    checks = json.loads(Path("out/check.json").read_text())["bars"]
    return tomllib.loads(Path("c.toml").read_text()), {check["name"]: check for check in checks}


def bone_names(draft):
    return {bone.get("name") or bone["chain"] for bone in draft["bones"]}


def test_see_through_tags(here):
    Image.fromarray(painted(doll(), (0, 0, 320, 320))).save("her.png")
    draft, checks = proposed(save_layers("art", doll(), (320, 320), depths=True), "--painting", "her.png")
    assert bone_names(draft) >= {
        "hip",
        "chest",
        "neck",
        "head",
        "eye_r",
        "brow_l",
        "mouth",
        "headwear",
        "pendant",
        "lock 2",
    }
    assert set(draft["meshes"]) == {"back hair", "bottomwear", "handwear-r", "handwear-l", "front hair", "earwear"}
    assert [draft["regions"][part] for part in ("irides-l", "objects", "footwear", "footwear_l")] == [
        "eye_l",
        "chest",
        "foot_r",
        "foot_l",
    ]
    del checks["NO_SHIMMER"]  # which is only for a cut-out
    assert checks.pop("SPRINGS_SETTLE")["status"] != "FAIL"
    assert {check["status"] for check in checks.values()} == {"PASS"}
    assert list(draft["clips"]) == CLIPS
    assert Path("c.toml").read_text().count("#") > len(draft["bones"])
    with Image.open("c.overlay.png") as overlay:
        assert overlay.height > 600


@pytest.mark.parametrize("form", ["openpose", "fractions", "list"])
def test_keypoints_place_the_limbs(here, form):
    points = [(160, 60), (160, 92)]  # the nose and the neck
    for right_limb in ([(129, 98), (123, 135), (117, 170)], [(148, 176), (148, 236), (148, 284)]):
        points += right_limb + [(320 - x, y) for x, y in right_limb]
    points += [None] * 4  # the eyes and the ears
    unit = 320 if form == "fractions" else 1
    flat = []
    for point in points:
        flat += [point[0] / unit, point[1] / unit, 1] if point else [0, 0, 0]
    Path("pose.json").write_text(json.dumps(points if form == "list" else [{"people": [{"pose_keypoints_2d": flat}]}]))
    draft, _ = proposed(save_layers("art", doll(), (320, 320)), "--keypoints", "pose.json", strict=False)
    positions = {bone.get("name"): bone.get("at") for bone in draft["bones"]}
    assert [positions[name] for name in ("neck", "hip", "arm_r", "forearm_l", "shin_r")] == [
        [160, 92],
        [160, 176],
        [129, 98],
        [197, 135],
        [148, 236],
    ]
    assert list(draft["limbs"]) == ["arm_r", "arm_l", "thigh_r", "thigh_l"]


def test_everyday_names(here):
    draft, checks = proposed(SCOUT / "layers")
    assert len(draft["limbs"]) == 4
    assert draft["regions"]["near boot"] == "foot_r"
    assert draft["regions"]["pouch"] == "hip"
    assert checks["SEAM_OVER_RANGE"]["status"] == "PASS"


def test_layers_may_be_named_like_notes(here):
    layers = {name: block((n, 0, n + 9, 20)) for n, name in enumerate(["x-ray", "sticky_note", "note", 'a"\n#b'])}
    assert set(proposed(save_layers("art", layers, (20, 20)), "--anyway", strict=False)[0]["regions"]) == set(layers)


def test_a_small_sprite_loses_no_pixel(here):
    shrunk = {name: resampled(cel, 0.1) for name, cel in doll().items()}
    small = {name: cel for name, cel in shrunk.items() if cel.art.any()}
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
    positions = {part["name"]: part["at"] for part in draft["parts"]}
    assert draft["alternates"] == {"Head": ["HeadHurt"]}
    assert positions["arm_r"][0] < positions["leg_r"][0] < positions["leg_l"][0] < positions["arm_l"][0]
    assert (
        positions["HeadHurt"][1]
        < positions["Head"][1]
        < positions["Torso"][1]
        <= positions["arm_r"][1]
        < positions["leg_r"][1]
    )
    assert "preview" not in positions

    assert "already exists" in halfword("character", "propose", "art", "-o", "c.toml", fails=True).stderr
    Path("c.toml").write_text(
        Path("c.toml").read_text().replace(f'"Head.png", at = {positions["Head"]}', '"Head.png", at = [30, -9]')
    )
    Path("c.toml").write_text(Path("c.toml").read_text() + "[clips.nod]\nkeys.head.rotate = [[0, 9]]\n")
    again, _ = proposed("c.toml", strict=False)
    assert list(again["clips"]) == [*CLIPS, "nod"]
    assert next(bone["at"][0] for bone in again["bones"] if bone.get("name") == "head") == 42


def test_layers_exported_at_canvas_size_stay_where_they_are(here):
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


@settings(
    max_examples=settings().max_examples // 4,
    phases=[Phase.generate],  # shrinking a failure takes minutes
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(labels, st.lists(boxes, min_size=1, max_size=2), min_size=1, max_size=8))
def test_any_proposal_builds(here, shapes):
    layers = {name: stack(list(map(block, layer_boxes))) for name, layer_boxes in shapes.items()}
    api.propose(save_layers("art", layers, (81, 81)), "c.toml", anyway=True).write(overwrite=True)
    # At full size, a heap of large parts that all turn can be too much for one scanline.
    assert "c.rig" in api.character("c.toml", emit=["rig"], height=24).files


@needs_data
@pytest.mark.parametrize("source", ["kenney-robot", "kenney-zombie", "gbot/gBot.png"])
def test_the_real_characters_stand_and_bend_through_a_right_angle(here, source):
    draft, checks = proposed(DATA / "characters" / source, strict=False)
    assert {name for name, check in checks.items() if check["status"] == "FAIL"} <= {"NO_SHIMMER"}
    ranges = [limb["segments"][1]["range"] for limb in draft["limbs"].values()]
    assert [low <= -90 and high >= 90 for low, high in ranges] == [True] * 4
    assert checks["SEAM_OVER_RANGE"]["status"] == "PASS"
    assert api.verify("out").ok
    if source == "kenney-robot":
        with (
            Image.open(DATA / "characters" / source / "assembled.png") as image,
            Image.open("out/views/recomposite.png") as composite,
        ):
            expected = np.array(image.convert("RGBA"))[-composite.height :, :, 3] > 128
            actual = (
                np.array(
                    composite.crop(((composite.width - 96) // 2, 0, (composite.width + 96) // 2, composite.height))
                )[..., 3]
                > 128
            )
        assert (actual & expected).sum() / (actual | expected).sum() > 0.8


@pytest.mark.parametrize(("toes", "way", "sign"), [(8, "right", 1), (-8, "left", -1)])
def test_the_walk_goes_the_way_that_the_toes_point(here, toes, way, sign):
    layers = {"body": block((15, 0, 65, 40))}
    for side, x in (("r", 20), ("l", 50)):
        shin = block((x, 40, x + 10, 80))
        foot = block((x + min(toes, 0), 72, x + 10 + max(toes, 0), 80))
        layers[f"leg {side}"] = stack([shin, foot])
    api.propose(save_layers("art", layers, (80, 80)), "c.json").write()
    walk = json.loads(Path("c.json").read_text())["clips"]["walk"]
    assert walk["note"].startswith(f"A walk to the {way}.")
    exported = json.loads(api.character("c.json", emit=["spine"]).files["c.spine.json"])
    assert exported["animations"]["walk"]["speed"] * sign > 50
