"""A body moves through rooms exactly as it does through the one level that they were cut from."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from halfword.tools import api
from support.maps import SLOPE, box, layer, objects, tmx
from support.programs import run
from support.rooms import world

TILESET = f"""<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="5" columns="5">
<tile id="1"><objectgroup>{SLOPE}</objectgroup></tile><tile id="2" type="one-way"/><tile id="3" type="ladder"/>
<tile id="4" type="spikes"/></tileset>"""
SOLID, SLOPE_UP, ONE_WAY, LADDER, SPIKES = range(1, 6)
FLIP_X, FLIP_Y = 1 << 31, 1 << 30
COLUMNS = (0, 5, 9, 15, 20)  # where it is cut
ROWS = (0, 4, 9, 14)
CORNER = (-200, 72)


def terrain(seed):
    random = np.random.default_rng(seed)
    kinds = [0, SOLID, SLOPE_UP, SLOPE_UP | FLIP_X, SLOPE_UP | FLIP_Y, ONE_WAY, SPIKES]
    cells = random.choice(kinds, (ROWS[-1], COLUMNS[-1]), p=[0.7, 0.14, 0.05, 0.05, 0.02, 0.03, 0.01])
    cells[2:11, 7] = LADDER
    cells[[0, -1]] = cells[:, [0, -1]] = SOLID
    return cells


def write_map(path, cells, *more):
    tmx(layer("Collision", cells), *more, size=cells.shape[::-1], tileset=TILESET, path=path)


@pytest.mark.parametrize(("seed", "scale"), [(12, 1), (2, 1.5)])
def test_rooms_are_as_one_level(here, seed, scale):
    cells = terrain(seed)
    write_map("whole.tmx", cells)
    places = {}
    for row, column in product(range(len(ROWS) - 1), range(len(COLUMNS) - 1)):
        part = cells[ROWS[row] : ROWS[row + 1], COLUMNS[column] : COLUMNS[column + 1]]
        # This shifts the origin of the first room's level, and lies where no body can get.
        sticking_out = [objects("Solids", box(-20, -12, 8, 8))] * (row == column == 0)
        write_map(f"r{row}{column}.tmx", part, *sticking_out)
        places[f"r{row}{column}"] = CORNER[0] + 16 * COLUMNS[column], CORNER[1] + 16 * ROWS[row]
    world(places)
    Path("halfword.toml").write_text(
        f'link = "c"\nruntime = true\n[levels.whole]\nsources = "whole.tmx"\nscale = {scale}\n'
        f'[rooms.game]\nsources = "game.world"\nart = false\nscale = {scale}\n'
    )
    assert api.build(jobs=1)["errors"] == []
    corner = [f"-DWORLD_{axis}={round(at * scale)}" for axis, at in zip("XY", CORNER, strict=True)]
    run(
        "cc",
        "-w",
        *corner,
        "-Ibuild/src",
        Path(__file__).with_name("seams.c"),
        *Path("build/src").glob("*.c"),
        "-o",
        "walk",
    )
    *differences, totals = run("./walk").splitlines()
    crossings, rides = map(int, totals.split())
    assert crossings > 1000
    assert rides > 1000
    assert differences == []
