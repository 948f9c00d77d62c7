"""Prove a font on the emulator, through its header: print and measure every glyph, and compare with the desktop."""

from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.fonts.characters import FOR_NUMBERS
from halfword.compiler.fonts.model import Font
from halfword.compiler.fonts.typeset import draw_text, line_width, wrap
from halfword.compiler.graphics.art import Colours, from_rgba
from halfword.targets.gba.products.font import CompiledFont
from halfword.targets.gba.products.font.build import font_fingerprint
from halfword.targets.gba.products.font.sprite_font import make_sprite_font
from halfword.targets.gba.verify.emulator import HEIGHT, WIDTH
from halfword.targets.gba.verify.headers import AssetHeaders, Initialiser, LinkedStruct
from halfword.targets.gba.verify.screenshots import compare
from halfword.targets.gba.verify.text import TextScript
from halfword.targets.product import Check
from halfword.targets.stored import StoredAsset

_MAX_PAIRS = 2000  # of kerning; more are sampled
_MAX_TIMED_LINES = 200
_SHIFTS = 8  # each page starts at another pixel of a cell
_NUMBER = -1234567890


def verify_font(product: CompiledFont, asset: StoredAsset) -> Iterator[Check]:
    """The fingerprint ties the files to the source, so text that is drawn from them is drawn as the source has it."""
    path = asset.path(product.glyphs)
    font = product.read(asset)
    with blame(path):
        if font_fingerprint(font) != product.fingerprint:
            raise error("has other glyphs, colours or metrics than the font that was compiled", REBUILD)
        linked = link_font(product, asset, font)
        pairs = ["".join(pair) for pair in font.kerning][:: len(font.kerning) // _MAX_PAIRS + 1]
        lines = wrap(font, [*font.glyphs, *pairs], WIDTH - 2 * _SHIFTS)
        _check_pages(linked, font, lines)
        yield Check(path, "glyphs and kerning pairs" if pairs else "glyphs", len(font.glyphs) + len(pairs))
        cycles = _check_widths(linked, font, lines[:_MAX_TIMED_LINES])
        yield Check.timed(path, "lines measured and printed", len(cycles), cycles)
        if font.glyphs.keys() >= set(FOR_NUMBERS):
            _check_number(linked, font)
            yield Check(path, "number printed and erased", 1)
    if stored := product.sprite_font:
        with asset.reading(stored.tiles) as data:
            if make_sprite_font(font, stored.tiles) != (stored, data):
                raise error("does not have the font's glyphs", REBUILD)
        yield Check(asset.path(stored.tiles), "has the font's glyphs, but is not run: only Butano draws it", 0)


def link_font(product: CompiledFont, asset: StoredAsset, font: Font) -> LinkedStruct:
    """Compile the hw_font that the asset's header initialises."""
    headers = AssetHeaders(asset)
    initialiser = Initialiser(product.initialiser_name(asset.record.name, headers.symbol), {})
    constants = {"LINE_HEIGHT": font.line_height, "GLYPHS": len(font.glyphs), "MAX_ADVANCE": font.max_advance()}
    (linked,) = headers.link("hw_font", [initialiser], constants)
    return linked


def expected_screen(font: Font, text: str, x: int, y: int) -> Colours:
    """Draw what the console should show."""
    palette = from_rgba(font.colours)
    palette[0] = 0
    return palette.take(draw_text(font, text, (WIDTH, HEIGHT), (x, y)))


def _check_pages(linked: LinkedStruct, font: Font, lines: list[str]) -> None:
    ink = font.ink_rows()
    page_lines = (HEIGHT - _SHIFTS - len(ink)) // font.line_height + 1
    pages = [
        ("\n".join(lines[first : first + page_lines]), _SHIFTS + 3 * number % _SHIFTS, number % _SHIFTS - ink.start)
        for number, first in enumerate(range(0, len(lines), page_lines))
    ]
    script = TextScript(linked)
    for text, x, y in pages:
        script.clear()
        script.print(x, y, text)
        script.present()
    for (text, x, y), screenshot in zip(pages, script.screenshots(from_rgba(font.colours)), strict=True):
        compare(screenshot, expected_screen(font, text, x, y), f"in the text that starts {text[:8]!r}, ")


def _check_widths(linked: LinkedStruct, font: Font, lines: list[str]) -> list[int]:
    """Return the cycles that printing each line took."""
    script = TextScript(linked)
    for line in lines:
        script.clear()
        script.measure(line)
        script.print(0, 0, line)
    answers = script.answers()
    for line, (width, _) in zip(lines, answers[2::3], strict=True):
        if width != max(line_width(font, line), 0):
            raise error(f"the console measures {line!r} as {width} pixels, not {line_width(font, line)}")
    return [cycles for _, cycles in answers[3::3]]


def _check_number(linked: LinkedStruct, font: Font) -> None:
    script = TextScript(linked)
    script.print_number(5, 3, _NUMBER)
    script.present()
    script.find_box(5, 3, str(_NUMBER))
    script.erase_found_box()
    script.present()
    printed, erased = script.screenshots(from_rgba(font.colours))
    compare(printed, expected_screen(font, str(_NUMBER), 5, 3), "in a number, ")
    compare(erased, expected_screen(font, "", 0, 0), "after a number is erased, ")
