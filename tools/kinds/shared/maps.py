"""Read maps from Tiled and LDtk, which are sources of both levels and backgrounds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from halfword.compiler.diagnostics import blame
from halfword.compiler.options import MapSettings
from halfword.tools.kinds.contract import Request
from halfword.tools.project.reader import Reader

if TYPE_CHECKING:
    from halfword.compiler.maps.model import Map


def is_map(path: str) -> bool:
    """Tell a map by its suffix."""
    return path.lower().endswith((".tmx", ".tmj", ".json", ".ldtk"))


def read_map(path: str, read: Reader, level: str | None, project: str | None = None) -> Map:
    """Read a Tiled map, with the classes of its `project`, or one `level` of an LDtk project."""
    with blame(path):
        if _is_ldtk(path):
            from halfword.formats.ldtk.reader import read_level

            return read_level(path, read, level)
        from halfword.formats.tiled.reader import read_map

        return read_map(path, read, project)


def each_level(request: Request, settings: MapSettings, read: Reader) -> list[tuple[Request, MapSettings]]:
    """Make a job of each level of an LDtk project, unless the settings choose one or it has only one."""
    if settings.level or not (request.sources and _is_ldtk(request.sources[0])):
        return [(request, settings)]
    from halfword.formats.ldtk.project import level_names

    levels = level_names(request.sources[0], read)
    if len(levels) < 2:
        return [(request, settings)]
    return [(replace(request, name=f"{request.name}_{level}"), replace(settings, level=level)) for level in levels]


def level_label(settings: MapSettings) -> str:
    """Name an LDtk level in a message, since a project is one file."""
    return f"level {settings.level}" if settings.level else ""


def _is_ldtk(path: str) -> bool:
    return path.lower().endswith(".ldtk")
