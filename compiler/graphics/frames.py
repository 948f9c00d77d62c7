"""An animation as it was drawn: frames, the tags that play them, and their hit boxes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bools
from halfword.compiler.graphics.art import Art

Rect = tuple[int, int, int, int]  # x, y, width, height
DEFAULT_DURATION = 100  # milliseconds


@dataclass(frozen=True)
class Frame:
    art: Art
    name: str
    duration: int | None = None  # milliseconds, if the file says
    pivot: tuple[int, int] | None = None  # pixels from the art's top left
    boxes: dict[str, Rect] = field(default_factory=dict)

    @property
    def mirror(self) -> int:
        """Mirrored, x becomes this minus x: it turns about its pivot, or without one stays in its own box."""
        return 0 if self.pivot else self.art.size[0]


class Tag(NamedTuple):
    name: str
    frames: list[int]  # one pass, in playing order
    repeat: int = 0  # passes; 0 for ever


class Animation(NamedTuple):
    frames: list[Frame]
    tags: list[Tag]


class SliceKey(NamedTuple):
    """One of Aseprite's slices, from a frame onwards."""

    name: str
    frame: int
    box: Rect
    pivot: tuple[int, int] | None  # from the box's corner


def aseprite_tag(name: str, first: int, last: int, direction: str, repeat: int) -> Tag:
    frames = list(range(first, last + 1))[:: -1 if "reverse" in direction else 1]
    if "pingpong" not in direction or len(frames) < 2:
        return Tag(name, frames, repeat)
    there_and_back = frames + frames[-2:0:-1]
    if not repeat:
        return Tag(name, there_and_back)
    # Aseprite counts each way as one repeat.
    return Tag(
        name, [there_and_back[n % len(there_and_back)] for n in range(min(repeat * (len(frames) - 1) + 1, 1 << 16))], 1
    )


def with_slices(frames: Sequence[Frame], keys: Sequence[SliceKey]) -> list[Frame]:
    """A slice is a hit box. The first with a pivot gives the frame's, as does one called pivot or origin."""
    out = []
    current: dict[str, SliceKey | None] = {key.name: None for key in keys}
    by_frame: dict[int, list[SliceKey]] = {}
    for key in keys:
        by_frame.setdefault(key.frame, []).append(key)
    for number, frame in enumerate(frames):
        current |= {key.name: key for key in by_frame.get(number, [])}
        shown = [key for key in current.values() if key and min(key.box[2:]) > 0]
        marks = [key for key in shown if key.name.lower() in ("pivot", "origin")]
        pivots = [(key.box, key.pivot or (key.box[2] // 2, key.box[3] // 2)) for key in marks]
        pivots += [(key.box, key.pivot) for key in shown if key.pivot]
        pivot = next(((box[0] + x, box[1] + y) for box, (x, y) in pivots), frame.pivot)
        out.append(replace(frame, pivot=pivot, boxes={key.name: key.box for key in shown if key not in marks}))
    return out


def join(animations: Sequence[Animation]) -> Animation:
    """One after another. Frames under no tag are grouped by name, so that walk1 and walk2 make `walk`."""
    frames: list[Frame] = []
    tags: list[Tag] = []
    groups: dict[str, list[tuple[int, int]]] = {}
    for animation in animations:
        tags += [tag._replace(frames=[len(frames) + n for n in tag.frames]) for tag in animation.tags]
        for number, frame in enumerate([] if animation.tags else animation.frames, len(frames)):
            digits = re.search(r"[0-9]{0,9}$", frame.name)
            stem = frame.name[: digits.start()].rstrip(" _-.") if digits else frame.name
            groups.setdefault(stem or "all", []).append((int(digits[0] or -1) if digits else -1, number))
        frames += animation.frames
    return Animation(frames, tags + [Tag(name, [n for _, n in sorted(group)]) for name, group in groups.items()])


def bounds(opaque: Bools) -> Rect:
    """The smallest box around what is opaque."""
    rows, columns = np.flatnonzero(opaque.any(axis=1)), np.flatnonzero(opaque.any(axis=0))
    if not len(rows):
        return 0, 0, 0, 0
    return int(columns[0]), int(rows[0]), int(columns[-1] - columns[0] + 1), int(rows[-1] - rows[0] + 1)
