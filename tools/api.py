"""Halfword's public Python API. docs/api.md describes it; everything else in the package is private.

A fault in the user's files raises HalfwordError. Nothing here prints. Each function imports what it
needs when it is called, so that the command line starts quickly.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from halfword.compiler.diagnostics import Diagnostic, HalfwordError, blame, error, try_each
from halfword.tools import VERSION, kinds

if TYPE_CHECKING:
    from PIL.Image import Image

    from halfword.compiler.lines.model import Lines
    from halfword.tools.kinds.character.propose import Proposal
    from halfword.tools.project.compile import Asset
    from halfword.tools.project.verify import Verdict

__all__ = [
    "VERSION",
    "Diagnostic",
    "HalfwordError",
    "build",
    "character",
    "init",
    "inspect",
    "level",
    "levels",
    "outline",
    "preview",
    "propose",
    "rom",
    "runtime",
    "sprite",
    "terrain",
    "tiles",
    "trace",
    "verify",
]

StrPath = str | os.PathLike[str]


def level(*sources: StrPath, **settings: Any) -> Asset:
    """Compile a level from one or two worlds. `settings` are the manifest's keys. `.write(folder)` saves it."""
    if settings.get("art"):
        raise error("a level's art is a second asset", "call `levels`, which returns both")
    return _compile("level", sources, settings)


def levels(*sources: StrPath, **settings: Any) -> list[Asset]:
    """The same, for settings that stand for several assets: each level of an LDtk project, and any `art`."""
    from halfword.tools.project.compile import compile_asset, expand, settings_for
    from halfword.tools.project.reader import Reader

    return try_each(
        lambda job: compile_asset(*job), expand("level", settings_for("level", sources, settings), Reader())
    )


def tiles(*pictures: StrPath, **settings: Any) -> Asset:
    """Compile pictures that share one tileset and palette. `settings` are the manifest's keys."""
    return _compile("tiles", pictures, settings)


def sprite(*sources: StrPath, **settings: Any) -> Asset:
    """Compile one sprite from the frames of all the sources. `settings` are the manifest's keys."""
    return _compile("sprite", sources, settings)


def outline(*sources: StrPath, **settings: Any) -> Asset:
    """Trace the frames of all the sources into one bank. `settings` are the manifest's keys."""
    return _compile("outline", sources, settings)


def character(file: StrPath, **settings: Any) -> Asset:
    """Check and compile a character file. `settings` are the manifest's keys."""
    return _compile("character", [file], settings)


def propose(layers: StrPath, file: StrPath, **options: Any) -> Proposal:
    """Draft a character `file` for some art. `options` are the command's. `.write()` saves it, with its overlay."""
    from halfword.tools.kinds.character.propose import Request, make_proposal

    given = {
        key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in options.items() if value
    }
    return make_proposal(os.fspath(layers), Path(file), Request(**given))


def terrain(heightmap: StrPath | None = None, **settings: Any) -> Asset:
    """Colour a heightmap, or one that is generated from a `seed`. `settings` are the manifest's keys."""
    return _compile("terrain", [] if heightmap is None else [heightmap], settings)


def trace(picture: StrPath, legend: Mapping[str, str] | None = None) -> Lines:
    """A collision picture's lines: an array of rows `x1 y1 x2 y2 flags friction`."""
    from halfword.tools.kinds.level.sources import read_picture
    from halfword.tools.project.reader import Reader

    return read_picture(os.fspath(picture), Reader(), dict(legend or {})).lines


def inspect(file: StrPath, style: str = "text", *, world: str | None = None) -> str:
    """Any output as `text` or `json`; a `.tree` also as `dot`, and a `.lnd` as `lns`."""
    from halfword.tools.kinds.contract import Options
    from halfword.tools.project.describe import describe

    with blame(file):
        return describe(Path(file), style, Options(world=world))


def preview(
    file: StrPath, *, world: str | None = None, art: StrPath | None = None, scale: float | None = None
) -> Image:
    """A picture of the asset that `file` belongs to, drawn from its compiled bytes."""
    from halfword.tools.kinds.contract import Options
    from halfword.tools.project.stored import asset_of

    if scale is not None and not 0 < scale <= 64:
        raise error(f"the scale is {scale}; it must be above 0 and at most 64")
    asset = asset_of(Path(file))
    options = Options(world, Path(art) if art else None, scale)
    image: Image = kinds.module(asset.record.kind, "preview").preview(asset, Path(file), options)
    return image


def verify(folder: StrPath, progress: Callable[[int, int], None] | None = None) -> Verdict:
    """Run every asset in and below `folder` on the emulator. `progress` gets assets done, and their total."""
    from halfword.tools.project.verify import verify_folder

    return verify_folder(Path(folder), progress)


def rom(
    folder: StrPath, *, start: tuple[int, int] | None = None, warn: Callable[[Diagnostic], None] | None = None
) -> bytes:
    """A playable ROM of the assets below `folder`. The actor begins at `start`; `warn` hears what was left out."""
    from halfword.targets.gba.demo import Demo
    from halfword.tools.project.stored import find_assets

    demo = Demo(start)
    for asset in find_assets(Path(folder)):
        if kinds.has(asset.record.kind, "demo"):
            kinds.module(asset.record.kind, "demo").add_to_demo(asset, demo)
    return demo.rom(warn or (lambda diagnostic: None))


def runtime(extras: Sequence[str] = ()) -> dict[str, bytes]:
    """`halfword.h` and the C sources that read the outputs, by file name. `extras` may add "make" and "cmake"."""
    from halfword.targets.gba.integration import FRAGMENTS
    from halfword.targets.gba.runtime import sources
    from halfword.targets.gba.symbols import marked

    if unknown := [extra for extra in extras if extra not in FRAGMENTS]:
        raise error(f"there is no fragment for {unknown[0]!r}", f"use {' or '.join(FRAGMENTS)}")
    return {path.name: marked(path).encode() for path in [*sources(), *map(FRAGMENTS.__getitem__, extras)]}


def init(folder: StrPath) -> None:
    """Write a small working game into `folder`."""
    from halfword.tools.project.starter import write_game

    write_game(Path(folder))


def build(
    project: StrPath = ".",
    *,
    jobs: int | None = None,
    out: StrPath | None = None,
    target: str | None = None,
    link: str | None = None,
    check: bool = False,
    report: StrPath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Any]:
    """Build a manifest, and return a summary. A bad manifest raises; assets' errors are in its "errors"."""
    from halfword.tools.project.snapshot import Project

    if report and not os.fspath(report).lower().endswith((".html", ".htm")):
        raise error("a report's name must end in .html", file=os.fspath(report))
    found = Project.find(os.fspath(project), out=None if out is None else os.fspath(out), target=target, link=link)
    summary = found.unchanged_summary()
    if summary is None:
        from halfword.tools.project.build import build

        summary = build(found, jobs, check, progress)
    if report:
        from halfword.tools.project.report import write_report

        write_report(Path(report), found, summary, jobs)
    return summary


def _compile(kind: str, sources: Sequence[StrPath], options: Mapping[str, Any]) -> Asset:
    from halfword.tools.project.compile import compile_asset, settings_for

    return compile_asset(kind, settings_for(kind, sources, options))
