"""A font for `hw_print`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from halfword.formats.asset import FileName
from halfword.targets.gba.product import Declarations, GbaProduct
from halfword.targets.gba.symbols import Naming
from halfword.targets.stored import StoredAsset

if TYPE_CHECKING:
    from halfword.compiler.fonts.model import Font
    from halfword.targets.gba.demo import Demo


class CompiledFont(GbaProduct, frozen=True, kw_only=True, tag="font"):
    """`.font`, and a `.pal` of one bank. `stored.py` lists and changes the indices that it draws with."""

    glyphs: FileName
    palette: FileName
    line_height: int  # pixels
    glyph_count: int
    max_advance: int  # pixels
    fingerprint: str  # of the source's glyphs, metrics and kerning

    def files(self) -> list[str]:
        return [self.glyphs, self.palette]

    def initialiser_name(self, name: str, symbol: Naming) -> str:
        """Return the name of the macro that initialises its hw_font."""
        return f"{symbol(name).upper()}_FONT"

    def declare(self, name: str, symbol: Naming, butano: bool) -> Declarations:
        constants = {"LINE_HEIGHT": self.line_height, "GLYPHS": self.glyph_count, "MAX_ADVANCE": self.max_advance}
        lines = [f"#define {self.initialiser_name(name, symbol)} {{{symbol(self.glyphs)}, {symbol(self.palette)}}}"]
        return Declarations(constants, lines=lines)

    def read(self, asset: StoredAsset) -> Font:
        """Read the glyphs back, in the console's colours."""
        from halfword.targets.gba.products.font.stored import read_font

        return read_font(self, asset)

    def add_to_demo(self, asset: StoredAsset, demo: Demo) -> None:
        demo.leave_out(asset.record.name, "the demo shows no fonts")
