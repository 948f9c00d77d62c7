"""Show a compiled font."""

import math

from PIL import Image

from halfword.compiler.fonts.characters import describe as describe_character
from halfword.compiler.fonts.model import Font
from halfword.compiler.fonts.typeset import draw_text, wrap
from halfword.compiler.graphics.art import Colours, from_rgba
from halfword.targets.gba.products.graphics_views import describe_palette, draw_colours, draw_palette
from halfword.targets.product import Description

_PAPER = 0xC1EC  # a middling grey-green, on which both white glyphs and black outlines show
_MARGIN = 4  # pixels
_MIN_WIDTH = 240
_MAX_ENLARGED_WIDTH = 960


def describe(font: Font, is_palette: bool, style: str) -> Description | None:
    """List the colours, or else the glyphs and the kerning."""
    if is_palette:
        return describe_palette(_palette(font), 0, style)
    if style == "json":
        glyphs = {
            character: {"left": glyph.left, "top": glyph.top, "advance": glyph.advance, "pixels": glyph.pixels.tolist()}
            for character, glyph in font.glyphs.items()
        }
        kerning = [[*pair, amount] for pair, amount in font.kerning.items()]
        return {"line_height": font.line_height, "glyphs": glyphs, "kerning": kerning}
    rows = [f"{len(font.glyphs)} glyphs, {len(font.kerning)} kerning pairs, lines {font.line_height} pixels apart"]
    for character, glyph in font.glyphs.items():
        box = f"{glyph.width} by {glyph.height} at ({glyph.left}, {glyph.top})"
        rows.append(f"{describe_character(character)}: {box}, advance {glyph.advance}")
    rows += [f"{first!r} then {second!r}: {amount:+}" for (first, second), amount in font.kerning.items()]
    return "\n".join([*rows, ""]) if style == "text" else None


def preview(font: Font, is_palette: bool, scale: float | None) -> Image.Image:
    """Draw the colours, or else every glyph as it prints. Without a `scale`, a small font is enlarged."""
    if is_palette:
        return draw_palette(_palette(font), scale)
    ink = font.ink_rows()
    width = max(math.isqrt(sum(glyph.advance for glyph in font.glyphs.values()) * font.line_height), _MIN_WIDTH)
    lines = wrap(font, font.glyphs, width)
    size = width + 2 * _MARGIN, (len(lines) - 1) * font.line_height + len(ink) + 2 * _MARGIN
    palette = _palette(font)
    palette[0] = _PAPER
    colours = palette.take(draw_text(font, "\n".join(lines), size, (_MARGIN, _MARGIN - ink.start)))
    return draw_colours(colours, scale or max(_MAX_ENLARGED_WIDTH // size[0], 1))


def _palette(font: Font) -> Colours:
    return from_rgba(font.colours)
