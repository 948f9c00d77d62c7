"""Bone heat: weights that spread through the art, and so never jump a gap as distance does.

A bone's field is 1 where it lies, 0 where another does, and elsewhere the mean of its neighbours. That is
Laplace's equation, with one matrix for every bone, so it is factorised once. On a chessboard, a white pixel's
neighbours are all black; the white ones are therefore eliminated by hand, which halves the system.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from halfword.compiler.arrays import Bools, Floats, Ints
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.islands import eroded, islands
from halfword.compiler.parts.cel import centres, meet, slices
from halfword.compiler.rig.weights import Reach

MOST_PIXELS = 2_000_000
_ON = 0.75  # pixels from a segment


class Heat:
    def __init__(self, domain: Bools, reach: Reach, corner: tuple[int, int] = (0, 0)) -> None:
        """`corner` is where the domain is in rig space, for messages."""
        if (pixels := np.count_nonzero(domain)) > MOST_PIXELS:
            message = f".rule: the part has {pixels:,} pixels; heat is solved on at most {MOST_PIXELS:,}"
            raise error(message, "lower assemble.rig_scale, or use distance")
        self.domain, owners = domain, find_sources(domain, reach)
        for number in np.setdiff1d(np.arange(len(reach.bones)), owners[owners >= 0])[:1]:
            message = f".segments: bone {reach.bones[number]!r} does not lie on the art, so it has no source of heat"
            raise error(message, "move it onto the part, or leave it out")
        labels, areas = islands(domain)
        for number in np.setdiff1d(np.arange(1, len(areas)), labels[owners >= 0])[:1]:
            y, x = np.argwhere(labels == number)[0]
            where = f"the island of {areas[number]:,} pixels at ({x + corner[0]}, {y + corner[1]})"
            raise error(f".segments: no bone lies on {where}, so it has no source of heat", "add one, or set stray")
        self.fields = solve(domain, owners, len(reach.bones))  # (pixels of the domain, bones)

    def at(self, points: Floats) -> Floats:
        """The fields at the nearest pixel of the domain, or of equals the first."""
        pixels, width = np.flatnonzero(self.domain), self.domain.shape[1]
        near = ~eroded(self.domain, 1)  # the nearest is on the edge, or within a pixel of the point
        for offset in ((-1, -1), (-1, 0), (0, -1), (0, 0)):
            x, y = (np.floor(points).astype(int) + offset).clip(0, np.subtract(near.shape[::-1], 1)).T
            near[y, x] = True
        tried = np.flatnonzero(near & self.domain)
        away, found = KDTree(np.stack([tried % width, tried // width], axis=1) + 0.5).query(points, k=8)
        first = np.where(away <= away[:, :1] + 1e-9, found, len(tried)).min(axis=1)
        return np.asarray(self.fields[pixels.searchsorted(tried[first])].clip(0))


def find_sources(domain: Bools, reach: Reach) -> Ints:
    """For each pixel, the nearest bone that lies on it, or -1."""
    whole, near = (0, 0, domain.shape[1], domain.shape[0]), np.zeros_like(domain)
    for _, (start, end) in reach.segments:
        (left, top), (right, bottom) = np.minimum(start, end).astype(int) - 2, np.maximum(start, end).astype(int) + 2
        box, (dx, dy) = meet((left, top, right, bottom), whole), end - start
        x, y = centres(box)
        near[slices(box, whole)] |= np.abs((x - start[0]) * dy - (y - start[1]) * dx) <= np.hypot(dx, dy)
    rows, columns = np.nonzero(near & domain)
    away = reach.distances(np.stack([columns, rows], axis=1, dtype=float) + 0.5).round(9)
    owners = np.full(domain.shape, -1, np.int16)
    owners[rows, columns] = np.where(away.min(axis=1) <= _ON, away.argmin(axis=1), -1)
    return owners


def solve(domain: Bools, owners: Ints, bones: int) -> Floats:
    inside, owner = np.pad(domain, 1).ravel(), np.pad(owners, 1, constant_values=-1).ravel()
    width = domain.shape[1] + 2
    steps, pixels = np.array([-width, -1, 1, width]), np.flatnonzero(inside)
    free, is_black = owner[pixels] < 0, (pixels // width + pixels % width) % 2 == 0
    sides = [free & is_black, free & ~is_black]
    number = np.full(len(inside), -1, np.int32)
    for side in sides:
        number[pixels[side]] = np.arange(np.count_nonzero(side))

    def equations(side: Bools) -> tuple[Ints, Floats, Floats]:
        """Each pixel's neighbours, how many are in the domain, and how many are each bone's sources."""
        around = pixels[side, None] + steps
        pixel, step = np.nonzero(owner[around] >= 0)
        heated = np.zeros((len(around), bones))
        np.add.at(heated, (pixel, owner[around[pixel, step]]), 1)
        return number[around], inside[around].sum(axis=1, dtype=float), heated

    (_, black_degree, black_heat), (links, white_degree, white_heat) = map(equations, sides)
    linked = links >= 0
    rows = np.append(0, np.cumsum(linked.sum(axis=1)))
    to_black = sparse.csr_array((np.ones(rows[-1]), links[linked], rows), (len(links), len(black_degree)))
    shared = (sparse.diags_array(1 / white_degree) @ to_black).T
    black = black_heat + shared @ white_heat
    if len(black) and bones > 1:
        matrix = (sparse.diags_array(black_degree) - shared @ to_black).tocsc()
        factors = splu(matrix, "MMD_AT_PLUS_A", 0, relax=1, panel_size=1, options={"SymmetricMode": True})
        black[:, 1:] = factors.solve(np.asfortranarray(black[:, 1:]))
    black[:, 0] = 1 - black[:, 1:].sum(axis=1)  # the fields add up to 1
    fields = np.zeros((len(pixels), bones))
    fields[sides[0]], fields[sides[1]] = black, (white_heat + to_black @ black) / white_degree[:, None]
    fields[~free, owner[pixels[~free]]] = 1
    return fields
