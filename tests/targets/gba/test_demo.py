import numpy as np
import pytest
from PIL import Image

from halfword.targets.gba.verify.emulator import running
from support import CAVERN, ROOT, halfword
from support.demo import status
from support.runtime import FLOOR, LADDER, PAINFUL, WALL_RIGHT

FLOOR_COLOUR, LADDER_COLOUR = (8, 28, 12), (28, 13, 31)


def played(folder, *options):
    halfword("rom", folder, "-o", "game.gba", *options)
    return running((folder.parent / "game.gba").read_bytes())


def test_playing_through_the_example(cavern):
    with played(cavern, "--start", "48,288") as console:
        console.run(10)
        assert status(console)["at"] == (48, 288)
        assert (console.screen()[128, 60:170] == FLOOR_COLOUR).all()
        console.run(118, "right")
        assert status(console)["touched"] == FLOOR | PAINFUL
        console.run(112, "right")
        console.run(50, "right a")
        console.run(40, "right")
        assert (status(console)["at"], status(console)["touched"]) == ((632, 288), FLOOR | WALL_RIGHT | LADDER)
        assert (console.screen()[10:120, 160] == LADDER_COLOUR).all()
        console.run(140, "up right")
        console.run(5, "b")
        assert status(console) == {"at": (696, 160), "touched": FLOOR, "world": 1, "stage": 0, "deaths": 0}


def test_spikes_kill(cavern):
    with played(cavern, "--start", "490,288") as console:
        console.run(40, "right")
        assert status(console)["deaths"] == 1


def test_a_switch_into_rock_is_refused(cavern):
    with played(cavern, "--start", "500,288") as console:
        console.run(10)
        console.run(5, "b")
        assert status(console)["world"] == 0


def test_dropping_through_a_platform(cavern):
    with played(cavern, "--start", "80,248") as console:
        console.run(20, "down")
        assert status(console)["at"] == (80, 248)
        console.run(30, "down a")
        assert status(console)["at"] == (80, 288)


def test_scrolling_draws_what_a_fresh_view_does(cavern):
    with played(cavern, "--start", "330,144") as console:
        console.run(90, "left")
        console.run(200, "right down a")
        console.run(300)
        scrolled = console.screen()
        for _ in range(2):
            console.run(9, "b")
            console.run(9)
        assert status(console)["world"] == 0
        assert np.array_equal(scrolled[10:], console.screen()[10:])


def test_several_levels_and_one_without_a_grid(cavern):
    halfword("level", "-", "-o", cavern, "--name", "plain", "--emit", "lnd,tree", stdin="10 90 50 90 0 64")
    with played(cavern) as console:
        console.run(10)
        console.run(10, "r")
        assert status(console) == {"at": (30, 90), "touched": FLOOR, "world": 0, "stage": 1, "deaths": 0}


@pytest.mark.parametrize("start", ["999,5", "nowhere"])
def test_a_bad_start(cavern, start):
    assert "start" in halfword("rom", cavern, "-o", "game.gba", "--start", start, fails=True).stderr


def test_the_header_has_its_checksum(cavern):
    halfword("rom", cavern, "-o", "game.gba")
    rom = (cavern.parent / "game.gba").read_bytes()
    assert (rom[3], rom[0xB2], (sum(rom[0xA0:0xBE]) + 0x19) % 256) == (0xEA, 0x96, 0)


def test_the_art_is_behind_the_lines_and_the_sprite_is_the_actor(here):
    halfword("build", CAVERN[0].parent, "--out", "out", "-j1")
    with (
        played(here / "out", "--start", "48,288") as console,
        Image.open(CAVERN[0].with_name("cavern_beta.png")) as art,
    ):
        console.run(10)
        console.run(9, "b")
        console.run(9, "select")
        different = (console.screen() != np.asarray(art.convert("RGB"))[160:, :240] >> 3).any(axis=2)
        rows, columns = np.nonzero(different[10:])
        assert (36 <= columns.min() < columns.max() < 60, rows.max() + 10) == (True, 127)


def test_a_background_alone_gets_a_room(here):
    halfword("tiles", CAVERN[0].with_name("cavern_beta.png"), "-o", "out")
    with played(here / "out") as console:
        console.run(20)
        assert status(console)["touched"] == FLOOR


def test_playing_a_tiled_map_over_its_hill_and_up_its_ladder(here):
    halfword("level", ROOT / "examples" / "meadow" / "meadow.tmx", "--art", "-o", "out")
    with played(here / "out") as console:
        console.run(20)
        assert status(console)["at"] == (40, 128)
        heights = set()
        for _ in range(71):
            console.run(2, "right")
            assert status(console)["touched"] & (FLOOR | WALL_RIGHT) == FLOOR
            heights.add(status(console)["at"][1])
        assert (min(heights), max(heights)) == (96, 128)
        console.run(8)
        console.run(90, "up")
        assert status(console)["at"] == (328, 48)
