"""A mesh that follows the art's outline, with vertices on a grid inside it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from halfword.compiler.arrays import Floats, Ints, ragged_indices
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.contours import find_contours
from halfword.compiler.geometry.crossings import is_simple
from halfword.compiler.geometry.simplify import douglas_peucker
from halfword.compiler.rig.meshes import schema
from halfword.compiler.rig.meshes.bridges import join_with_bridges
from halfword.compiler.rig.meshes.regions import MeshRegion
from halfword.compiler.rig.meshes.ribs import (
    Station,
    check_no_crossing,
    near_ribs,
    rib_ends,
    ribbed_mesh,
    with_rib_ends,
)
from halfword.compiler.rig.meshes.silhouette import MAX_VERTICES, Silhouette, check_vertex_count
from halfword.compiler.rig.model import Mesh

_SUBPIXELS = 256  # vertices are snapped to this fraction of a pixel


def contour_mesh(
    silhouette: Silhouette, entry: schema.ContourEntry, regions: Sequence[MeshRegion], stations: Sequence[Station]
) -> Mesh:
    """Make one mesh that covers all the art, within its budget of vertices.

    Overshoot needs no check: the hull is within the tolerance of the grown art, whose holes are meant to be filled.
    """
    meshes, _ = island_meshes(silhouette, entry, regions, stations, ".contour")
    mesh = join_with_bridges(meshes, silhouette)
    uncovered = silhouette.fit(mesh).uncovered
    if uncovered:
        message = f".contour: the outline cuts off {uncovered:,} pixels of art"
        raise error(message, "make margin at least as large as tolerance, which must be under 4")
    if entry.budget is not None and len(mesh.vertices) > entry.budget:
        message = f".contour.budget: the mesh has {len(mesh.vertices):,} vertices, over {entry.budget:,}"
        raise error(message, "raise spacing, tolerance or the budget")
    return mesh


def island_meshes(
    silhouette: Silhouette,
    entry: schema.ContourEntry,
    regions: Sequence[MeshRegion],
    stations: Sequence[Station],
    key: str,
) -> tuple[list[Mesh], list[Floats]]:
    """Make a mesh for each island of the grown art, and list the ribs. Without `bridges`, there is only one island."""
    if 0 < entry.margin < 1:
        raise error(f"{key}.margin: {entry.margin} would grow nothing", "use 0, or 1 and up")
    areas = silhouette.island_areas
    if len(areas) > 1 and not entry.bridges:
        message = f"{key}: the art is {len(areas):,} islands; the second largest has {areas[1]:,} pixels"
        raise error(message, f"set stray = {areas[1]} to ignore them, or use grid or a contour with bridges = true")

    contours = find_contours(silhouette.grown(entry.margin))
    outer_rings = [ring for number, ring in enumerate(contours.rings()) if contours.shell[number] == number]
    rings = [_simplified(ring, entry.tolerance) for ring in outer_rings]
    if not is_simple(rings):
        raise error(f"{key}.tolerance: at {entry.tolerance:g}, the outline collapses or crosses itself", "lower it")

    ribs = _ribs(stations, rings[0].astype(float), entry.spacing, regions)
    meshes = []
    for ring in rings:
        outline = with_rib_ends(ring.astype(float), ribs, entry.spacing / 2, entry.tolerance, silhouette.mask)
        hull = _subdivided(outline, entry.max_edge, regions)
        check_vertex_count(len(hull), f"{key}.maxEdge")
        inner = _inner_vertices(shapely.polygons(hull), entry.spacing, regions, ribs, key)
        vertices = np.concatenate([hull, *(rib[1:-1] for rib in ribs), inner])
        meshes.append(ribbed_mesh(vertices, len(hull), ribs))
    return meshes, ribs


def snap_to_subpixels(points: Floats) -> Floats:
    """Round points to fractions of a pixel that floats hold exactly."""
    return np.round(points * _SUBPIXELS) / _SUBPIXELS


def _simplified(ring: Ints, tolerance: float) -> Ints:
    """Simplify a ring and make it counter-clockwise on screen. Its first corner stays, and the farthest from that."""
    closed = np.concatenate([ring[:1], ring[::-1]])
    farthest = np.square(closed - closed[0]).sum(axis=1).argmax()
    is_fixed = np.zeros(len(closed), bool)
    is_fixed[[0, farthest, -1]] = True
    return closed[douglas_peucker(closed, is_fixed, tolerance)][:-1]


def _ribs(stations: Sequence[Station], ring: Floats, spacing: float, regions: Sequence[MeshRegion]) -> list[Floats]:
    """Space each rib's vertices evenly, and as closely as any region that it crosses asks."""
    ribs = []
    for start, end in snap_to_subpixels(rib_ends(stations, ring)):
        line = shapely.linestrings([start, end])
        crossed = [region.entry for region in regions if region.polygon(region.entry.band).intersects(line)]
        step = min([spacing, *(min(entry.spacing, entry.max_edge_length or np.inf) for entry in crossed)])
        # Snapping must not make an edge longer than the step.
        divisions = max(int(np.ceil(line.length / (step - 2 / _SUBPIXELS))), 2)
        ribs.append(snap_to_subpixels(np.linspace(start, end, divisions + 1)))
    if sum(map(len, ribs)) > MAX_VERTICES:
        raise error(
            f".ribs: they have over {MAX_VERTICES:,} vertices, a mesh's limit", "lower stations, or raise spacing"
        )
    check_no_crossing(stations, ribs)
    return ribs


def _subdivided(ring: Floats, max_edge: float | None, regions: Sequence[MeshRegion]) -> Floats:
    """Split each side evenly until it is within `max_edge`, and the spacing of any region that it crosses."""
    ends = np.roll(ring, -1, axis=0)
    sides = shapely.linestrings(np.stack([ring, ends], axis=1))
    max_lengths = np.full(len(ring), max_edge or np.inf)
    for region in regions:
        crosses = shapely.intersects(region.polygon(region.entry.band), sides)
        max_lengths[crosses] = np.minimum(max_lengths[crosses], region.entry.spacing)
    vectors = ends - ring
    divisions = np.ceil(np.hypot(*vectors.T) / max_lengths).clip(1).astype(int)
    side, step = ragged_indices(divisions)
    return snap_to_subpixels(ring[side] + vectors[side] * (step / divisions[side])[:, None])


def _inner_vertices(
    hull: Any, spacing: float, regions: Sequence[MeshRegion], ribs: Sequence[Floats], key: str
) -> Floats:
    """Keep each candidate that is at least half its spacing from the hull, the ribs and every vertex kept before it."""
    kept = np.empty((0, 2))
    for candidates, candidate_spacing in list(_candidates(hull, spacing, regions, key)):
        min_distance = candidate_spacing / 2 - 1e-9
        points = snap_to_subpixels(candidates)
        points = points[shapely.contains_xy(hull, *points.T)]
        points = points[~shapely.dwithin(hull.exterior, shapely.points(points), min_distance)]
        points = points[~near_ribs(points, ribs, min_distance)]
        if len(kept) and len(points):
            distances, _ = KDTree(kept).query(points)
            points = points[distances > min_distance]
        is_kept = np.ones(len(points), bool)
        for earlier, later in sorted(KDTree(points).query_pairs(min_distance)):
            if is_kept[earlier]:
                is_kept[later] = False
        kept = np.concatenate([kept, points[is_kept]])
    return kept


def _candidates(hull: Any, spacing: float, regions: Sequence[MeshRegion], key: str) -> Iterator[tuple[Floats, float]]:
    """Yield groups of points with their spacing: each region's edge, band's edge and grid, then the mesh's grid."""
    for number, region in enumerate(regions):
        region_key = f"{key}.regions[{number}]"
        fine_spacing = region.entry.spacing
        with_band = region.polygon(region.entry.band)
        for edge in (region.polygon().exterior, with_band.exterior):
            check_vertex_count(edge.length / fine_spacing, f"{region_key}.spacing")
            fractions = np.linspace(0, 1, int(np.ceil(edge.length / fine_spacing)), endpoint=False)
            points = shapely.line_interpolate_point(edge, fractions, normalized=True)
            yield shapely.get_coordinates(points), fine_spacing
        yield _grid_points(with_band.intersection(hull), fine_spacing, region_key), fine_spacing
    yield _grid_points(hull, spacing, key), spacing


def _grid_points(shape: Any, spacing: float, key: str) -> Floats:
    """List the multiples of `spacing` that are inside a shape, row by row."""
    if shape.is_empty:
        return np.empty((0, 2))
    check_vertex_count(shape.area / spacing**2, f"{key}.spacing")
    left, top, right, bottom = np.ceil(np.divide(shape.bounds, spacing))
    columns, rows = np.meshgrid(np.arange(left, right), np.arange(top, bottom))
    points = np.stack([columns.ravel(), rows.ravel()], axis=1) * spacing
    return np.asarray(points[shapely.contains_xy(shape, *points.T)])
