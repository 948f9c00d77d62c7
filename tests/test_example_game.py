"""The game that `make demo` builds can be played to its end."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
from PIL import Image

from halfword.targets.gba.verify.emulator import running
from support import ROOT, halfword

SKY = (21, 27, 30)
INK = (31, 31, 24)


def test_the_quest(here):
    halfword("init", "quest")
    shutil.copytree(ROOT / "examples", here, dirs_exist_ok=True)
    tool = Path(sysconfig.get_path("scripts"), "halfword")
    environment = os.environ | {"MAKEFLAGS": "", "MAKELEVEL": ""}
    made = subprocess.run(["make", "-sC", "quest", f"HALFWORD={tool}"], env=environment, capture_output=True, text=True)
    assert (made.returncode, made.stderr) == (0, "")
    places = []
    huds = []
    with running(Path("quest/build/game.gba").read_bytes()) as console:
        for frames, keys in (
            (9, "right"),
            (81, "right"),
            (107, "right"),
            (80, "up"),
            (68, "right"),
            (25, ""),
            (50, "left"),
        ):
            console.run(frames, keys)
            places.append("field" if tuple(console.screen()[0, 0]) == SKY else "isle")
            huds.append((console.screen()[:12, :80] == INK).all(axis=2))
    assert places == ["isle", *["field"] * 5, "isle"]
    assert [printed_digit(hud) for hud in huds[:3]] == [1, 4, 3]


def printed_digit(hud):
    """The digit of the font's sheet that the HUD ends with."""
    with Image.open(ROOT / "examples/quest/small.png") as sheet:
        glyphs = np.hsplit((np.asarray(sheet)[..., :3] >> 3 == INK).all(axis=2)[:, :70], 10)
    last = np.flatnonzero(hud.any(axis=0))[-1]
    for digit, glyph in enumerate(glyphs):
        width = np.flatnonzero(glyph.any(axis=0))[-1] + 1
        if np.array_equal(hud[4:11, last + 1 - width : last + 1], glyph[:, :width]):
            return digit
    return None
