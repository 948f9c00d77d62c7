"""Tiled's custom properties as fields."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from halfword.compiler.diagnostics import error
from halfword.compiler.maps.links import Link
from halfword.compiler.maps.model import Field, Rgba
from halfword.formats.tiled.documents import Named, Property, convert

_FIELD_TYPES = {"color": "colour", "int": "int", "float": "float", "bool": "bool", "object": "object"}
_MEMBER_TYPES = {"int": "int", "float": "float", "bool": "bool", "object": "int", "file": "file"}
_MAP_SUFFIXES = (".tmx", ".tmj")
_READERS: dict[str, Callable[[Any], Any]] = {
    "int": int,
    "float": float,
    "bool": lambda value: value in (True, "true", "1"),
    "text": str,
    "object": lambda value: str(int(value or 0)),
}


def fields_of(item: Named) -> list[Field]:
    """Return an item's own properties, in order of name."""
    if isinstance(item.properties, list):
        properties = item.properties
    else:  # JSON from before Tiled 1.2
        properties = [Property(name, "", value) for name, value in item.properties.items()]
    properties = sorted(properties, key=lambda entry: entry.name)
    return [field for entry in properties for field in flatten(entry.name, entry.type, entry.value)]


def overlaid(*sources: Sequence[Field]) -> list[Field]:
    """Return the fields of several sources in order of name. A later source replaces those of its names."""
    fields: list[Field] = []
    for source in sources:
        names = {field.name for field in source}
        fields = [*(field for field in fields if field.name not in names), *source]
    return sorted(fields, key=lambda field: field.name)


def colour_of(text: str) -> Rgba | None:
    """Parse `#rrggbb` or `#aarrggbb`. Empty text is no colour."""
    if not text:
        return None
    try:
        *alpha, red, green, blue = bytes.fromhex(text.removeprefix("#"))
    except ValueError:
        raise error(f"{text!r} is not a colour") from None
    return red, green, blue, alpha[0] if alpha else 255


def flatten(name: str, tiled_type: str, value: Any) -> Iterator[Field]:
    """Yield one property as fields: a list as several of its name, and a class's members with dotted names."""
    if isinstance(value, dict):
        for member in sorted(value):
            yield from flatten(f"{name}.{member}", "", value[member])
    elif isinstance(value, list):
        for item in sorted(map(_as_property, value), key=lambda item: item.name):
            yield from _member(name, item) if item.name else flatten(name, item.type, item.value)
    elif field := _plain(name, tiled_type, value):
        yield field


def _as_property(item: Any) -> Property:
    return convert({"name": ""} | item, Property) if isinstance(item, dict) else Property("", "", item)


def _member(name: str, member: Property) -> Iterator[Field]:
    """Yield a class's member as fields. JSON gives members no types, so those from XML go by their values too."""
    for field in flatten(f"{name}.{member.name}", _MEMBER_TYPES.get(member.type, ""), member.value):
        if isinstance(field.value, float) and field.value.is_integer():
            field = Field(field.name, "int", int(field.value))
        yield field


def _plain(name: str, tiled_type: str, value: Any) -> Field | None:
    if tiled_type in _FIELD_TYPES:
        field_type = _FIELD_TYPES[tiled_type]
    else:
        field_type = "text" if tiled_type or isinstance(value, str) else type(value).__name__
    if tiled_type == "file" and str(value).lower().endswith(_MAP_SUFFIXES):
        return Field(name, "text", str(value), Link(str(value)))
    if field_type == "colour":
        rgba = colour_of(str(value))
        return Field(name, field_type, "#" + bytes(rgba).hex()) if rgba else None
    try:
        return Field(name, field_type, _READERS[field_type](value)) if field_type in _READERS else None
    except (ValueError, TypeError, OverflowError):
        raise error(f"the property {name!r} is {value!r}, which is no {field_type}") from None
