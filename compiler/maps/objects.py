"""A map's objects and entities, in the level's pixels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfword.compiler.maps.model import Field, Map, Matrix, apply, moved, nearest, rectangle

_SPAWN = re.compile(r"(player|hero)?[\W_]*(spawn|start)?[\W_]*(point)?")


class Placed(NamedTuple):
    name: str
    class_name: str
    layer: str
    box: tuple[int, int, int, int]  # left, top, width, height
    pivot: tuple[int, int]
    fields: list[Field]  # a point is whole pixels, and an object its place in the table, or -1


def place_objects(source: Map, to_level: Matrix) -> list[Placed]:
    things = [(layer, thing) for layer in source.layers for thing in layer.things if thing.key]
    number_of = {thing.key: number for number, (_, thing) in enumerate(things)}
    table = []
    for layer, thing in things:
        from_layer = to_level @ moved(*layer.offset)
        own = thing.figure.points if thing.figure else rectangle(*thing.tile.size if thing.tile else (0, 0))
        points = nearest(apply(from_layer @ thing.to_map, own).clip(-(1 << 30), 1 << 30))
        (left, top), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
        inherited = [
            f for f in (thing.tile.fields if thing.tile else ()) if all(f.name != mine.name for mine in thing.fields)
        ]
        fields = []
        for field in (*inherited, *thing.fields):
            if field.type == "point":
                field = field._replace(value=tuple(nearest(apply(from_layer, np.array(field.value))).tolist()))
            fields.append(
                field._replace(value=number_of.get(str(field.value), -1)) if field.type == "object" else field
            )
        if thing.is_path:
            fields += [Field("points", "point", (x, y)) for x, y in points.tolist()]
        x, y = nearest(apply(from_layer, np.array(thing.pivot)).clip(-(1 << 30), 1 << 30)).tolist()
        class_name = thing.class_name or (thing.tile.class_name if thing.tile else "")
        table.append(Placed(thing.name, class_name, layer.name, (left, top, width, height), (x, y), fields))
    return table


def spawn_rank(name: str, class_name: str) -> int:
    """2 for what is called player or hero, 1 for just spawn or start, else 0."""
    found = [match for word in (name, class_name) if (match := _SPAWN.fullmatch(word.lower()))]
    return max((2 if match[1] else bool(match[2]) for match in found), default=0)


def spawn_point(table: Sequence[Placed]) -> tuple[int, int] | None:
    """The middle of the feet of the first object with the best rank."""
    ranks = [spawn_rank(placed.name, placed.class_name) for placed in table]
    if not any(ranks):
        return None
    left, top, width, height = table[ranks.index(max(ranks))].box
    return left + width // 2, top + height
