"""A body moves through rooms exactly as it does through the one level that they were cut from."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest

from halfword.tools import api
from support.maps import box, objects
from support.pieces import FATAL, LADDER, OFF, ON, ONE_WAY, SOLID, UP, block_map
from support.programs import run
from support.rooms import world

FLIP_X, FLIP_Y = 1 << 31, 1 << 30
COLUMNS = (0, 5, 9, 15, 20)  # where it is cut
ROWS = (0, 4, 9, 14)
CORNER = (-200, 72)


def terrain(seed):
    random = np.random.default_rng(seed)
    kinds = [0, SOLID, UP, UP | FLIP_X, UP | FLIP_Y, ONE_WAY, FATAL]
    cells = random.choice(kinds, (ROWS[-1], COLUMNS[-1]), p=[0.7, 0.14, 0.05, 0.05, 0.02, 0.03, 0.01])
    cells += (cells > 0) * random.choice([0, ON, OFF], cells.shape, p=[0.7, 0.15, 0.15])  # pieces
    cells[2:11, 7] = LADDER
    cells[[0, -1]] = cells[:, [0, -1]] = SOLID
    return cells


@pytest.mark.parametrize(("seed", "scale"), [(12, 1), (2, 1.5)])
def test_rooms_are_as_one_level(here, seed, scale):
    cells = terrain(seed)
    block_map(cells, path="whole.tmx")
    places = {}
    for row, column in product(range(len(ROWS) - 1), range(len(COLUMNS) - 1)):
        part = cells[ROWS[row] : ROWS[row + 1], COLUMNS[column] : COLUMNS[column + 1]]
        # This shifts the origin of the first room's level, and lies where no body can get.
        sticking_out = [objects("Solids", box(-20, -12, 8, 8))] * (row == column == 0)
        block_map(part, *sticking_out, path=f"r{row}{column}.tmx")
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
