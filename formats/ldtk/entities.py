"""LDtk's entities and their fields, as the compiler's objects."""

from typing import Any

import numpy as np
from msgspec import convert

from halfword.compiler.diagnostics import error
from halfword.compiler.maps import model
from halfword.compiler.maps.model import (
    Field,
    MapObject,
    MapShape,
    moved,
)
from halfword.formats.ldtk.documents import Entity, Pair
from halfword.formats.tiled.properties import colour_of

_PLAIN_TYPES: dict[str, type] = {"Int": int, "Float": float, "Bool": bool}


def read_entity(entity: Entity, cell: int, index: int) -> MapObject:
    """Convert an entity of a layer whose cells are `cell` pixels wide."""
    corner = np.subtract(entity.px, np.multiply(entity.pivot_, (entity.width, entity.height)))
    fields = []
    for item in entity.field_instances:
        kind = item.type_.removeprefix("Array<").removesuffix(">")
        try:
            values = item.value_ if isinstance(item.value_, list) else [item.value_]
            fields += [Field(item.identifier_, *_typed(kind, value, cell)) for value in values if value is not None]
        except (KeyError, TypeError, ValueError):
            raise error(
                f"entity {entity.identifier_}: its field {item.identifier_} is not a valid {item.type_}"
            ) from None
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
