"""What a tile object keeps, and whether it is painted into the art."""

import json

import numpy as np
import pytest
from PIL import Image

from halfword.compiler.maps.model import FLIP_X, FLIP_Y
from halfword.tools import api
from support import halfword
from support.maps import box, compiled, layer, objects, properties, refusal, tileset, tmx


@pytest.fixture(autouse=True)
def picture(here):
    Image.new("RGB", (64, 16), "red").save("tiles.png")


def with_object(more="", inside="", name="Things", layer_more="", layer_inside="", gid=1):
    placed = objects(name, layer_inside, box(32, 48, 16, 16, f'gid="{gid}" {more}', inside), more=layer_more)
    return tmx(layer("Collision", [[1]]), placed, tileset=tileset("", "Bat"))


def painted_pixels(folder):
    return sum((np.asarray(api.preview(path).convert("RGBA"))[..., 0] > 200).sum() for path in folder.glob("*.map"))


@pytest.mark.parametrize(
    ("is_painted", "settings"),
    [
        (True, {}),
        (False, {"more": 'type="Bat"'}),
        (False, {"gid": 2}),
        (False, {"more": 'name="block"'}),
        (False, {"inside": properties(change_y=2)}),
        (True, {"inside": properties(bodyType="static", friction=1.0)}),
        (True, {"more": 'type="spikes"'}),
        (True, {"more": 'type="decor"'}),
        (True, {"more": 'name="oak"', "name": "Background"}),
        (False, {"more": 'type="coin"', "name": "Background"}),
        (True, {"more": 'type="coin"', "inside": properties(hw_switchable=True)}),
        (True, {"more": 'type="Bat"', "inside": properties(hw_painted=True)}),
        (True, {"more": 'type="Bat"', "layer_inside": properties(hw_painted=True)}),
        (False, {"inside": properties(hw_painted=False)}),
    ],
)
def test_who_draws_a_tile_object(here, is_painted, settings):
    said = halfword("level", with_object(**settings), "--art", "-o", "out").output
    assert painted_pixels(here / "out") == 256 * (1 + is_painted)
    assert ("Things: not painted" in said or "Background: not painted" in said) != is_painted
    assert json.loads((here / "out/map.json").read_text())["objects"][0]["painted"] == is_painted


@pytest.mark.parametrize(("inside", "count"), [("", 2), (properties(hw_painted=False), 1)])
def test_art_by_itself_has_no_table_so_only_the_property_leaves_an_object_out(here, inside, count):
    halfword("tiles", with_object('type="Bat"', inside), "-o", "out")
    assert painted_pixels(here / "out") == 256 * count


def test_a_wrong_hw_painted():
    assert "must be true or false" in refusal(with_object(inside=properties(hw_painted="maybe")))


def test_a_tile_object_keeps_its_tile_flips_and_rotation():
    placed = box(32, 48, 32, 16, f'gid="{3 | FLIP_X}" rotation="-90"') + box(
        0, 16, 16, 16, f'gid="{1 | FLIP_Y}" visible="0"', id=2
    )
    path = tmx(layer("Collision", [[1]]), objects("Things", placed))
    first, second = compiled(path)["objects"]
    assert first["tile"] == {"tileset": "t", "picture": "tiles.png", "id": 2, "part": [32, 0, 16, 16]}
    assert (first["box"], first["size"], first["rotation"]) == ([16, 16, 16, 32], [32, 16], 270)
    assert [(one["flip_x"], one["flip_y"], one["hidden"]) for one in (first, second)] == [(1, 0, 0), (0, 1, 1)]
    api.level(path).write("out")
    halfword("verify", "out")
    assert "tile 2 of 't', flipped in x, rotated 270" in halfword("inspect", "out/map.objects").output
