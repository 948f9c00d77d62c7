"""Layers that only mark collision stay out of a game's art."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from halfword.tools import api
from support.maps import layer, tmx
from support.rooms import FLOOR, build, level, project

pytestmark = pytest.mark.usefixtures("here")

RED = (255, 0, 0)  # which is also the colour of the IntGrid's value
BLUE = (0, 0, 255)
SKY = layer("Sky", [[1] * 8] * 8)


def tiled_map(*layers, marks="marks.png"):
    tilesets = ""
    for number, (picture, colour) in enumerate({"sky.png": BLUE, marks: RED}.items(), 1):
        Image.new("RGBA", (16, 16), colour).save(picture)
        tilesets += f"""<tileset firstgid="{number}" name="t{number}" tilewidth="16" tileheight="16" tilecount="1"
            columns="1"><image source="{picture}" width="16" height="16"/></tileset>"""
    return tmx(*layers, tileset=tilesets, path="A.tmx")


def marked(name="Collision", more=""):
    return layer(name, np.multiply(FLOOR, 2), more)


def ldtk_project():
    Image.new("RGBA", (16, 16), BLUE).save("sky.png")
    room = level("A")
    tiles = [{"px": [x, y], "src": [0, 0]} for x in range(0, 128, 16) for y in range(0, 128, 16)]
    sky = {"__identifier": "Sky", "layerDefUid": 3, "__tilesetDefUid": 9, "gridTiles": tiles}
    room["layerInstances"].append(room["layerInstances"][0] | sky)
    document = json.loads(Path(project(room)).read_text())
    document["defs"]["tilesets"] = [{"uid": 9, "tileGridSize": 16, "relPath": "sky.png"}]
    Path("game.ldtk").write_text(json.dumps(document))
    return "game.ldtk"


def has_red(atlas):
    return bool(np.asarray(Image.open(atlas).convert("RGB"))[..., 0].any())


def shows_marks(source, **settings):
    summary = build(source, target="desktop", **settings)
    assert not summary["errors"]
    is_shown = has_red("out/tiles/game_A_art/game_A_art.atlas.png")
    assert any("not drawn" in line for asset in summary["assets"] for line in asset["layers"]) != is_shown
    return is_shown


def test_an_int_grid_with_no_tiles_is_not_painted_over_the_art():
    assert not shows_marks(ldtk_project())
    assert shows_marks("game.ldtk", art={"guides": True})
    assert shows_marks("game.ldtk", art={"groups": [["Sky", "Grid"]]})


def test_a_map_with_no_other_tiles_keeps_its_guides():
    assert shows_marks(project(level("A")))


def test_a_collision_layer_is_art_unless_it_looks_like_a_guide():
    assert shows_marks(tiled_map(SKY, marked()))
    assert not shows_marks(tiled_map(SKY, marked(more='opacity="0.5"')))
    assert not shows_marks(tiled_map(SKY, marked(), marks="collision_tiles.png"))
    assert shows_marks(tiled_map(SKY, marked("Solid", 'opacity="0.5"'), marks="collision_tiles.png"))


def test_outside_a_scene_every_visible_layer_is_drawn():
    _, art = api.levels(ldtk_project(), art=True, target="desktop", name="it")
    art.write("out")
    assert has_red("out/it_art.atlas.png")
