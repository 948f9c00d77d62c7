"""Find the levels of an LDtk project."""

from halfword.compiler.diagnostics import blame, error
from halfword.formats import json_text
from halfword.formats.files import Files
from halfword.formats.ldtk.documents import Definitions, Level, Project
from halfword.formats.paths import resolve_relative


def level_names(path: str, read: Files) -> list[str]:
    """List a project's levels."""
    return list(_levels(read.parsed(path, _parse)))


def find_level(path: str, read: Files, name: str | None) -> tuple[Level, Definitions]:
    """Load one level. `name` may be left out of a project that has no other."""
    project = read.parsed(path, _parse)
    levels = _levels(project)
    if not name and len(levels) == 1:
        (name,) = levels
    if not name or name not in levels:
        problem = f"has no level {name!r}" if name else f"has {len(levels)} levels"
        raise error(problem, f"choose with level: {', '.join(levels)}")
    level = levels[name]
    if level.layer_instances is None and level.external_rel_path:
        with blame(level_path := resolve_relative(path, level.external_rel_path)):
            level = read.parsed(level_path, json_text.parse, Level, "an LDtk level")
    return level, project.defs


def _parse(data: bytes) -> Project:
    return json_text.parse(data, Project, "an LDtk project, of version 0.8 or later")


def _levels(project: Project) -> dict[str, Level]:
    levels = {level.identifier: level for level in project.levels}
    for world in project.worlds:
        prefix = f"{world.identifier}_" if len(project.worlds) > 1 else ""
        levels |= {prefix + level.identifier: level for level in world.levels}
    return levels
