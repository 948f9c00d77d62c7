"""What the demo makes of its assets: which background goes where, how fast it scrolls, and which tag plays."""

import numpy as np
from msgspec.structs import replace
from PIL import Image

from halfword.targets.gba.demo.actor import action_tags
from halfword.targets.gba.verify.emulator import running
from halfword.tools import api
from halfword.tools.project.stored import find_assets
from support import ROOT, halfword

RED, GREEN, BLUE = (31, 0, 0), (0, 31, 0), (0, 0, 31)


def add_level(name):
    halfword("level", "-", "-o", "out", "--name", name, stdin="0 159 719 159 0 64")


def add_picture(name, width, colour, rows=slice(None), columns=slice(None)):
    rgba = np.zeros((160, width, 4), np.uint8)
    rgba[rows, columns] = (*np.multiply(colour, 8), 255)
    Image.fromarray(rgba).save(f"{name}.png")
    api.tiles(f"{name}.png").write("out")


def first_screen(here, start):
    halfword("rom", "out", "-o", "game.gba", "--start", start)
    with running((here / "game.gba").read_bytes()) as emulator:
        emulator.run(20)
        return emulator.screen()


def test_a_narrower_background_is_behind_and_scrolls_slower(here):
    add_level("cave")
    add_picture("cave_near", 720, RED, rows=slice(40, 48))
    add_picture("cave_far", 480, GREEN, columns=slice(200, 208))
    screen = first_screen(here, "360,159")  # the view is half way along, so the far layer has moved 120 pixels
    assert np.flatnonzero((screen[60] == GREEN).all(axis=1)).tolist() == list(range(80, 88))
    assert (screen[44] == RED).all()


def test_a_background_goes_behind_the_level_with_the_longest_name_that_it_starts_with(here):
    add_level("cave")
    add_level("cave2")
    add_picture("cave_art", 720, BLUE, rows=slice(80, 88))
    add_picture("cave2_art", 720, RED, rows=slice(40, 48))
    screen = first_screen(here, "360,159")
    assert (screen[84] == BLUE).all()
    assert not (screen[44] == RED).all(axis=1).any()


def test_an_action_with_no_tag_plays_the_standing_one(here):
    api.sprite(ROOT / "examples" / "quest" / "coin.png", strip=4).write("out")
    [asset] = find_assets(here / "out")
    sprite = asset.record.products[0].read(asset)
    tags = [sprite.tags[0]._replace(name=name) for name in ("attack", "Walk_east", "idle")]
    stand, run, jump, climb = action_tags(replace(sprite, tags=tags))
    assert (stand, run, jump, climb) == (2, 1, 2, 2)
