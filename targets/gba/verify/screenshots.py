"""Take the screenshots of a job that draws, and compare them with what is expected."""

from collections.abc import Generator
from contextlib import closing

import numpy as np

from halfword.compiler.diagnostics import error
from halfword.compiler.graphics.art import OPAQUE, Colours, colour_name, from_channels
from halfword.targets.gba.verify import probe
from halfword.targets.gba.verify.rom import Payload

_MAGENTA = 0x7C1F


def unused_colour(palette: Colours) -> int:
    """Choose a backdrop that the palette lacks, so that transparency shows."""
    used = {colour & ~OPAQUE for colour in palette.tolist()}
    return next(colour for colour in range(_MAGENTA, 0, -1) if colour not in used)


def take_screenshots(payload: Payload, backdrop: int | None, at_once: bool = False) -> Generator[Colours, None, None]:
    """Yield each screen that a job presents, with the backdrop made transparent."""
    with closing(probe.screens(payload, at_once)) as screens:
        for screen in screens:
            colours = from_channels(screen)
            if backdrop is not None:
                colours[colours == backdrop | OPAQUE] = 0
            yield colours


def compare(drawn: Colours, expected: Colours, prefix: str = "") -> None:
    """Raise an error that names the first pixel that differs, if any does."""
    if np.array_equal(drawn, expected):
        return
    y, x = np.argwhere(drawn != expected)[0]
    raise error(
        f"{prefix}the console draws pixel ({x}, {y}) as {_describe(drawn[y, x])}, "
        f"where the files say {_describe(expected[y, x])}"
    )


def _describe(colour: int) -> str:
    return colour_name(colour) if colour >= OPAQUE else "transparent"
