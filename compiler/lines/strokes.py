"""What each palette index of a collision picture means."""

from typing import NamedTuple

import numpy as np

from halfword.compiler.lines.model import NOT_SOLID, Flag

FIRST_INDEX = 240  # lower indices are art


class Stroke(NamedTuple):
    name: str  # as a colour legend spells it
    falling: Flag  # for a stroke that runs down to the right
    other: Flag  # for a level, upright or rising one
    friction: int = 64


_NONE = Flag(0)
_SOLID_LEFT = Flag.STOPS_LEFT, Flag.STOPS_LEFT | Flag.STOPS_UP
_SOLID_RIGHT = Flag.STOPS_UP, _NONE

STROKES = {
    255: Stroke("solid-left", *_SOLID_LEFT),
    254: Stroke("solid-right", *_SOLID_RIGHT),
    253: Stroke("one-way", Flag.ONE_WAY | Flag.STOPS_LEFT, Flag.ONE_WAY),
    252: Stroke("ladder-left", _SOLID_LEFT[0] | Flag.LADDER, _SOLID_LEFT[1] | Flag.LADDER),
    251: Stroke("ladder-right", _SOLID_RIGHT[0] | Flag.LADDER, _SOLID_RIGHT[1] | Flag.LADDER),
    250: Stroke("ice", Flag.STOPS_LEFT, _NONE, friction=3),
    249: Stroke("fatal", Flag.FATAL, Flag.FATAL),
    248: Stroke("painful", Flag.PAINFUL, Flag.PAINFUL, friction=10),
    241: Stroke("solid-left-2", *_SOLID_LEFT),
    240: Stroke("solid-right-2", *_SOLID_RIGHT),
}

# Every way that a legend may name a stroke.
INDEX_BY_NAME = (
    {stroke.name: index for index, stroke in STROKES.items()}
    | {"floor": 254, "ceiling": 255}
    | {str(index): index for index in STROKES}
)

# The same facts by palette index, for whole arrays.
TABLE = np.zeros((256, 3), int)  # flags when not falling, flags when falling, friction
TABLE[list(STROKES)] = [(stroke.other, stroke.falling, stroke.friction) for stroke in STROKES.values()]
IS_KNOWN = TABLE[:, 2] > 0
IS_SOLID = IS_KNOWN & (TABLE[:, 0] & NOT_SOLID == 0)
