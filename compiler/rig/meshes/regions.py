"""Local regions: areas of a mesh with finer triangles, which one bone takes over."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from halfword.compiler.arrays import Floats
from halfword.compiler.diagnostics import error
from halfword.compiler.rig.meshes import schema

_QUARTER_CIRCLE_SIDES = 32


class MeshRegion(NamedTuple):
    """Everything within `radius` of a shape, in the mesh's pixels. Its bone's weight fades over a band around it."""

    entry: schema.RegionEntry
    shape: Any  # shapely's: a polygon, or a circle's centre
    radius: float

    def polygon(self, margin: float = 0) -> Any:
        """Make a shapely polygon of the region, grown by `margin`."""
        return self.shape.buffer(self.radius + margin, quad_segs=_QUARTER_CIRCLE_SIDES)

    def weights(self, points: Floats) -> Floats:
        """Find the weight of the region's bone at each point: 1 inside, falling to 0 across the band."""
        distances = (shapely.distance(self.shape, shapely.points(points)) - self.radius).clip(0)
        weights: Floats = (1 - distances / max(self.entry.band, 1e-6)).clip(0, 1)
        if self.entry.ease:
            return np.where(weights < 0.5, 4 * weights**2 * (1 - weights), weights)
        return weights


def make_regions(entries: Sequence[schema.RegionEntry], position: tuple[int, int], key: str) -> list[MeshRegion]:
    """Check a mesh's regions, and move them from rig space into the pixels of a picture at `position`."""
    left, top = position
    regions = []
    for number, entry in enumerate(entries):
        if entry.shape == "circle" and entry.cx is not None and entry.cy is not None and entry.r and not entry.points:
            regions.append(MeshRegion(entry, shapely.Point(entry.cx - left, entry.cy - top), entry.r))
        elif entry.shape == "polygon" and len(entry.points) > 2 and shapely.Polygon(entry.points).is_valid:
            regions.append(MeshRegion(entry, shapely.Polygon(np.subtract(entry.points, position)), 0))
        else:
            help = "a circle has cx, cy and r; a polygon has three or more points, and does not cross itself"
            raise error(f"{key}.regions[{number}]: is not a {entry.shape}", help)
    return regions
