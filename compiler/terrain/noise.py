"""Noise over a block of pixels. To add a basis, write a function of two `Axis` and give it a row in BASES.

A block's columns and rows are separate lists, so all that depends on x alone is worked out once for each row of
the lattice, and a pixel costs only the last steps.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.arrays import Floats, Ints

Values = NDArray[Any]  # (rows, columns)
Bits = NDArray[Any]  # uint32
_DIRECTIONS = np.exp(2j * np.pi * (np.arange(256) + 0.5) / 256) * math.sqrt(2)  # this long, they reach -1 and 1
_GRADIENTS = np.round([_DIRECTIONS.real, _DIRECTIONS.imag], 6)


class Axis(NamedTuple):
    """Where a block's columns, or its rows, fall on the lattice."""

    cells: Ints  # the different ones, ascending
    which: Ints  # for each pixel, a place in `cells`
    within: Values  # and how far across that cell it is
    period: int  # in cells, or 0

    @classmethod
    def of(cls, places: Floats, period: int, dtype: type) -> "Axis":
        whole = np.floor(places)
        fresh = np.diff(whole, prepend=-np.inf) > 0
        return cls(whole[fresh].astype(np.int64), np.cumsum(fresh) - 1, (places - whole).astype(dtype), period)

    def moved(self, by: int) -> Bits:
        return ((self.cells + by) % self.period if self.period else self.cells + by).astype(np.uint32)


class Fractal(NamedTuple):
    basis: Callable[[Axis, Axis], Values]
    size: float
    lacunarity: float = 2
    depth: float = 6
    dimension: float = 1

    def over(self, x: Floats, y: Floats, origin: tuple[float, float], tile: tuple[float, float] | None) -> Values:
        """At pixels `x` of rows `y`, both ascending. With `tile`, each octave has whole cells in that size."""
        total = np.zeros((len(y), len(x)), np.float32 if self.lacunarity >= 1 else float)  # else the octaves grow
        for octave in range(math.ceil(self.depth)):
            zoom, axes = self.lacunarity**octave, []
            for pixels, start, side in zip((x, y), origin, tile or (0, 0), strict=True):
                period = max(round(side * zoom / self.size), 1) if side else 0
                places = pixels * period / side + start * zoom if side else (pixels / self.size + start) * zoom
                axes.append(Axis.of(places, period, total.dtype.type))
            values = self.basis(*axes)
            values *= zoom**-self.dimension * min(self.depth - octave, 1)
            total += values
        return total


def hashed(x: Bits, y: Bits) -> Bits:
    """32 well-mixed bits for each cell, by multiplying and shifting. The arguments broadcast."""
    bits = x * np.uint32(0x9E3779B1) ^ y * np.uint32(0x85EBCA77) + np.uint32(0x27D4EB2F)
    for multiplier in (0x7FEB352D, 0x846CA68B):
        bits ^= bits >> 16
        bits *= np.uint32(multiplier)
    return np.asarray(bits ^ bits >> 16)


def _bits(x: Axis, y: Axis, right: int = 0) -> Bits:
    return hashed(x.moved(right), y.moved(0)[:, None])


def _fraction(bits: Bits, like: Axis) -> Values:
    return np.asarray(((bits & 0xFFFF).astype(like.within.dtype) + 0.5) / 65536)


def _lattice(x: Axis, y: Axis, fade: Callable[[Values], Values], level: float = 0) -> Values:
    """Each corner has a slope and, by the share `level`, a value of its own."""
    across, gradients = fade(x.within), (_GRADIENTS * (1 - level)).astype(x.within.dtype)
    rows = np.union1d(y.cells, y.cells + 1)
    corners = []
    for right in (0, 1):
        bits = _bits(x, y._replace(cells=rows), right)
        value, slope = gradients.take(bits >> 24, axis=1).take(x.which, axis=2)
        value *= x.within - right
        corners.append(
            (value + (level * (2 * _fraction(bits, x) - 1)).take(x.which, axis=1) if level else value, slope)
        )
    # Along each row of the lattice: the value there, and its slope in y.
    values, slopes = (first + across * (second - first) for first, second in zip(*corners, strict=True))
    above = rows.searchsorted(y.cells)[y.which]
    within, share = y.within[:, None], fade(y.within)[:, None]
    out = values.take(above, axis=0)
    for line, weight in (
        (slopes, within * (1 - share)),
        (np.diff(values, axis=0), share),
        (slopes[1:], (within - 1) * share),
    ):
        taken = line.take(above, axis=0)
        taken *= weight
        out += taken
    return np.asarray(out)


def _cubic(t: Values) -> Values:
    return np.asarray(t * t * (3 - 2 * t))


def _quintic(t: Values) -> Values:
    return np.asarray(t * t * t * (t * (6 * t - 15) + 10))


def _nearest(x: Axis, y: Axis, count: int) -> list[Values]:
    """The distances to the `count` nearest points, of which each cell has one."""
    reach, best = 1 + (count > 2), [np.full((len(y.which), len(x.which)), 99, x.within.dtype) for _ in range(count)]
    rows = np.unique(y.cells[:, None] + np.arange(-reach, reach + 1))
    own = rows.searchsorted(y.cells)[y.which]
    for right in range(-reach, reach + 1):
        bits = _bits(x, y._replace(cells=rows), right)
        across = np.square(_fraction(bits, x).take(x.which, axis=1) + (right - x.within))
        downward = _fraction(bits >> 16, x).take(x.which, axis=1)
        for down in range(-reach, reach + 1):
            away = downward.take(own + down, axis=0)
            away += (down - y.within)[:, None]
            away *= away
            away += across.take(own + down, axis=0)
            for place in range(count - 1):
                best[place], away = np.minimum(best[place], away), np.maximum(best[place], away)
            np.minimum(best[-1], away, out=best[-1])

    # For a few pixels, a cell beyond those could still be nearer.
    row, column = np.divmod(np.flatnonzero(best[-1] > reach**2), len(x.which))
    beyond = reach + 0.5 - np.maximum(np.abs(y.within[row] - 0.5), np.abs(x.within[column] - 0.5))
    row, column = (at[best[-1][row, column] > beyond**2] for at in (row, column))
    steps = np.arange(-3, 4)
    near_x, near_y = (
        axis._replace(cells=axis.cells[axis.which[at], None] + steps).moved(0) for axis, at in ((x, column), (y, row))
    )
    bits, steps = hashed(near_x[:, None], near_y[..., None]), steps.astype(x.within.dtype)
    squared = np.square(_fraction(bits >> 16, x) + (steps - y.within[row, None])[..., None])
    squared += np.square(_fraction(bits, x) + (steps - x.within[column, None])[:, None])
    for distances, exact in zip(best, np.sort(squared.reshape(-1, len(steps) ** 2), axis=1).T, strict=False):
        distances[row, column] = exact
    return [np.sqrt(distances, out=distances) for distances in best]


def _voronoi(x: Axis, y: Axis, rank: int) -> Values:
    return np.asarray(2 * _nearest(x, y, rank)[-1] - 1)


def _edges(x: Axis, y: Axis, sharpness: float = 0) -> Values:
    first, second = _nearest(x, y, 2)
    return np.asarray(2 * (np.minimum(sharpness * (second - first), 1) if sharpness else second - first) - 1)


def _cells(x: Axis, y: Axis) -> Values:
    return np.asarray((2 * _fraction(_bits(x, y), x) - 1).take(x.which, axis=1).take(y.which, axis=0))


# In the order of their numbers.
BASES: dict[str, Callable[[Axis, Axis], Values]] = {
    "Blender": partial(_lattice, fade=_cubic, level=0.35),
    "Perlin": partial(_lattice, fade=_cubic),
    "NewPerlin": partial(_lattice, fade=_quintic),
    **{f"Voronoi F{rank}": partial(_voronoi, rank=rank) for rank in (1, 2, 3, 4)},
    "Voronoi F2-F1": _edges,
    "Voronoi Crackle": partial(_edges, sharpness=10),
    "Cellnoise": _cells,
}


def random_origin(seed: int) -> tuple[float, float]:
    x, y = (hashed(np.array([1, 2], np.uint32), np.array([seed], np.uint32)) / 2**20).tolist()
    return x, y
