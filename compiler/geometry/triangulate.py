"""Constrained Delaunay triangulation, by the CDT library, whose predicates are exact."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pythoncdt as cdt

from halfword.compiler.arrays import Floats, Ints


def triangulate(points: Floats, outline_size: int, kept_edges: Sequence[tuple[int, int]] = ()) -> Ints:
    """Triangulate a simple polygon, which is the first `outline_size` points, and the other points inside it.

    Return (n, 3) indices of `points`. Each triangle runs anticlockwise on screen, and none crosses a kept edge.
    """
    edge_starts = np.arange(outline_size)
    edge_ends = (edge_starts + 1) % outline_size
    # The library's type stubs do not accept an array as a buffer.
    vertices: Any = np.ascontiguousarray(points, float)
    outline = np.stack([edge_starts, edge_ends], axis=1)
    edges: Any = np.concatenate([outline, np.reshape(kept_edges, (-1, 2))]).astype(np.uint32)

    mesh = cdt.Triangulation(cdt.VertexInsertionOrder.AS_PROVIDED, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0)
    mesh.insert_vertices(vertices)
    mesh.insert_edges(edges)
    mesh.erase_outer_triangles()
    clockwise = mesh.triangles_array()["vertices"]
    return np.asarray(clockwise[:, ::-1], int)
