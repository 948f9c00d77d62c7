"""The game that `make demo` builds can be played to its end."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

from halfword.targets.gba.verify.emulator import running
from support import ROOT, halfword

SKY = (21, 27, 30)


def test_the_quest(here):
    halfword("init", "quest")
    shutil.copytree(ROOT / "examples", here, dirs_exist_ok=True)
    tool = Path(sysconfig.get_path("scripts"), "halfword")
    environment = os.environ | {"MAKEFLAGS": "", "MAKELEVEL": ""}
    made = subprocess.run(["make", "-sC", "quest", f"HALFWORD={tool}"], env=environment, capture_output=True, text=True)
    assert (made.returncode, made.stderr) == (0, "")
    places = []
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
    assert places == ["isle", *["field"] * 5, "isle"]
