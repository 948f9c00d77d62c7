"""The classic outline: Moore-neighbour tracing of the largest piece, then Douglas-Peucker.

Its points are pixel indices, not corners. The ring may touch itself, and usually leaves pixels outside.
"""

import numpy as np
import shapely
from scipy import ndimage

from halfword.compiler.arrays import Bools, Ints
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.contours import MAX_CORNERS
from halfword.compiler.geometry.convex import convex_pieces
from halfword.compiler.geometry.runs import STEPS
from halfword.compiler.geometry.simplify import douglas_peucker
from halfword.compiler.outlines.model import Outline, Shape, box_of, polygon_of

_WEST = 4


def moore_outline(mask: Bools, tolerance: float, budget: int | None) -> Outline:
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    sizes = np.bincount(labels.ravel(), minlength=2)[1:]
    report: dict[str, float] = {"opaque_pixels": int(sizes.sum()), "pieces": count, "traced_pixels": int(sizes.max())}
    if not count:
        return Outline([], report | {"boundary_points": 0, "tolerance": tolerance, "fallback": False})
    boundary = _boundary(labels == sizes.argmax() + 1)
    closed = np.vstack([boundary, boundary[:1]])
    fixed = np.zeros(len(closed), bool)
    fixed[[0, ((boundary - boundary[0]) ** 2).sum(axis=1).argmax(), -1]] = True
    while len(ring := closed[douglas_peucker(closed, fixed, tolerance, first_of_equals=True)][:-1]) > (
        budget or np.inf
    ):
        tolerance = tolerance * 1.5 or 0.5
    if fallback := len(ring) < 3:
        left, top, right, bottom = box_of(boundary)
        ring = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    solid = shapely.make_valid(polygon_of([ring]), method="structure", keep_collapsed=False)
    report |= {"boundary_points": len(boundary), "tolerance": tolerance, "fallback": fallback}
    return Outline([Shape([ring], convex_pieces(solid))], report)


def _boundary(piece: Bools) -> Ints:
    """Clockwise from the top left pixel, until that is about to be left the same way again (Jacob's rule)."""
    width = piece.shape[1] + 2
    pixels, steps = np.pad(piece, 1).tobytes(), (STEPS @ (1, width)).tolist()
    start = at = pixels.index(1)
    path: list[int] = []
    behind, first_way = _WEST, None
    while len(path) <= 4 * MAX_CORNERS:
        way = next((w % 8 for w in range(behind + 1, behind + 8) if pixels[at + steps[w % 8]]), None)
        if path and at == start and way == first_way:
            return np.array([(pixel % width - 1, pixel // width - 1) for pixel in path])
        first_way = first_way if path else way
        path.append(at)
        if way is not None:
            at, behind = at + steps[way], (way + 6 - way % 2) % 8
    raise error("its outline is too long to trace", "it looks like noise or dithering: clean it up")
