"""Constrained Delaunay triangulation, by the CDT library, whose predicates are exact."""

from typing import Any

import numpy as np
import pythoncdt as cdt

from halfword.compiler.arrays import Floats, Ints


def triangulate(points: Floats, ring: int) -> Ints:
    """The first `ring` points are a simple polygon, and the rest are inside. Counter-clockwise on screen."""
    mesh = cdt.Triangulation(cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0)
    # Its type stubs do not take an array for a buffer.
    vertices: Any = np.ascontiguousarray(points, float)
    sides: Any = np.stack([np.arange(ring), np.arange(1, ring + 1) % ring], axis=1).astype(np.uint32)
    mesh.insert_vertices(vertices)
    mesh.insert_edges(sides)
    mesh.erase_outer_triangles()
    return np.asarray(mesh.triangles_array()["vertices"][:, ::-1], int)
