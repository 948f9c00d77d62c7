"""The art that a mesh must cover, and how well a mesh fits it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

from halfword.compiler.arrays import Bools, Floats
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.fill import triangle_mask
from halfword.compiler.geometry.islands import distance_transform, fill_holes, islands
from halfword.compiler.parts.cel import ART_ALPHA, Cel
from halfword.compiler.rig.model import Mesh

MAX_VERTICES = 20_000


class MeshFit(NamedTuple):
    """How far a mesh is from covering exactly its art."""

    uncovered: int  # pixels of art
    undercut: float  # how far the farthest of them is from the mesh
    overshoot: float  # how far the mesh reaches from the art


class Silhouette:
    """A mask of a piece's art, without its stray islands. Meshes are made in the pixels of this mask."""

    def __init__(self, cel: Cel, stray: int, min_alpha: int = ART_ALPHA, min_peak_alpha: int = 0) -> None:
        """Leave out islands of up to `stray` pixels, and those that never reach `min_peak_alpha`; never the largest."""
        labels, areas = islands(cel.alpha >= min_alpha)
        is_kept = areas > stray
        if min_peak_alpha:
            is_kept &= np.bincount(labels[cel.alpha >= min_peak_alpha], minlength=len(areas)) > 0
        is_kept[areas.argmax()] = True
        self.mask: Bools = is_kept[labels]
        self.island_areas = np.sort(areas[is_kept])[::-1]  # the largest first

    @cached_property
    def _filled(self) -> Bools:
        return fill_holes(self.mask)

    @cached_property
    def _distances(self) -> Floats:
        return distance_transform(self._filled)

    def grown(self, margin: float) -> Bools:
        """Grow the mask by `margin` pixels, and fill its holes."""
        return fill_holes(self._distances <= margin) if margin else self._filled

    def coverage(self, mesh: Mesh) -> Bools:
        """Mark the pixels, art or not, that a mesh covers."""
        height, width = self.mask.shape
        return triangle_mask(mesh.corners, width, height)

    def fit(self, mesh: Mesh) -> MeshFit:
        """Measure how well a mesh fits."""
        covered = self.coverage(mesh)
        distances = self.distances_outside(mesh, covered)
        return MeshFit(
            uncovered=len(distances),
            undercut=float(distances.max(initial=0)),
            overshoot=float(self._distances[covered].max(initial=0)),
        )

    def distances_outside(self, mesh: Mesh, covered: Bools) -> Floats:
        """Measure from a mesh to each pixel of art that it leaves out. One whose centre is on the hull is covered."""
        rows, columns = np.nonzero(self.mask & ~covered)
        hull = shapely.polygons(mesh.vertices[: mesh.hull_size])
        distances = shapely.distance(hull, shapely.points(columns + 0.5, rows + 0.5))
        return np.asarray(distances[distances > 0])


def check_vertex_count(count: float, key: str) -> None:
    """Raise if the setting at `key` would make too many vertices."""
    if count > MAX_VERTICES:
        raise error(f"{key}: that makes about {count:,.0f} vertices; a mesh has at most {MAX_VERTICES:,}", "raise it")
