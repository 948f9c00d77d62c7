from pathlib import Path
from typing import Any

import click

from halfword.tools.commands import shared
from halfword.tools.commands.compiling import compile_and_save, flag, map_options, meaning_options


@click.command("level")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE [SOURCE]")
@shared.out_option
@click.option("--name", help="The stem of the outputs' names.  [default: the first source's]")
@click.option(
    "--emit",
    multiple=True,
    callback=shared.words,
    metavar="LIST",
    help="Also poly.  [default: lnd,tree,grid,json,objects,meanings]",
)
@shared.legend_option
@click.option(
    "--query-box",
    callback=shared.pair,
    metavar="WxH",
    help="The largest box that the grid is laid out to answer fastest.  [default: 32x48]",
)
@click.option("--mask", metavar="opaque|dark", help="Take a picture's opaque, or dark, pixels as solid.")
@click.option("--tolerance", type=float, metavar="PIXELS", help="Between a mask's edge and its lines.  [default: 1.5]")
@map_options
@meaning_options
@flag("--art", "Also compile a map's visible layers to backgrounds, as NAME_art.")
@flag("--lossy", "Let that art lose colours and tiles to fit.")
@flag("--stream", "Load that art's tiles as the view moves, so that there can be any number.")
@flag("--animate", "Play a map's tile animations.")
@flag("--foreground", "Split off a map's layers that are in front of the actors.")
@click.option(
    "--silence",
    multiple=True,
    callback=shared.words,
    metavar="CHECK",
    help="gap, facing, crossing, overlap, point or density.",
)
@flag("--strict", "Fail on what the checks find.")
@shared.json_option
def command(sources: tuple[str, ...], out: Path, as_json: bool, **options: Any) -> None:
    """Compile a level's collision.

    Each SOURCE is one world: a collision picture, a mask, a map from Tiled or LDtk, a .lns file, or - for
    lines on standard input.
    """
    if art := {key: True for key in ("lossy", "stream", "animate", "foreground") if options.pop(key)}:
        options["art"] = art
    compile_and_save("level", [sources], options, out, as_json)
