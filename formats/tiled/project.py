"""A `.tiled-project`: the folders that belong to it, and the default properties of its classes."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from halfword.compiler.diagnostics import error
from halfword.compiler.maps.links import Link
from halfword.compiler.maps.model import Field
from halfword.formats import json_text
from halfword.formats.paths import resolve_relative
from halfword.formats.tiled.documents import Named
from halfword.formats.tiled.properties import fields_of, flatten, overlaid


class Member(Struct, rename="camel"):
    """A property of a class, with its default value."""

    name: str
    type: str = "string"
    value: Any = ""
    property_type: str = ""  # its class or enum


class PropertyType(Struct, rename="camel"):
    """A custom class or enum."""

    name: str
    type: str = "enum"
    members: list[Member] = field(default_factory=list)
    use_as: list[str] | None = None  # object, tile, layer and so on; before Tiled 1.9, anything


class TiledProject(Struct, rename="camel"):
    """The parts of a project file that Halfword reads."""

    folders: list[str] = field(default_factory=list)
    property_types: list[PropertyType] = field(default_factory=list)


def parse(data: bytes) -> TiledProject:
    """Read a `.tiled-project`, which is always JSON."""
    return json_text.parse(data, TiledProject, "a Tiled project")


class Classes:
    """A project's classes. A map holds only the properties that differ from their defaults."""

    def __init__(self, project: TiledProject, project_path: str, map_path: str) -> None:
        self._project_path = project_path
        self._map_path = map_path
        self._types = {entry.name: entry for entry in project.property_types if entry.type == "class"}
        self._defaults: dict[str, list[Field]] = {}
        for name in self._types:
            self._resolve(name, ())

    def defaults(self, class_name: str, use: str) -> Sequence[Field]:
        """Return the properties that a class gives to an "object", "tile", "tileset", "layer" or "map"."""
        entry = self._types.get(class_name)
        if entry is None or (entry.use_as is not None and use not in entry.use_as):
            return ()
        return self._defaults[class_name]

    def member_defaults(self, item: Named) -> list[Field]:
        """Return the defaults of those of an item's properties whose type is a class."""
        properties = item.properties if isinstance(item.properties, list) else []
        return [
            member
            for entry in properties
            for member in _nested_defaults(entry.name, entry.propertytype, self._defaults)
        ]

    def fields(self, item: Named, class_name: str, use: str, file: str) -> list[Field]:
        """Return the properties of an item in `file` over all their defaults."""
        return overlaid(self.member_defaults(item), self.defaults(class_name, use), self.own_fields(item, file))

    def own_fields(self, item: Named, file: str) -> list[Field]:
        """Return the properties that an item in `file` sets itself."""
        return self._linked_from(file, fields_of(item))

    def _linked_from(self, file: str, fields: Iterable[Field]) -> list[Field]:
        """Return fields with their links, which `file` gives from its own folder, as paths from the map's."""
        linked = []
        for entry in fields:
            if entry.link:
                path = os.path.relpath(resolve_relative(file, entry.link.room), os.path.dirname(self._map_path) or ".")
                entry = entry._replace(link=Link(path.replace(os.sep, "/")))
            linked.append(entry)
        return linked

    def _resolve(self, name: str, outer: tuple[str, ...]) -> None:
        if name in outer:
            raise error(f"the class {name!r} is a member of itself", "remove that member in Tiled's custom types")
        if name in self._defaults or name not in self._types:
            return
        fields: list[Field] = []
        for member in self._types[name].members:
            self._resolve(member.property_type, (*outer, name))
            nested = list(_nested_defaults(member.name, member.property_type, self._defaults))
            values = self._linked_from(self._project_path, flatten(member.name, member.type, member.value))
            fields += overlaid(nested, values)
        self._defaults[name] = fields


def _nested_defaults(name: str, class_name: str, defaults: Mapping[str, Sequence[Field]]) -> Iterator[Field]:
    """Yield the defaults of a property whose type is a class, each named `name.member`."""
    for member in defaults.get(class_name, ()):
        yield member._replace(name=f"{name}.{member.name}")
