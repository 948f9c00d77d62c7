from pathlib import Path
from typing import Any

import click

from halfword.tools.commands import shared
from halfword.tools.commands.compiling import compile_and_save


@click.command("level")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE [SOURCE]")
@shared.out_option
@click.option("--name", help="The stem of the outputs' names.  [default: the first source's]")
@click.option("--emit", multiple=True, callback=shared.words, metavar="LIST", help="[default: lnd,tree,grid,json]")
@shared.legend_option
@click.option(
    "--query-box",
    callback=shared.pair,
    metavar="WxH",
    help="The largest box that the grid is laid out to answer fastest.  [default: 32x48]",
)
@shared.json_option
def command(sources: tuple[str, ...], out: Path, as_json: bool, **options: Any) -> None:
    """Compile a level's collision.

    Each SOURCE is one world: a collision picture, a .lns file, or - for lines on standard input.
    """
    compile_and_save("level", [sources], options, out, as_json)
