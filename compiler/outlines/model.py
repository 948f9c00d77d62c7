"""A frame's outline. Coordinates are the picture's: pixel (i, j) covers i to i + 1 by j to j + 1."""

from typing import NamedTuple

import numpy as np
import shapely

from halfword.compiler.arrays import Ints
from halfword.compiler.geometry.convex import convex_pieces
from halfword.compiler.geometry.predicates import Point


class Shape(NamedTuple):
    rings: list[Ints]  # the shell, clockwise on screen, then the holes, the other way
    convex: list[list[Point]]  # pieces that tile it
    is_open: bool = False  # a chain of lines, with no inside

    @classmethod
    def of(cls, rings: list[Ints]) -> "Shape":
        """From rings that make a valid polygon."""
        return cls(rings, convex_pieces(polygon_of(rings)))


class Outline(NamedTuple):
    shapes: list[Shape]
    report: dict[str, float]  # what the method found; see docs/outlines.md


def polygon_of(rings: list[Ints]) -> shapely.Polygon:
    polygon: shapely.Polygon = shapely.polygons(rings[0], [shapely.linearrings(hole) for hole in rings[1:]] or None)
    return polygon


def box_of(points: Ints) -> tuple[int, int, int, int]:
    """Left, top, right and bottom."""
    left, top, right, bottom = np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()
    return left, top, right, bottom
