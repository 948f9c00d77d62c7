"""Requirements, declarations and the report on meshes, through the command line."""

import json
from pathlib import Path

import pytest

from halfword.compiler.parts.cel import stack
from support import halfword
from support.characters import block, save_layers

FAINT = (0, 0, 0, 12)  # art, but too faint for the seam check to miss
LAYERS = {"boot": block((10, 80, 30, 90)), "rope": stack([block((10, 60, 90, 70)), block((50, 40, 52, 42), FAINT)])}
FOLD = {"part": "rope", "animation": "curl", "why": "it coils"}
RANGE = {"name": "flat", "kind": "range", "animation": "curl", "bone": "boot", "lo_degrees": 0, "hi_degrees": 11}
# Both faults last for less than a frame of the console's.
CURL = {
    "duration": 1,
    "may_tilt": {"boot": 15},
    "keys": {
        "right": {"translatex": [[0.3, 0], [0.31, -15], [0.32, 0]]},
        "boot": {"rotate": [[0.3, 0], [0.31, 11], [0.32, 0]]},
    },
}
FIGURE = {
    "source": "art",
    "bones": [
        {"name": "boot", "at": [20, 80]},
        {"name": "left", "at": [10, 65], "tip": [20, 65]},
        {"name": "right", "at": [80, 65], "tip": [90, 65]},
    ],
    "meshes": {"rope": {"grid": 10, "segments": ["left", "right"], "influences": {"maxInfluences": 1}}},
    "clips": {"curl": CURL, "still": {"duration": 0.1}},
    "may_fold": [FOLD],
    "requirements": [RANGE],
}


def build(changes, *options, fails=False):
    save_layers("art", LAYERS, (100, 100))
    Path("it.json").write_text(json.dumps(FIGURE | changes))
    return halfword("character", "build", "it.json", "-o", "out", *(options or ("--emit", "spine")), fails=fails).stderr


def report():
    return json.loads(Path("out/check.json").read_text())


def test_a_requirement_stops_the_build_until_it_holds(here):
    blind = {"name": "blind", "kind": "aim", "animation": "curl", "bone": "boot", "target": "left", "within_degrees": 5}
    errors = build({"requirements": [RANGE | {"hi_degrees": 10}, blind]}, fails=True)
    assert "'flat': FAIL at 0.31 s of 'curl': the turn in degrees is 11; it must be from 0 to 10" in errors
    assert "'blind': NOT MEASURABLE" in errors
    assert [path.name for path in Path("out").iterdir()] == ["it.errors.png"]

    build({}, "--emit", "spine,views")
    (verdict,) = report()["requirements"]
    assert (verdict["status"], verdict["fps"], verdict["least"], verdict["most"]) == ("PASS", 60, 0, 11)
    assert Path("out/views/requirements.png").exists()
    assert not Path("out/it.errors.png").exists()


@pytest.mark.parametrize("gba", [{"height": 16, "fps": 2, "form": "baked"}, {"height": 40, "fps": 3, "form": "cutout"}])
def test_a_declaration_is_needed_whatever_the_console_shows(here, gba):
    build({"gba": gba}, "--emit", "rig")
    bars = {bar["name"]: bar for bar in report()["bars"]}
    assert bars["DECLARATIONS_ARE_NEEDED"]["status"] == "PASS"
    fold, tilt = bars["DECLARATIONS_ARE_NEEDED"]["measures"]
    assert tilt["value"] == 11
    counted, _ = bars["ANIMATIONS_DO_NOT_FOLD"]["measures"]
    assert (counted["value"], counted["declared"]) == (fold["value"], "it coils")


def test_a_declaration_covers_one_clip_and_must_be_needed(here):
    level = CURL | {"may_tilt": {"boot": 15, "left": 20}, "keys": CURL["keys"] | {"boot": {"rotate": [[0, 10]]}}}
    changes = {"clips": FIGURE["clips"] | {"curl": level}, "may_fold": [FOLD | {"animation": "still"}]}
    errors = build(changes, fails=True)
    assert "ANIMATIONS_DO_NOT_FOLD: 'rope' at 0.31 s of 'curl'" in errors
    for needless in ("may_fold of 'rope' in 'still'", "may_tilt of 'boot' in 'curl'", "may_tilt of 'left' in 'curl'"):
        assert f"DECLARATIONS_ARE_NEEDED: {needless}" in errors


def test_a_fold_needs_a_reason(here):
    assert "may_fold[0].why" in build({"may_fold": [FOLD | {"why": " "}]}, fails=True)


def test_a_shared_clip_may_declare_a_tilt_for_another_character(here):
    Path("shared.json").write_text(json.dumps({"clips": {"nod": {"duration": 0.1, "may_tilt": {"boot": 30}}}}))
    assert not build({"clip_files": ["shared.json"]})


def test_the_report_on_a_mesh(here):
    mesh = {"grid": 10, "segments": ["left", "right"], "stray": 4, "influences": {"minWeight": 0}}
    plain = {"clips": {}, "may_fold": [], "requirements": [], "meshes": {"rope": mesh}}
    build(plain)
    (rope,) = report()["meshes"]
    assert rope["coverage"] == pytest.approx(800 / 804, abs=1e-6)
    assert (rope["max_influences"], rope["mean_influences"]) == (2, 2)
    assert rope["triangles"] == 2 * rope["vertices"] - rope["hull"] - 2  # Euler's formula
    (attachment,) = json.loads(Path("out/it.spine.json").read_text())["skins"][0]["attachments"]["rope"].values()
    assert (len(attachment["uvs"]), attachment["hull"]) == (2 * rope["vertices"], rope["hull"])
