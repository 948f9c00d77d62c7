"""The demo plays a game's rooms: over edges, through doors, and among pieces."""

import shutil
from contextlib import contextmanager

import numpy as np
import pytest

from halfword.targets.gba.verify.emulator import running
from halfword.tools import api
from support import DATA, halfword, needs_data
from support.demo import (
    BLOCK,
    GOLD,
    LDTK_ROOMS,
    VALLEY,
    RomPilot,
    shown,
    tour_the_ldtk_sample,
    visit_the_cave,
    walk_the_valley,
)

NAMES = ["meadow", "lake", "cave", "cottage"]
BOX = (6, 14, 24)


@contextmanager
def playing(folder, names=NAMES, left_out=(), **options):
    warnings = []
    with running(api.rom(folder, warn=warnings.append, **options)) as console:
        assert [warning.file for warning in warnings] == list(left_out)
        yield RomPilot(console, names)


@pytest.fixture(scope="module")
def valley(tmp_path_factory):
    out = tmp_path_factory.mktemp("valley")
    halfword("rooms", VALLEY / "valley.world", "--name", "valley", "-o", out)
    return out


def edited_valley(here, room, old, new, *options):
    shutil.copytree(VALLEY, here / "valley")
    path = here / "valley" / f"{room}.tmx"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    halfword("rooms", "valley/valley.world", "--name", "valley", "-o", "out", *options)
    return here / "out"


def test_the_valley_plays_with_no_settings(valley):
    with playing(valley) as pilot:
        walk_the_valley(pilot)
        pilot.press("start")
        pilot.walk_to(232)
        assert shown(pilot, BLOCK, 224, 96) > 100


def test_the_foreground_covers_the_actor(valley):
    with playing(valley) as pilot:
        in_the_open = (pilot.screen() == BOX).all(axis=2).sum()
        pilot.walk_to(186)  # in the tall grass
        assert 0 < (pilot.screen() == BOX).all(axis=2).sum() < in_the_open - 30


def test_death_returns_the_actor_to_where_it_first_stood_in_the_room(valley):
    with playing(valley) as pilot:
        visit_the_cave(pilot)


def test_a_narrow_door_opens_by_touch_but_not_on_arriving_in_it(here):
    out = edited_valley(here, "meadow", 'x="112" y="128" width="16"', 'x="118" y="128" width="4"')
    with playing(out) as pilot:
        pilot.go_to("cottage", "right")
        pilot.run(10)
        pilot.press("up")
        pilot.run(30)
        assert (pilot.room, pilot.feet) == ("meadow", (120, 160))
        pilot.walk_to(160)
        pilot.go_to("cottage", "left")


def test_from_above_every_door_opens_by_touch(valley):
    with playing(valley, top_down=True) as pilot:
        pilot.run(10, "up")
        pilot.run(10)
        assert pilot.feet == (56, 150)
        pilot.go_to("cottage", "right")


def test_rooms_with_no_scenes_are_given_their_art(here):
    halfword("rooms", VALLEY / "valley.world", "--name", "valley", "-o", "out", "--link", "butano")
    with playing(here / "out") as pilot:
        pilot.walk_to(232)
        pilot.jump()
        pilot.go_to("lake", "right")
        pilot.go_to("meadow", "left")
        pilot.walk_to(232)
        assert [shown(pilot, BLOCK, x, 96) > 100 for x in (208, 224, 240)] == [True, False, True]


def test_the_actor_is_the_sprite_of_every_room_and_two_tables_may_have_one_name(here, valley):
    shutil.copytree(VALLEY, "a")
    halfword("build", "a")
    shutil.copytree(valley, "b")
    with playing(here, [*NAMES, *NAMES], left_out=["bat", "slime"]) as pilot:
        first = pilot.screen()
        assert (first[104:128, 48:64] == (27, 10, 9)).all(axis=2).sum() > 30  # the hero's red
        for room in [*NAMES[1:], NAMES[0]]:
            pilot.run(20, "r")
            pilot.run(2)
            assert pilot.room == room
        assert np.array_equal(pilot.screen()[10:], first[10:])


def test_a_level_by_itself_has_its_pieces(here):
    halfword("level", VALLEY / "cottage.tmx", "--art", "--animate", "-o", "out")
    with playing(here / "out", ["cottage"], start=(56, 144)) as pilot:
        assert shown(pilot, GOLD, 112, 128)
        pilot.run(90, "right")
        assert (pilot.taken, pilot.feet) == (1, (168, 144))
        assert not shown(pilot, GOLD, 112, 128)
        pilot.press("b")
        pilot.run(90, "right")
        assert (pilot.broken, pilot.feet) == (1, (216, 144))
        assert not shown(pilot, BLOCK, 176, 128)


@needs_data
def test_every_room_of_the_ldtk_sample_can_be_walked_to(here):
    halfword("rooms", DATA / "ldtk" / "Typical_2D_platformer_example.ldtk", "--name", "game", "--lossy", "-o", "out")
    with playing(here / "out", LDTK_ROOMS) as pilot:
        tour_the_ldtk_sample(pilot)
