"""One world's lines, from whichever sort of file it was given as."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from halfword.compiler.diagnostics import Diagnostic, blame, error
from halfword.compiler.lines.model import WORLDS, Lines
from halfword.formats import lns
from halfword.tools.kinds.shared.sources import source_name
from halfword.tools.project.reader import Reader, label

_TEXT_SUFFIXES = ("", ".lns", ".txt", ".csv", ".tsv")


class World(NamedTuple):
    lines: Lines
    size: tuple[int, int]  # pixels
    art: str = ""  # the picture's file name and length, by which `preview` finds it again
    warnings: Sequence[Diagnostic] = ()


def check_world_count(sources: list[str]) -> None:
    if not sources:
        raise error("a level needs a source: a collision picture or a .lns file")
    if len(sources) > len(WORLDS):
        raise error(
            f"would be a third world; a level has one or two ({len(sources)} sources were given)",
            "compile each level by itself",
            label(sources[len(WORLDS)]),
        )
    if sources.count("-") > 1:
        raise error("can be only one of the sources", file=label("-"))


def read_world(path: str, read: Reader, legend: dict[str, str]) -> World:
    if os.path.splitext(path)[1].lower() in _TEXT_SUFFIXES:
        return read_lines(path, read)
    return read_picture(path, read, legend)


def read_lines(path: str, read: Reader) -> World:
    with blame(label(path)):
        lines = lns.parse(read(path, lns.MAX_BYTES))
    width, height = (lines[:, :4].reshape(-1, 2).max(axis=0, initial=0) + 1).tolist()
    return World(lines, (width, height))


def read_picture(path: str, read: Reader, legend: dict[str, str]) -> World:
    from halfword.compiler.lines.trace import trace
    from halfword.formats import collision_picture

    colours = collision_picture.parse_legend(legend)
    source = read.source(path)
    with blame(label(path)):
        indices, warnings = collision_picture.read(source, colours)
        return World(trace(indices), (indices.shape[1], indices.shape[0]), source_name(path, read), warnings)


def warnings_of(path: str, world: World) -> list[Diagnostic]:
    empty = [] if len(world.lines) else [Diagnostic("has no lines, so its world is empty")]
    return [warning._replace(file=label(path)) for warning in (*world.warnings, *empty)]
