"""Tiled's objects as figures, and its properties as fields."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.diagnostics import error
from halfword.compiler.maps.model import Field, Figure, Rgba, rectangle
from halfword.formats.tiled.documents import Named, Object, Property, convert

_CLOSES = 1  # pixels between a polyline's ends
_TYPES = {"color": "colour", "int": "int", "float": "float", "bool": "bool", "object": "object"}
_MEMBER_TYPES = {"int": "int", "float": "float", "bool": "bool", "object": "int"}


def figure_of(item: Object) -> Figure:
    """In the object's own coordinates, before its rotation."""
    if (path := item.polygon or item.polyline) is None:
        rounded = item.ellipse or item.capsule
        return Figure(
            _rounded(item) if rounded else rectangle(item.width, item.height)[: 4 if item.width or item.height else 1],
            True,
        )
    points = np.array([(point.x, point.y) for point in path] or [(0, 0)], float)
    closes = len(points) > 3 and math.dist(points[0], points[-1]) <= _CLOSES
    return Figure(points[:-1] if closes else points, closes or item.polygon is not None)


def fields_of(item: Named) -> list[Field]:
    given = item.properties
    listed = given if isinstance(given, list) else [Property(name, "", value) for name, value in given.items()]
    return [
        field
        for entry in sorted(listed, key=lambda p: p.name)
        for field in _fields(entry.name, entry.type, entry.value)
    ]


def colour_of(text: str) -> Rgba | None:
    """From `#rrggbb` or `#aarrggbb`."""
    try:
        *alpha, red, green, blue = bytes.fromhex(text.removeprefix("#")) if text else (0, 0, 0, 0)
    except ValueError:
        raise error(f"{text!r} is not a colour") from None
    return (red, green, blue, alpha[0] if alpha else 255) if text else None


def _fields(name: str, kind: str, value: Any) -> Iterator[Field]:
    if isinstance(value, dict):
        for member in sorted(value):
            yield from _fields(f"{name}.{member}", "", value[member])
    elif isinstance(value, list):
        members = [
            convert({"name": ""} | item, Property) if isinstance(item, dict) else Property("", "", item)
            for item in value
        ]
        for item in sorted(members, key=lambda member: member.name):
            # JSON gives a class's members no types, so both forms go by the plain value.
            plain = _MEMBER_TYPES.get(item.type, "") if item.name else item.type
            for field in _fields(f"{name}.{item.name}".rstrip("."), plain, item.value):
                if item.name and isinstance(field.value, float) and field.value.is_integer():
                    field = Field(field.name, "int", int(field.value))
                yield field
    elif kind := _TYPES.get(kind) or ("text" if kind or isinstance(value, str) else type(value).__name__):
        try:
            if kind == "colour":
                yield from (Field(name, kind, "#" + bytes(rgba).hex()) for rgba in [colour_of(str(value))] if rgba)
            elif kind in _READERS:
                yield Field(name, kind, _READERS[kind](value))
        except (ValueError, TypeError, OverflowError):
            raise error(f"the property {name!r} is {value!r}, which is no {kind}") from None


_READERS: dict[str, Any] = {
    "int": int,
    "float": float,
    "bool": lambda value: value in (True, "true", "1"),
    "text": str,
    "object": lambda value: str(int(value or 0)),
}


def _rounded(item: Object) -> Floats:
    """An ellipse or a capsule, with enough sides to be within half a pixel, and vertices at its four extremes."""
    size = np.abs([item.width, item.height])
    radii = np.full(2, size.min() / 2) if item.capsule else size / 2
    quarter = min(max(math.ceil(math.pi / 4 * math.sqrt(radii.max())), 2), 16)
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, quarter + 1)) * math.pi / 2
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[:, None] * (size / 2 - radii)
    points: Floats = (size / 2 + corners + np.dstack([np.cos(angles), np.sin(angles)]).round(12) * radii).reshape(-1, 2)
    return points
