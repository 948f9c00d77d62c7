from pathlib import Path
from typing import Any

import click

from halfword.tools.commands import shared
from halfword.tools.commands.compiling import compile_and_save, flag


@click.command("font")
@click.argument("source")
@shared.out_option
@click.option("--name", help="[default: the source's]")
@click.option("--text", multiple=True, metavar="FILE", help="Keep only the characters of this file; may be repeated.")
@click.option("--keep", metavar="CHARACTERS", help="Keep only these, besides those of --text.")
@click.option("--size", type=int, metavar="PIXELS", help="Of a TrueType font's em.")
@click.option("--face", type=int, metavar="N", help="Of a .ttc collection.  [default: 0]")
@click.option("--cell", callback=shared.pair, metavar="WxH", help="Of a sheet.")
@click.option("--characters", multiple=True, metavar="TEXT|A..Z", help="A sheet's, in order; may be repeated.")
@click.option("--margin", type=int, help="Pixels around a sheet's cells.")
@click.option("--spacing", type=int, help="Pixels between its cells.")
@click.option("--transparent", metavar="#RRGGBB|INDEX,...", help="The transparent colour or palette indices.")
@click.option("--layer", "layers", multiple=True, metavar="NAME", help="Of an .aseprite sheet; may be repeated.")
@click.option("--crop", callback=shared.box, metavar="X,Y,W,H", help="Use only this part of a sheet.")
@click.option("--width", metavar="fixed|variable", help="[default: as the source has it]")
@click.option("--gap", type=int, metavar="PIXELS", help="Added to each glyph's width.  [default: 0, or 1 if variable]")
@click.option("--space", type=int, metavar="PIXELS", help="The width of a space.")
@click.option("--line-height", type=int, metavar="PIXELS", help="[default: the source's]")
@click.option("--kerning/--no-kerning", default=None, help="[default: kerning]")
@click.option("--colour", metavar="#RRGGBB", help="Of a font that has only one.  [default: its own, or white]")
@flag("--lossy", "Quantise to 15 colours, if it has more.")
@click.option("--target", metavar="gba|desktop|both", help="desktop is a PNG atlas and JSON.  [default: gba]")
@shared.json_option
def command(source: str, out: Path, as_json: bool, **given: Any) -> None:
    """Compile a font.

    SOURCE is a glyph sheet, or a BDF, BMFont, TrueType or OpenType file.
    """
    compile_and_save("font", [[source]], given, out, as_json)
