"""Thin strokes in a labelled picture, as straight runs of pixels.

Pixels of one label are linked by mixed adjacency: a diagonal neighbour counts only when no level or
upright one leads there. A run is a longest stretch of links in one direction, so a stroke passes
straight through a junction.
"""

from dataclasses import dataclass

import numpy as np

from halfword.compiler.arrays import Bools, Bytes, Ints

# Clockwise from east. Even directions are level or upright, and d ^ 4 is the reverse of d.
STEPS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


@dataclass(frozen=True)
class Runs:
    start: Ints  # (n, 2), x and y; sorted by `_key`
    end: Ints  # (n, 2); equal to `start` for a lone pixel
    direction: Ints  # (n,), 0 to 3

    def through(self, pixels: Ints) -> tuple[Ints, Ints]:
        """The pairs (row of `pixels`, run) in which the run holds the pixel."""
        wanted = _key(np.arange(4)[:, None], *pixels.T)
        run = _key(self.direction, *self.start.T).searchsorted(wanted, side="right") - 1
        holds = (run >= 0) & (wanted <= _key(self.direction, *self.end.T)[run])
        return np.nonzero(holds)[1], run[holds]


def neighbours(picture: Bytes, at: Ints) -> Bytes:
    """The values around each flat position, (8, n) in the order of STEPS, and 0 outside the picture."""
    height, width = picture.shape
    around = np.empty((8, len(at)), np.uint8)
    for row, (dx, dy) in zip(around, STEPS.tolist(), strict=True):
        picture.take(at + (dy * width + dx), mode="clip", out=row)
    x = at - at // width * width
    border = np.flatnonzero((x == 0) | (x == width - 1) | (at < width) | (at >= (height - 1) * width))
    x, y = x[border] + STEPS[:, :1], at[border] // width + STEPS[:, 1:]
    around[:, border] *= (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return around


def as_bits(around: Bools) -> Bytes:
    """(8, n) truths as one byte for each column."""
    weighted = around.view(np.uint8) * (1 << np.arange(8, dtype=np.uint8))[:, None]
    bits: Bytes = np.bitwise_or.reduce(weighted, axis=0)
    return bits


def mixed_adjacency(around: Bools) -> Bools:
    """`around`, (8, n), without the diagonals that a level or upright neighbour leads to."""
    out = around.copy()
    out[1::2] &= ~around[::2] & ~around[[2, 4, 6, 0]]
    return out


def find_runs(at: Ints, alike: Bytes, width: int) -> Runs:
    """The runs through flat positions `at`, whose like neighbours are the bits of `alike`."""
    knots = np.flatnonzero(_IS_KNOT.take(alike))
    y, x = np.divmod(at[knots], width)
    links = _LINKS[:, alike[knots]]
    links, lone = links.reshape(2, 4, -1), ~links.any(axis=0)

    def ends(leaving: Bools, arriving: Bools) -> tuple[Ints, Ints]:
        found = leaving & ~arriving
        found[0] |= lone
        direction, knot = np.nonzero(found)
        knot = knot[np.argsort(_key(direction, x[knot], y[knot]))]
        return np.stack([x[knot], y[knot]], axis=1), direction

    (start, direction), (end, _) = ends(links[0], links[1]), ends(links[1], links[0])
    return Runs(start, end, direction)


def _key(direction: Ints, x: Ints, y: Ints) -> Ints:
    """Orders pixels by direction, then by the straight lane they are in, then along it."""
    lane = np.where(direction == 0, y, x - STEPS[direction, 0] * y) + (1 << 20)
    key: Ints = direction << 44 | lane << 22 | np.where(direction == 0, x, y)
    return key


def _links() -> Bools:
    """(8, 256): the directions in which a pixel is linked, for each pattern of like neighbours."""
    alike: Bools = np.arange(256) >> np.arange(8)[:, None] & 1 == 1
    links = mixed_adjacency(alike)
    for d in range(0, 8, 2):
        # Where two strokes run side by side, do not link them like the rungs of a ladder.
        links[d] &= alike[[d - 2, d - 1, d + 1, (d + 2) % 8]].sum(axis=0) < 3
    return links


_LINKS = _links()
_IS_KNOT = (_LINKS[:4] != _LINKS[4:]).any(axis=0) | ~_LINKS.any(axis=0)  # a run ends here
