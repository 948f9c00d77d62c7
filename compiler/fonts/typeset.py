"""Lay text out and draw it, as the runtime does."""

from collections.abc import Iterable, Iterator

import numpy as np

from halfword.compiler.arrays import Numbers
from halfword.compiler.fonts.model import Font, Glyph


def line_width(font: Font, line: str) -> int:
    """Return how far a line moves the pen."""
    placed = list(_place(font, line))
    return placed[-1][0] + placed[-1][1].advance if placed else 0


def draw_text(font: Font, text: str, size: tuple[int, int], corner: tuple[int, int]) -> Numbers:
    """Draw text as colour indices on a picture of `size`, with the top left of its first line at `corner`."""
    width, height = size
    picture = np.zeros((height, width), np.min_scalar_type(len(font.colours) - 1))
    for number, line in enumerate(text.split("\n")):
        for x, glyph in _place(font, line):
            left = corner[0] + x + glyph.left
            top = corner[1] + number * font.line_height + glyph.top
            pixels = glyph.pixels[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
            below = picture[max(top, 0) :, max(left, 0) :][: pixels.shape[0], : pixels.shape[1]]
            np.copyto(below, pixels, where=pixels > 0, casting="unsafe")
    return picture


def wrap(font: Font, pieces: Iterable[str], width: int) -> list[str]:
    """Join pieces of text into lines of at most `width` pixels, kerning aside. A wider piece has a line to itself."""
    lines = [""]
    x = 0
    for piece in pieces:
        glyphs = [font.glyphs[character] for character in piece]
        extent = sum(max(glyph.advance, glyph.left + glyph.width) for glyph in glyphs)
        if x and x + extent > width:
            lines.append("")
            x = 0
        lines[-1] += piece
        x += extent
    return lines


def _place(font: Font, line: str) -> Iterator[tuple[int, Glyph]]:
    """Yield each glyph with the pen's x. The font must have all the characters."""
    x = 0
    previous = ""
    for character in line:
        x += font.kerning.get((previous, character), 0)
        yield x, font.glyphs[character]
        x += font.glyphs[character].advance
        previous = character
