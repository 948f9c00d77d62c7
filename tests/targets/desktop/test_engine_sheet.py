"""`NAME.sheet.json`, as PixiJS's and Phaser's own parsers read it."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from halfword.compiler.graphics.art import to_art
from halfword.compiler.graphics.picture import Picture
from halfword.tools import api
from support import ROOT
from support.characters import SCOUT, pixels_of, stored_rig

NODE = ROOT / "build" / "node"
pytestmark = pytest.mark.skipif(not (NODE / "node_modules/phaser").is_dir(), reason="`make test` installs the engines")

WIDTH, HEIGHT = 21, 13
DURATIONS = [30, 70, 110, 150, 190]


def drawn_frames():
    """Frames with different margins and partial alpha. The third is the first, moved; the last is blank."""
    patch = np.random.default_rng(0).integers(1, 256, (HEIGHT, WIDTH, 4), np.uint8)
    frames = np.zeros((5, HEIGHT, WIDTH, 4), np.uint8)
    frames[0, 2:7, 3:9] = patch[:5, :6]
    frames[1] = patch
    frames[2, 8:13, 11:17] = patch[:5, :6]
    frames[3, 1:3, 20:] = patch[:2, :1]
    return frames


def aseprite_export(tags):
    """Save the frames as Aseprite exports them. A tag is (name, from, to, direction). The pivot moves at frame 2."""
    Image.fromarray(np.hstack(drawn_frames())).save("art.png")
    frames = [
        {"filename": f"f {number}", "frame": {"x": number * WIDTH, "y": 0, "w": WIDTH, "h": HEIGHT}, "duration": time}
        for number, time in enumerate(DURATIONS)
    ]
    box = {"x": 0, "y": 0, "w": WIDTH, "h": HEIGHT}
    keys = [
        {"frame": 0, "bounds": box, "pivot": {"x": 10, "y": 13}},
        {"frame": 2, "bounds": box, "pivot": {"x": -4, "y": 5}},
    ]
    meta = {
        "image": "art.png",
        "frameTags": [dict(zip(("name", "from", "to", "direction"), tag, strict=True)) for tag in tags],
        "slices": [{"name": "pivot", "keys": keys}],
    }
    Path("art.json").write_text(json.dumps({"frames": frames, "meta": meta}))
    return "art.json"


def loaded(*sources, name="it", **settings):
    """Compile a sprite. Return its atlas, and what each engine made of its sheet."""
    out = Path("out").resolve()
    api.sprite(*sources, name=name, target="desktop", **settings).write(out)
    return in_engines(out / f"{name}.sheet.json", out / f"{name}.atlas.png")


def in_engines(sheet, atlas):
    command = ["node", Path(__file__).with_name("load_sheet.cjs"), sheet.resolve()]
    process = subprocess.run(command, cwd=NODE, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    answer = json.loads(process.stdout)
    assert answer["warnings"] == []
    return np.asarray(Image.open(atlas).convert("RGBA")), [answer["pixi"], answer["phaser"]]


def rebuilt(atlas, frame):
    x, y, width, height = frame["box"]
    left, top = frame["offset"]
    rgba = np.zeros((*frame["size"][::-1], 4), np.uint8)
    rgba[top : top + height, left : left + width] = atlas[y : y + height, x : x + width]
    return rgba


def test_frames_pivots_and_tags(here):
    tags = [
        ("walk", 0, 4, "forward"),
        ("back", 1, 3, "reverse"),
        ("bob", 0, 3, "pingpong"),
        ("still", 2, 2, "pingpong"),
    ]
    orders = {"walk": [0, 1, 2, 3, 4], "back": [3, 2, 1], "bob": [0, 1, 2, 3, 2, 1], "still": [2]}
    atlas, engines = loaded(aseprite_export(tags))
    frames = drawn_frames()
    for engine in engines:
        assert np.array_equal([rebuilt(atlas, frame) for frame in engine["frames"][:5]], frames)
        assert engine["frames"][0]["box"] == engine["frames"][2]["box"]
        assert engine["frames"][0]["box"][2:] == [6, 5]
        assert [name for name, _ in engine["animations"]] == list(orders)
        for name, steps in engine["animations"]:
            for number, step in zip(orders[name], steps, strict=True):
                assert np.array_equal(rebuilt(atlas, step), frames[number])
                assert step["duration"] == DURATIONS[number]
                assert step["pivot"] == pytest.approx((10, 13) if number < 2 else (-4, 5))


def test_every_tag_survives_whatever_its_name(here):
    names = ["idle", "idle", "idle_2", "", "__proto__", "hasOwnProperty", "constructor", '走る "a"/b', "7"]
    expected = ["idle", "idle_3", "idle_2", "tag", "__proto___2", "hasOwnProperty_2", *names[6:]]
    tags = [(name, number % 5, number % 5, "forward") for number, name in enumerate(names)]
    _, engines = loaded(aseprite_export(tags), name="a b#50%é")
    for engine in engines:
        durations = {name: step["duration"] for name, (step,) in engine["animations"]}
        assert durations == {name: DURATIONS[number % 5] for number, name in enumerate(expected)}


def test_a_tag_from_a_file_name_that_is_not_utf_8(here):
    path = os.fsdecode(b"caf\xe9.png")
    try:
        Image.new("RGB", (2, 2), "red").save(path)
    except OSError:
        pytest.skip("this file system has only UTF-8 names")
    _, engines = loaded(path)
    assert [engine["animations"][0][0] for engine in engines] == ["caf?", "caf?"]


def test_over_a_thousand_frames_with_no_pivot(here):
    """PixiJS parses so many in batches."""
    frames = np.random.default_rng(0).integers(1, 256, (1100, 2, 3, 4), np.uint8)
    Image.fromarray(np.hstack(frames)).save("run.png")
    atlas, engines = loaded("run.png", frame=(3, 2), duration=40)
    for engine in engines:
        ((_, steps),) = engine["animations"]
        assert np.array_equal([rebuilt(atlas, step) for step in steps], frames)
        assert {(*step["pivot"], step["duration"]) for step in steps} == {(0, 0, 40)}


def test_a_character_plays_as_its_baked_rig_does(here):
    api.character(SCOUT / "scout.toml", emit=["rig", "sheet"], height=32).write("out")
    rig = stored_rig("out/scout.rig")
    atlas, engines = in_engines(Path("out/scout.sheet.json"), "out/scout.sheet.png")
    for engine in engines:
        assert [name for name, _ in engine["animations"]] == [tag.name for tag in rig.tags]
        for (_, steps), tag in zip(engine["animations"], rig.tags, strict=True):
            for step, frame in zip(steps, tag.frames, strict=True):
                pivot_x, pivot_y = map(round, step["pivot"])
                shown = to_art(Picture(rebuilt(atlas, step))).colours
                assert pixels_of(shown, -pivot_x, -pivot_y) == pixels_of(*rig.picture(frame))
                assert step["duration"] == rig.poses[frame].duration
