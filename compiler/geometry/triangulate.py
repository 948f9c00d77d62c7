"""Constrained Delaunay triangulation, by the CDT library, whose predicates are exact."""

import numpy as np
import pythoncdt as cdt

from halfword.compiler.arrays import Floats, Ints


def triangulate(points: Floats, ring: int) -> Ints:
    """The first `ring` points are a simple polygon, and the rest are inside. Counter-clockwise on screen."""
    mesh = cdt.Triangulation(cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0)
    mesh.insert_vertices(np.ascontiguousarray(points, float).data)
    mesh.insert_edges(np.stack([np.arange(ring), np.arange(1, ring + 1) % ring], axis=1).astype(np.uint32).data)
    mesh.erase_outer_triangles()
    return np.asarray(mesh.triangles_array()["vertices"][:, ::-1], int)
