"""LDtk's entities and their fields, as the compiler's objects."""

from typing import Any

import numpy as np
from msgspec import convert

from halfword.compiler.diagnostics import error
from halfword.compiler.maps import model
from halfword.compiler.maps.links import Link
from halfword.compiler.maps.model import (
    Field,
    MapObject,
    MapShape,
    moved,
)
from halfword.formats.ldtk.documents import Entity, FieldInstance, Level, Pair
from halfword.formats.tiled.properties import colour_of

_PLAIN_TYPES: dict[str, type] = {"Int": int, "Float": float, "Bool": bool}


def read_entity(entity: Entity, cell: int, index: int, level: Level) -> MapObject:
    """Convert an entity of a layer whose cells are `cell` pixels wide."""
    corner = np.subtract(entity.px, np.multiply(entity.pivot_, (entity.width, entity.height)))
    fields = _read_fields(entity.field_instances, f"entity {entity.identifier_}", cell, level)
    names = (one.value for one in fields if one.name.lower() == "name" and isinstance(one.value, str))
    return MapObject(
        to_map=moved(*corner),
        shape=MapShape(model.rectangle(entity.width, entity.height), closed=True),
        pivot=entity.px,
        key=entity.iid or str(index),
        name=next(names, ""),
        class_name=entity.identifier_,
        fields=fields,
        is_marker=True,
    )


def read_level_fields(level: Level) -> list[Field]:
    """Convert a level's own fields."""
    cell = level.layer_instances[0].grid_size_ if level.layer_instances else 1
    return _read_fields(level.field_instances, f"level {level.identifier}", cell, level)


def _read_fields(instances: list[FieldInstance], owner: str, cell: int, level: Level) -> list[Field]:
    fields = []
    for item in instances:
        kind = item.type_.removeprefix("Array<").removesuffix(">")
        values = item.value_ if isinstance(item.value_, list) else [item.value_]
        try:
            fields += [
                Field(item.identifier_, *_typed(kind, value, cell), _link(kind, value, level))
                for value in values
                if value is not None
            ]
        except (KeyError, TypeError, ValueError):
            raise error(f"{owner}: its field {item.identifier_} is not a valid {item.type_}") from None
    return fields


def _link(kind: str, value: Any, level: Level) -> Link | None:
    """Return where a reference leads, if that is another level."""
    if kind != "EntityRef" or value.get("levelIid", level.iid) == level.iid:
        return None
    return Link(str(value["levelIid"]), str(value["entityIid"]))


def _typed(kind: str, value: Any, cell: int) -> tuple[str, Any]:
    """Return the type and value of a Field for one of LDtk's. A point is the middle of its cell."""
    if kind == "Point":
        return "point", tuple((at + 0.5) * cell for at in convert((value["cx"], value["cy"]), Pair))
    if kind == "EntityRef":
        return "object", str(value["entityIid"])
    if kind == "Tile":
        return "text", "{x},{y},{w},{h}".format(**value)
    if kind == "Color":
        return "colour", "#" + bytes(colour_of(str(value)) or (0, 0, 0, 0)).hex()
    if kind in _PLAIN_TYPES:
        return kind.lower(), _PLAIN_TYPES[kind](value)
    return "text", str(value)
