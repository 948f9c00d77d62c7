"""Cut each stroke into straight lines.

A plain simplifier would tilt a level line to save a vertex, and a tilt can turn a ceiling into a floor.
So the runs that were drawn level or upright are pinned first, and only the rest is simplified.
"""

from dataclasses import dataclass

import numpy as np

from halfword.compiler.arrays import Bools, Ints, shifted
from halfword.compiler.geometry.chains import Chains
from halfword.compiler.geometry.simplify import douglas_peucker, drop_needless

TOLERANCE = 0.999  # pixels between a stroke and its line
LONG_RUN = 16  # pixels; a single step between two such runs stays a step
SHORT_RUN = 4  # pixels; a shorter run says nothing about the stroke's direction


@dataclass(frozen=True)
class Fit:
    ends: Ints  # (n, 2, 2): line, which end, x and y
    free: Bools  # (n, 2); the end is not shared with the next line of its stroke
    line_of_run: Ints  # by row of Runs; -1 for a link that was cut
    vertices: Ints  # (m, 2), the ends of every run, in order
    extent: Ints  # (n, 2), each line's first and last row of `vertices`


def fit_lines(chains: Chains) -> Fit:
    links = np.abs(chains.end - chains.start).max(axis=1)
    inner = ~chains.first & ~np.append(chains.first[1:], True)
    turn = shifted(chains.direction, 1) - shifted(chains.direction, -1)
    pinned = _pinned(chains.direction, links + 1, step=inner & (links == 1) & (turn == 0))
    # A single link between pinned runs is a step or a rounded corner. Joining makes it square.
    cut = inner & (links == 1) & shifted(pinned, -1) & shifted(pinned, 1) & (turn % 8 != 4)
    cut |= _forks(chains, inner & (links == 2) & (turn != 0))
    cut &= ~shifted(cut, -1)  # the pixel between two cuts would be on no line

    row = np.arange(len(links)) + np.cumsum(chains.first) - 1  # of each run's start
    vertices = np.empty((row[-1] + 2, 2), int)
    vertices[row], vertices[row + 1] = chains.start, chains.end
    fixed = np.ones(len(vertices), bool)
    fixed[row] = chains.first | pinned | cut | shifted(pinned | cut, -1)
    keep = drop_needless(vertices, douglas_peucker(vertices, fixed, TOLERANCE), fixed, TOLERANCE)

    begins, finishes = keep[row] & ~cut, keep[row + 1] & ~cut
    extent = np.stack([row[begins], row[finishes] + 1], axis=1)
    shared = np.append(extent[:-1, 1] == extent[1:, 0], False)
    line_of_run = np.empty_like(row)
    line_of_run[chains.run] = np.where(cut, -1, np.cumsum(begins) - 1)
    return Fit(vertices[extent], ~np.stack([shifted(shared, -1), shared], axis=1), line_of_run, vertices, extent)


def _forks(chains: Chains, short: Bools) -> Bools:
    """Which `short` runs are only the place where three strokes meet, with one pixel from each."""
    forks = short.copy()
    if short.any():
        tips = {*map(tuple, chains.start[chains.first].tolist())}
        tips |= {*map(tuple, chains.end[np.roll(chains.first, -1)].tolist())}
        forks[short] = [tuple(p) in tips for p in ((chains.start[short] + chains.end[short]) // 2).tolist()]
    return forks


def _pinned(direction: Ints, pixels: Ints, step: Bools) -> Bools:
    """Which runs are level or upright lines in their own right, and not treads of a slope.

    A `step` is a single link between two runs that go the same way. A straight slope is a staircase whose
    steps all go one way and whose treads are about equal, except that the two at its ends may be shorter.
    """
    square = direction % 2 == 0
    step = step & shifted(square, -1)
    before, after = shifted(pixels, -2) * shifted(step, -1), shifted(pixels, 2) * shifted(step, 1)

    def matches(other: Ints) -> Bools:
        return (other > 0) & (pixels <= np.where(other < LONG_RUN, 2 * other, other) + 2)

    like_before, like_after = matches(before), matches(after)
    climbs = (before > 0) & (after > 0) & (shifted(direction, -1) == shifted(direction, 1))
    tread = climbs & (before + after >= pixels - 2)
    # A step is even when each run beside it is a tread, or an end that is no longer than that tread.
    even_before = shifted(np.where(climbs, tread & (like_after | ~shifted(climbs, 2)), like_after), -1)
    even_after = shifted(np.where(climbs, tread & (like_before | ~shifted(climbs, -2)), like_before), 1)
    even = step & even_before & even_after
    staircase = even & (shifted(even, -2) | shifted(even, 2))
    sloping = shifted(staircase, -1) | shifted(staircase, 1)
    sloping |= like_before & (np.minimum(pixels, before) < LONG_RUN)
    sloping |= like_after & (np.minimum(pixels, after) < LONG_RUN)

    candidate = square & (pixels >= SHORT_RUN)
    pinned = candidate & ~sloping
    # A tread with no other to make a slope with is a ledge.
    alone = ((before == 0) | shifted(pinned, -2)) & ((after == 0) | shifted(pinned, 2))
    result: Bools = pinned | (candidate & alone)
    return result
