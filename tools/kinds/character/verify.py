"""Prove a character on the emulator as a sprite is proved, and time it."""

from collections.abc import Iterator

from halfword.compiler.graphics.cutout import sheet_of
from halfword.targets.gba.verify.graphics import time_rig
from halfword.tools.kinds.character.stored import drawn_of
from halfword.tools.kinds.contract import Check
from halfword.tools.kinds.sprite.verify import files_of, verify_frames
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    drawn = drawn_of(asset)
    yield from verify_frames(asset, drawn)
    cycles = time_rig(files_of(asset), len(sheet_of(drawn).tags))
    yield Check.timed(str(asset.path("frames")), "display frames played", len(cycles), cycles)
