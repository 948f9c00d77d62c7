"""Find the mistakes that let an actor through a level or snag it.

Ends within a pixel and a half count as joined: the classic tools leave such gaps, and hw_move seals them.
"""

from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bools, Ints
from halfword.compiler.geometry.simplify import segment_distance
from halfword.compiler.lines.model import FLAGS, NOT_SOLID, Bank, solid_on_the_right

CHECKS = {
    "gap": "two solid lines stop a few pixels short of each other",
    "facing": "two solid lines that join face opposite ways",
    "crossing": "two solid lines cross",
    "overlap": "two solid lines overlap",
    "point": "a line is a single point, joined to nothing",
    "density": "the lines lie too thickly for the other checks to be made",
}
JOINED, GAP = 1.5, 5  # pixels
_ROWS = 256  # lines compared with all the others at a time
_MOST_PAIRS = 500_000


class Finding(NamedTuple):
    check: str
    x: int
    y: int


def check_world(bank: Bank, world: int) -> list[Finding]:
    """At most one finding of a kind in each 8-pixel cell."""
    lines = bank.lines[bank.indices(world) - 1]
    ends = solid_on_the_right(lines).reshape(-1, 2, 2)
    solid, is_point = lines[:, FLAGS] & int(NOT_SOLID) == 0, (ends[:, 0] == ends[:, 1]).all(axis=1)
    a, b = _near_pairs(bank.boxes(world))
    if len(a) > _MOST_PAIRS:
        return [Finding("density", *ends[np.bincount(a).argmax(), 0].tolist())]
    # From each end of a to the line b. Every pair is here both ways round.
    apart = segment_distance(
        ends[a].reshape(-1, 2), ends[b, 0].repeat(2, axis=0), ends[b, 1].repeat(2, axis=0)
    ).reshape(-1, 2)
    found = {"point": ends[is_point & (np.bincount(a, apart[:, 0] <= JOINED, len(ends)) == 0), 0]}

    both = solid[a] & solid[b] & ~is_point[a]
    a, b, apart = a[both], b[both], apart[both]
    tips, others = ends[a], ends[b]

    def any_of(pairs: Bools) -> Bools:
        """For each end of each line, whether one of its pairs is so."""
        return np.bincount((2 * a[:, None] + (0, 1))[pairs], minlength=2 * len(ends)).reshape(-1, 2) > 0

    touching = apart <= JOINED
    # A short line's free end is near whatever its other end joins.
    found["gap"] = ends[any_of((apart <= GAP) & ~touching[:, ::-1]) & ~any_of(touching)]
    like, unlike = (np.abs(tips - other).max(axis=2) <= 1 for other in (others, others[:, ::-1]))
    found["facing"] = ends[any_of(like & ~is_point[b, None]) & ~any_of(unlike)]

    along, other_along = tips[:, 1] - tips[:, 0], others[:, 1] - others[:, 0]
    offsets = others - tips[:, :1]
    side = along[:, None, 0] * offsets[..., 1] - along[:, None, 1] * offsets[..., 0]  # of b's ends, from a
    squared, closing = (along * along).sum(axis=1), side[:, 0] - side[:, 1]
    reach = (along[:, None] * offsets).sum(axis=2).clip(0, squared[:, None])
    overlap = ~side.any(axis=1) & (reach[:, 1] - reach[:, 0] > 2 * np.sqrt(squared)) & (a < b)
    found["overlap"] = tips[overlap, 0] + along[overlap] * reach[overlap, :1] // squared[overlap, None]
    through = np.flatnonzero((side[:, 0] * 1.0 * side[:, 1] < 0) & ~touching.any(axis=1) & (a < b))
    through = through[np.abs(side[through]).min(axis=1) > JOINED * np.sqrt(squared[through])]
    at = others[through, 0] + other_along[through] * (side[through, 0] / closing[through])[:, None]
    found["crossing"] = at[segment_distance(at, tips[through, 0], tips[through, 1]) < 0.01].round().astype(int)

    distinct = {(name, x >> 3, y >> 3): (name, x, y) for name, at in found.items() for x, y in at.tolist()[::-1]}
    return [Finding(*finding) for finding in sorted(distinct.values())]


def _near_pairs(boxes: Ints) -> tuple[Ints, Ints]:
    """The pairs of different lines whose boxes are within a gap of each other. It stops once there are too many."""
    left, top, right, bottom = (boxes.astype(np.int32) + np.array([-GAP, -GAP, 0, 0], np.int32)).T.copy()
    parts, count = [np.empty(0, int)], 0
    for at in range(0, len(boxes), _ROWS):
        rows = slice(at, at + _ROWS), None
        near = (left[rows] <= right) & (right[rows] >= left) & (top[rows] <= bottom) & (bottom[rows] >= top)
        np.fill_diagonal(near[:, at:], False)
        parts.append(np.flatnonzero(near) + at * len(boxes))
        if (count := count + len(parts[-1])) > _MOST_PAIRS:
            break
    return np.divmod(np.concatenate(parts), max(len(boxes), 1))
