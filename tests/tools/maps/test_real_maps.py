import json

import pytest

from halfword.targets.gba.verify.emulator import running
from halfword.tools import api
from support import DATA, needs_data
from support.demo import status
from support.runtime import FLOOR, WALL_LEFT, WALL_RIGHT

pytestmark = needs_data

ARCADE, KNIGHT = {"scale": 0.125}, {"scale": 0.25, "select": {"bodyType": "static"}}
PLATFORMER = "ldtk/Typical_2D_platformer_example.ldtk", {"level": "Your_typical_2D_platformer"}
LADDERS = "tiled/arcade/tiled_maps/map_with_ladders.json", ARCADE
FLAT = "tiled/arcade/tiled_maps/map2_level_1.json", ARCADE
# Floors seen in each map's picture, from left to right.
FLOORS = [
    (*FLAT, [(0, 224, 304, 224), (368, 224, 640, 224), (208, 176, 256, 176)]),
    (*LADDERS, [(0, 256, 112, 256), (112, 256, 176, 192), (144, 112, 256, 112)]),
    ("tiled/arcade/tiled_maps/pymunk_test_map.json", ARCADE, [(16, 144, 128, 144), (224, 64, 288, 64)]),
    ("tiled/arcade/tiled_maps/test_objects.json", ARCADE, [(181, 150, 244, 150)]),
    ("tiled/sticker-knight/sandbox.tmx", KNIGHT, [(8, 248, 368, 248), (112, 184, 240, 184)]),
    ("tiled/sticker-knight/sandbox2.tmx", KNIGHT, [(456, 208, 648, 208), (14, 128, 158, 128)]),
    ("ldtk/AutoLayers_1_basic.ldtk", {}, [(0, 88, 64, 88), (88, 64, 296, 64)]),
    ("ldtk/SeparateLevelFiles.ldtk", {"level": "World_Level_0"}, [(96, 112, 144, 112)]),
    (*PLATFORMER, [(112, 208, 256, 208), (336, 288, 528, 288)]),
]


@pytest.mark.parametrize(("path", "settings", "floors"), FLOORS, ids=[row[0] for row in FLOORS])
def test_a_map_has_its_floors_and_verifies(path, settings, floors, here):
    asset = api.level(DATA / path, name="it", strict=True, **settings)
    lines = json.loads(asset.files["it.json"])["lines"]
    found = {sum(sorted([(n["x1"], n["y1"]), (n["x2"], n["y2"])]), ()) for n in lines if "stops_up" not in n["flags"]}
    assert found >= set(floors)
    asset.write(here)
    assert api.verify(here).ok


def played(source, start, folder):
    api.level(DATA / source[0], **source[1]).write(folder)
    return running(api.rom(folder, start=start))


@pytest.mark.parametrize(("source", "start", "end"), [(FLAT, (16, 224), (290, 224)), (LADDERS, (16, 256), (200, 192))])
def test_running_over_tiles_never_snags_or_leaves_the_floor(source, start, end, here):
    with played(source, start, here) as console:
        console.run(10)
        for _ in range(300):
            before = status(console)["at"][0]
            console.run(2, "right")
            now = status(console)
            assert now["at"][0] > before
            assert now["touched"] & (FLOOR | WALL_LEFT | WALL_RIGHT) == FLOOR
            if now["at"][0] >= end[0]:
                break
        assert now["at"][1] == end[1]


@pytest.mark.parametrize(("start", "top"), [((408, 288), 144), ((404, 288), 144), ((328, 330), 272)])
def test_climbing_a_shaft_as_wide_as_the_actor(start, top, here):
    with played(PLATFORMER, start, here) as console:
        console.run(220, "up")
        assert status(console)["at"][1] == top
        console.run(20)
        assert status(console)["at"][1] == top
        assert status(console)["touched"] & FLOOR
        console.run(20, "down")
        assert top + 20 < status(console)["at"][1] < top + 40


def test_the_demo_starts_at_the_spawn_point(here):
    with played(PLATFORMER, None, here) as console:
        console.run(20)
        assert status(console)["at"] == (184, 208)
