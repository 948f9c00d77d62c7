"""Gather a map's collision shapes in the level's pixels, each with its surface."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bools, Floats, Ints
from halfword.compiler.diagnostics import error
from halfword.compiler.maps.model import (
    FLIP_X,
    NUMBER,
    Field,
    Figure,
    Grid,
    Layer,
    Map,
    Matrix,
    Thing,
    Tile,
    apply,
    in_cell,
    moved,
    nearest,
    rectangle,
    scaled,
)
from halfword.compiler.maps.rules import Rules, Surface, kind_by_class

MAX_SHAPES = 10_000  # after rows of like tiles are merged. Few of so many could vanish into a bank's 5,460 lines
_SNAP = 1  # the map's own pixels, from a tile's edge
_FAR = 1 << 24


class Solid(NamedTuple):
    points: Ints  # (n, 2). An open one is solid on its right
    closed: bool
    surface: Surface


def gather(source: Map, rules: Rules, scale: float) -> tuple[list[Solid], list[str]]:
    """The shapes, and what was decided for each layer, in words."""
    solids: list[Solid] = []
    decisions = []
    rules.check_values(source)
    for layer, (kind, why) in zip(source.layers, rules.layer_kinds(source), strict=True):
        before, to_level = len(solids), scaled(scale, scale) @ moved(*layer.offset)
        if layer.is_decoration:
            continue
        if layer.grid and layer.by_value and kind:
            solids += _from_values(layer.grid, kind, rules, to_level, MAX_SHAPES - before)
            decisions += [
                f"{layer.name}: value {n} ({tile.class_name or 'no name'}) is {rules.value(n, tile, kind)[2]}"
                for n, tile in layer.grid.tiles.items()
            ]
            continue
        kind = None if kind == "none" else kind
        if layer.grid:
            shapes = {n: list(_of_tile(tile, None, kind, layer, rules)) for n, tile in layer.grid.tiles.items()}
            solids += _from_grid(layer.grid, shapes, to_level, MAX_SHAPES - before)
        for thing in layer.things:
            if thing.tile and thing.tile.size == (0, 0):
                continue  # an image layer
            if thing.key or kind not in (None, "shaped"):
                solids += (_placed(f, to_level @ thing.to_map, s) for f, s in _of_thing(thing, kind, layer, rules))
        _check_count(len(solids))
        found = ", ".join(Counter(solid.surface.kind for solid in solids[before:]))
        if found and not kind:
            why = "picked by select, or by its own properties"
        elif kind and not found:
            why += ", but it has none" if kind == "shaped" else ", but nothing in it gives lines"
        decisions.append(f"{layer.name}: {found or 'no collision'} ({why})")
    return solids, decisions


def _from_values(grid: Grid, default: str, rules: Rules, to_level: Matrix, room: int) -> list[Solid]:
    meanings = {n: rules.value(n, tile, default) for n, tile in grid.tiles.items()}
    shapes = {n: [(figure, own)] for n, (kind, figure, _) in meanings.items() if (own := rules.surface(kind, [], ""))}
    # A slope that names no direction rises towards the ground that is beside it, or else towards the next step.
    slopes = np.isin(grid.cells, [n for n, (_, _, said) in meanings.items() if "slope" in said])
    ground = np.isin(grid.cells, [n for n, (kind, _, _) in meanings.items() if kind in ("solid", "ice")])
    around = np.pad(ground * np.where(slopes, 1, 4), 1)[1:-1] + 2 * np.pad(ground, 1)[:-2]
    cells = grid.cells | FLIP_X * (slopes & (around[:, :-2] > around[:, 2:]))
    return _from_grid(grid._replace(cells=cells), shapes, to_level, room)


def _of_thing(thing: Thing, kind: str | None, layer: Layer, rules: Rules) -> Iterator[tuple[Figure, Surface]]:
    if thing.tile:
        yield from _of_tile(thing.tile, thing, kind, layer, rules)
    elif thing.figure and len(thing.figure.points) > 1:
        selected = rules.selects(thing.name, thing.class_name, thing.fields)
        kind = kind_by_class(None if kind == "shaped" else kind, thing.name, thing.class_name)
        if kind is None or (thing.is_marker and not selected):
            kind = "solid" if selected else None
        fields = [*_passed_down(layer, rules), *thing.fields]
        if surface := rules.surface(kind, fields, f"layer {layer.name!r}, object {thing.name or thing.key}"):
            yield thing.figure, surface


def _of_tile(
    tile: Tile, thing: Thing | None, kind: str | None, layer: Layer, rules: Rules
) -> Iterator[tuple[Figure, Surface]]:
    own, class_name = [*tile.fields, *(thing.fields if thing else ())], (thing and thing.class_name) or tile.class_name
    if kind == "shaped":
        kind = "solid" if tile.figures else None
    kind = kind_by_class(kind, thing.name if thing else "", class_name)
    if kind is None and rules.selects(thing.name if thing else "", class_name, own):
        kind = "solid"
    fields = _passed_down(layer, rules)
    for figure in tile.figures or [Figure(rectangle(*tile.size), True)]:
        if surface := rules.surface(kind, [*fields, *own, *figure.fields], f"layer {layer.name!r}, a tile"):
            points = np.where(np.abs(figure.points) <= _SNAP, 0, figure.points)
            yield figure._replace(points=np.where(np.abs(points - tile.size) <= _SNAP, tile.size, points)), surface


def _passed_down(layer: Layer, rules: Rules) -> list[Field]:
    """A layer's properties but for its kind, which is already decided."""
    return [field for field in layer.fields if rules.ours(field.name) != "hw_kind"]


def _placed(figure: Figure, matrix: Matrix, surface: Surface) -> Solid:
    points = apply(matrix, figure.points)
    # A mirror would put an open line's solid side on its left.
    return Solid(_pixels(points if np.linalg.det(matrix) > 0 else points[::-1]), figure.closed, surface)


def _from_grid(
    grid: Grid, shapes: Mapping[int, Sequence[tuple[Figure, Surface]]], to_level: Matrix, room: int
) -> list[Solid]:
    """Equal shapes are placed together, and a box that fills its cell one way is merged with its neighbours."""
    entries = np.unique(grid.cells) if any(shapes.values()) else np.empty(0, int)
    alike: dict[tuple[bytes, bool, Surface], list[int]] = {}
    for entry in entries.tolist():
        for figure, surface in shapes.get(entry & NUMBER, ()):
            matrix = in_cell(grid.tiles[entry & NUMBER], entry, grid.cell_size)
            points = apply(matrix, figure.points)[:: 1 if np.linalg.det(matrix) > 0 else -1]
            low, high = points.min(axis=0), points.max(axis=0)
            if (
                figure.closed
                and abs(np.sum(points[:, 0] * np.roll(points[:, 1], 1) - points[:, 1] * np.roll(points[:, 0], 1)))
                == 2 * (high - low).prod()
            ):
                points = np.array([low, high])  # a box, however it was drawn
            alike.setdefault((points.tobytes(), figure.closed, surface), []).append(entry)

    solids: list[Solid] = []
    number = entries.searchsorted(grid.cells) if alike else grid.cells
    for (packed, closed, surface), members in alike.items():
        points, where = np.frombuffer(packed).reshape(-1, 2), np.isin(entries, members)[number]
        is_box = closed and len(points) == 2
        across, down = (points[1] - points[0] >= grid.cell_size) if is_box else (False, False)
        first, last = _blocks(where, across and surface.kind != "ladder", down)
        _check_count(MAX_SHAPES - room + len(solids) + len(first))
        first, last = ((cells + grid.first) * grid.cell_size for cells in (first, last))
        placed = first[:, None] + points
        if is_box:
            placed = np.hstack([first + points[0], last + points[1]])[:, [(0, 1), (2, 1), (2, 3), (0, 3)]]
        solids += (Solid(corners, closed, surface) for corners in _pixels(apply(to_level, placed)))
    return solids


def _blocks(where: Bools, across: bool, down: bool) -> tuple[Ints, Ints]:
    """The first and last (column, row) of rectangles that cover `where`, merged in the directions allowed."""
    begins, ends = where.copy(), where.copy()
    if across:
        begins[:, 1:] &= ~where[:, :-1]
        ends[:, :-1] &= ~where[:, 1:]
    (row, left), right = np.nonzero(begins), np.nonzero(ends)[1]
    order = np.lexsort((row, right, left))
    row, left, right = row[order], left[order], right[order]
    top = np.ones(len(row), bool)
    top[1:] = ~(down & (np.diff(row) == 1) & (np.diff(left) == 0) & (np.diff(right) == 0))
    bottom = np.roll(top, -1)
    return np.stack([left[top], row[top]], axis=1), np.stack([right[bottom], row[bottom]], axis=1)


def _pixels(points: Floats) -> Ints:
    if not np.abs(points).max(initial=0) < _FAR:
        raise error(f"a shape lies more than {_FAR:,} pixels from the origin", "remove it, or set a smaller scale")
    return nearest(points)


def _check_count(count: int) -> None:
    if count > MAX_SHAPES:
        raise error(
            f"its collision is more than {MAX_SHAPES:,} separate shapes, too many for a bank's 5,460 lines",
            "split the map, or check which layers collide",
        )
