import re
from itertools import pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from halfword.compiler.geometry.boxes import centres
from halfword.compiler.rig.model import double_areas
from support.characters import block, faults_of, rig_of

OUTLINE = {"tolerance": 1, "margin": 2, "spacing": 8}
FIT = {"minCoverage": 1, "maxOvershoot": 5, "maxUndercut": 0}
AUTO = {"source": OUTLINE, "sourceBounds": FIT, "targets": {"artFit": FIT, "maxBoundaryDeviation": 2}, "motion": 5}
FINE = {"name": "r", "shape": "circle", "cx": 50, "cy": 40, "r": 6, "bone": "c1", "spacing": 6, "maxEdgeLength": 4}
STRAIGHT = [[50, 16], [50, 40], [50, 64], [50, 88]]
BENT = [[30, 20], [30, 70], [80, 70]]


def tube(line, radius=10):
    cel = block((5, 2, 100, 100))
    x, y = np.broadcast_arrays(*centres(cel.box))
    return cel.where(shapely.contains_xy(shapely.LineString(line).buffer(radius), x, y))


def document(line, stations, **entry):
    return {
        "bones": [{"chain": "c", "points": line[:-1], "tip": line[-1]}],
        "clips": {"bend": {"keys": {"c1": {"rotate": [[0, 0], [0.2, 20]]}}}},
        "meshes": {"a": {"segments": ["c"], "ribs": {"c": {"stations": stations}}, **entry}},
    }


def mesh_of(line, stations, radius=10, **entry):
    return rig_of({"a": tube(line, radius)}, document(line, stations, **entry))[1].pieces[0].mesh


def has_rib(mesh, point, across):
    """Tell whether edges run along a line through the point, from the hull to the hull."""
    offsets = (mesh.vertices - point) @ np.array([across, [-across[1], across[0]]]).T / np.hypot(*across)
    on_line = np.flatnonzero((np.abs(offsets[:, 1]) < 0.06) & (np.abs(offsets[:, 0]) < 22))
    row = on_line[offsets[on_line, 0].argsort()].tolist()
    edges = set(map(tuple, mesh.edges().tolist()))
    is_joined = all((min(a, b), max(a, b)) in edges for a, b in pairwise(row))
    return len(row) > 2 and is_joined and max(row[0], row[-1]) < mesh.hull_size


@pytest.mark.parametrize("entry", [{"contour": OUTLINE}, {"auto": AUTO}, {"auto": AUTO | {"regions": [FINE]}}])
def test_a_rib_is_at_each_origin_and_station_but_not_the_tip(entry):
    mesh = mesh_of(STRAIGHT, 1, **entry)
    assert all(has_rib(mesh, (50, y), (1, 0)) for y in (16, 28, 40, 52, 64, 76))
    assert not has_rib(mesh, (50, 88), (1, 0))


def test_a_rib_halves_a_joint():
    mesh = mesh_of(BENT, 1, contour=OUTLINE)
    assert has_rib(mesh, (30, 70), (1, -1))
    assert has_rib(mesh, (30, 45), (1, 0))
    assert has_rib(mesh, (55, 70), (0, 1))


def test_other_vertices_keep_half_a_spacing_away():
    mesh = mesh_of(STRAIGHT, 0, contour=OUTLINE)
    distances = np.abs(mesh.vertices[mesh.hull_size :, 1, None] - (16, 40, 64)).min(axis=1)
    assert distances.max() >= 4
    assert ((distances == 0) | (distances >= 4)).all()


@settings(max_examples=40)
@given(st.lists(st.integers(44, 56), min_size=4, max_size=4), st.integers(0, 2), st.integers(3, 8), st.integers(3, 16))
def test_a_ribbed_mesh_fills_its_hull_and_covers_its_art(xs, stations, radius, spacing):
    line = [[x, y] for x, (_, y) in zip(xs, STRAIGHT, strict=True)]
    mesh = mesh_of(line, stations, radius, contour=OUTLINE | {"spacing": spacing})
    hull = shapely.Polygon(mesh.vertices[: mesh.hull_size])
    areas = double_areas(mesh.corners)
    assert areas.min() > 0
    assert areas.sum() / 2 == pytest.approx(hull.area)
    assert len(areas) == 2 * len(mesh.vertices) - mesh.hull_size - 2
    assert hull.contains(shapely.LineString(line).buffer(radius - 1))


@pytest.mark.parametrize(
    ("line", "stations", "entry", "message"),
    [
        (BENT, 8, {"contour": OUTLINE}, "ribs.c: the rib of 'c0' at .* crosses|ribs.c: the rib of 'c1' at .* crosses"),
        ([[60, 20], *BENT[1:]], 0, {"contour": OUTLINE}, r"ribs.c: the rib of 'c0' at \[60, 20\] starts off the art"),
        ([[-60, -20], *BENT[1:]], 0, {"contour": OUTLINE}, "starts off the art"),
        (
            [[20, 30], *BENT[1:]],
            0,
            {"contour": OUTLINE | {"margin": 0, "tolerance": 0}},
            "starts on the mesh's outline",
        ),
        ([[30, 20], [30, 60], [30, 30]], 0, {"contour": OUTLINE}, "doubles back at 'c1'"),
        (BENT, 1, {"contour": OUTLINE | {"bridges": True}}, "ribs: a contour with bridges cannot"),
        (BENT, 1, {"grid": 8}, "ribs: a grid cannot"),
        (BENT, 1, {"contour": OUTLINE, "ribs": {"c0": {"stations": 1}}}, "there is no chain 'c0'"),
        ([[30, y] for y in range(20, 70, 5)], 64, {"contour": OUTLINE}, "585 ribs"),
    ],
)
def test_faulty_ribs_are_refused(line, stations, entry, message):
    (fault,) = faults_of(rig_of, {"a": tube(BENT)}, document(line, stations, **entry))
    assert re.search(message, fault)
