"""Whichever pieces are on, a level plays as the same map does with those really there and the rest absent."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from halfword.compiler.lines.model import NOT_SOLID
from support.maps import box, objects, properties
from support.pieces import FATAL, HALF, ICE, LADDER, OFF, ON, ONE_WAY, PAINFUL, SOLID, Game, block_map

pytestmark = pytest.mark.usefixtures("here")
seeds = st.integers(0, 2**32)
searching = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=settings.default.max_examples // 4
)
ROWS, COLUMNS = 8, 12
ONE_WAY_AND_HAZARDS = int(NOT_SOLID)


def assert_plays_alike(switched, real, random, walks=25):
    for _ in range(walks):
        place = random.integers(0, 4 * 16 * np.array([COLUMNS, ROWS])) / 4
        size = random.choice([6, 12, 16]), random.choice([8, 14, 32])
        bodies = [game.body(*place, *size) for game in (switched, real)]
        fits = real.fits(bodies[1])
        assert switched.fits(bodies[0]) == fits, (place, size)
        vx = vy = 0
        for frame in range(60 if fits else 0):
            if frame % 15 == 0:
                vx = random.choice([-3, -1, 1, 2, random.uniform(-9, 9)])
                how = int(random.choice([0, 0, 0, 0, 1, 2, 4]))
            vy = random.uniform(-7, 1) if random.random() < 0.05 else min(bodies[1].vy / 256 + 0.25, 7)
            x, y = bodies[1].x / 256 + 3, bodies[1].y / 256 + 3
            ray = x, y, x + random.uniform(-60, 60), y + random.uniform(-60, 60)
            seen = []
            for game, body in zip((switched, real), bodies, strict=True):
                game.move(body, vx, vy, how)
                hits = game.look("hw_raycast", *ray, extra=[ONE_WAY_AND_HAZARDS]), game.look("hw_floor_below", x, y, 70)
                seen.append(
                    (body.x, body.y, body.vx, body.vy, body.touched, body.damage, [h and (h.x, h.y) for h in hits])
                )
            assert seen[0] == seen[1], (place, size, frame, x - 3, y - 3, vx, vy, how)


# A slope is climbed up and then across, one part at a time. So on a slope in parts, the box sweeps a little less, and
# may miss a hazard that it would have grazed. Hazards are tried without slopes for that reason.
@pytest.mark.parametrize(
    "kinds",
    [[SOLID], [*range(SOLID, FATAL), ICE], [HALF, ONE_WAY, LADDER, FATAL, PAINFUL, ICE]],
    ids=["blocks", "slopes", "hazards"],
)
@searching
@given(seed=seeds)
def test_tiles(kinds, seed):
    random = np.random.default_rng(seed)
    tiles = np.where(random.random((ROWS, COLUMNS)) < 0.5, SOLID, random.choice(kinds, (ROWS, COLUMNS)))
    tiles *= random.random(tiles.shape) < np.linspace(0.1, 1, ROWS)[:, None]
    marks = random.choice([0, ON, OFF], tiles.shape) * (tiles > 0)
    tiles[-1, :2], marks[-1, :2] = SOLID, (0, ON)
    game = Game(block_map(tiles + marks))
    is_on = random.random(tiles.shape) < random.choice([0.3, 0.7, 1])
    for row, column in np.argwhere(marks):
        game.set(game.piece_at(16 * column, 16 * row), is_on[row, column])
    assert_plays_alike(game, Game(block_map(tiles * (is_on | (marks == 0)))), random)


@searching
@given(seed=seeds)
def test_objects_that_overlap_each_other_and_the_ground(seed):
    random = np.random.default_rng(seed)
    ground = np.zeros((ROWS, COLUMNS), int)
    ground[-2:] = SOLID
    places = (
        np.column_stack([random.integers(0, 32, 12), random.integers(8, 22, 12), random.integers(1, 12, (12, 2))]) * 4
    )
    marked = [box(*place, inside=properties(hw_switchable=True), id=n) for n, place in enumerate(places, 1)]
    game = Game(block_map(ground, objects("Solid", *marked)))
    is_on = random.random(len(places)) < 0.6
    for piece, on in enumerate(is_on):
        game.set(piece, on)
    there = [box(*place, id=n) for n, place in enumerate(places[is_on], 1)]
    assert_plays_alike(game, Game(block_map(ground, objects("Solid", *there))), random)
