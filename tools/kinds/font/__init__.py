"""Fonts: glyph sheets, BDF, BMFont and TrueType."""

import fnmatch
import posixpath
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from halfword.compiler.diagnostics import error
from halfword.compiler.options import Gap, PictureSettings, Settings, Target
from halfword.tools.kinds.contract import Kind, Request, SourceAsset
from halfword.tools.project.reader import Reader

Pixels = Annotated[int, Meta(ge=1, le=255)]


class SheetSettings(Settings, frozen=True, kw_only=True):
    """How to read a glyph sheet."""

    cell: tuple[Pixels, Pixels] | None = None
    characters: str | tuple[str, ...] = ()  # in reading order; an entry may be a range, like "A..Z"
    margin: Gap = 0
    spacing: Gap = 0


class TrueTypeSettings(Settings, frozen=True, kw_only=True):
    """How to draw a TrueType or OpenType font."""

    size: Pixels | None = None  # of an em
    face: Gap = 0  # of a collection


class FontSettings(Settings, frozen=True, kw_only=True):
    """The keys that every font has."""

    text: str | tuple[str, ...] = ()  # files, whose characters are the ones to keep
    keep: str = ""  # more characters to keep
    width: Literal["fixed", "variable"] | None = None  # by default as the source has it
    gap: Annotated[int, Meta(ge=-64, le=64)] | None = None  # pixels added to each advance
    space: Annotated[int, Meta(ge=0, le=255)] | None = None  # the width of a space
    line_height: Pixels | None = None
    kerning: bool = True
    colour: str | None = None  # "#rrggbb"
    lossy: bool = False  # quantise to 15 colours for the console

    def text_paths(self) -> Sequence[str]:
        """List the entries of `text`."""
        return [self.text] if isinstance(self.text, str) else self.text


class FontKind(Kind, frozen=True):
    """The one source is a font's file or a picture."""

    TABLE: ClassVar[str] = "fonts"
    DEFAULT_TARGET: ClassVar[Target] = "gba"

    picture: PictureSettings
    sheet: SheetSettings
    truetype: TrueTypeSettings
    settings: FontSettings

    def plan(self, request: Request, read: Reader) -> Sequence[tuple[Request, Self]]:
        paths = tuple(path for entry in self.settings.text_paths() for path in _matches(entry, read))
        return [(request, replace(self, settings=replace(self.settings, text=paths)))]

    def read(self, request: Request, read: Reader) -> Iterator[SourceAsset]:
        from halfword.tools.kinds.font.front_end import read_font

        yield read_font(self, request, read)


def _matches(entry: str, read: Reader) -> list[str]:
    """Expand any wildcards in a file's name, which then makes the build watch its folder."""
    folder, name = posixpath.split(entry.replace("\\", "/"))
    if not set(name) & set("*?[") or read.exists(entry):
        return [entry]
    files = {posixpath.basename(path): path for path in read.files_at(folder or ".")}
    shown = [file for file in sorted(files) if fnmatch.fnmatchcase(file, name) and not file.startswith(".")]
    if not shown:
        raise error(f"text: nothing matches {entry!r}", "wildcards may be in a file's name, but not in its folder's")
    return [posixpath.normpath(files[file]) for file in shown]
