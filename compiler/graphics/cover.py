"""Cover a frame's opaque pixels with hardware sprite shapes, using few objects and few tiles.

The frame is cut into bands, and each band into objects, both by dynamic programming at any pixel offset.
That is tried across and down. Objects never overlap, so no scanline pays for a pixel twice.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from halfword.compiler.arrays import Bools
from halfword.compiler.graphics.frames import Rect, bounds

# Width and height, by OAM's shape and size fields.
SHAPES = (
    ((8, 8), (16, 16), (32, 32), (64, 64)),
    ((16, 8), (32, 8), (32, 16), (64, 32)),
    ((8, 16), (8, 32), (16, 32), (32, 64)),
)
BY_AREA = sorted((size for row in SHAPES for size in row), key=lambda size: size[0] * size[1])
OBJECT_COST = 6  # in tiles. OAM has 128 objects for VRAM's 1,024 tiles, and a frame seldom has VRAM to itself

_Plan = tuple[int, tuple[Rect, ...]]  # a cost, and the objects


def cover(opaque: Bools) -> list[Rect]:
    across = _in_bands(opaque)
    down = [(x, y, width, height) for y, x, height, width in _in_bands(opaque.T)]
    return min(across, down, key=lambda boxes: sum(_cost(*box[2:]) for box in boxes))


def smallest_shape(width: int, height: int) -> tuple[int, int] | None:
    return next((size for size in BY_AREA if size[0] >= width and size[1] >= height), None)


def _cost(width: int, height: int) -> int:
    return OBJECT_COST + width * height // 64


def _in_bands(opaque: Bools) -> list[Rect]:
    def band(y: int, height: int) -> _Plan:
        widths = [size[0] for size in BY_AREA if size[1] == height]
        return _along(
            np.flatnonzero(opaque[y : y + height].any(axis=0)).tolist(),
            widths,
            lambda x, w: (_cost(w, height), ((x, y, w, height),)),
        )

    return [
        _shrunk(box, opaque) for box in _along(np.flatnonzero(opaque.any(axis=1)).tolist(), (8, 16, 32, 64), band)[1]
    ]


def _along(places: list[int], lengths: Sequence[int], piece: Callable[[int, int], _Plan]) -> _Plan:
    """The cheapest pieces that cover `places`, each starting at the first that is not yet covered."""

    @cache
    def onward(start: int) -> _Plan:
        if start == len(places):
            return 0, ()
        plans = []
        for length in lengths:
            (cost, boxes), after = piece(places[start], length), bisect_left(places, places[start] + length)
            rest = onward(after)
            plans.append((cost + rest[0], boxes + rest[1]))
        return min(plans)

    return onward(0)


def _shrunk(box: Rect, opaque: Bools) -> Rect:
    """The smallest object within `box` that holds the same pixels."""
    x, y, width, height = box
    left, top, used_width, used_height = bounds(opaque[y : y + height, x : x + width])
    w, h = next(s for s in BY_AREA if used_width <= s[0] <= width and used_height <= s[1] <= height)
    return x + min(left, width - w), y + min(top, height - h), w, h
