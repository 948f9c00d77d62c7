from pathlib import Path
from typing import Any

import click

from halfword.tools import api
from halfword.tools.commands import shared
from halfword.tools.commands.build import show_summary
from halfword.tools.commands.compiling import flag, meaning_options, scale_option


@click.command("rooms")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@shared.out_option
@click.option("--name", help="The stem of the outputs' names.  [default: the source's, or the folder of several]")
@click.option("--target", metavar="gba|desktop|both", help="[default: both]")
@click.option("--link", metavar="binary|asm|c|butano", help="Also write sources, in DIR/src.  [default: binary]")
@scale_option
@meaning_options
@flag("--lossy", "Let the art lose colours and tiles to fit.")
@flag("--no-art", "Compile only collision and objects.")
@click.option(
    "--door",
    "doors",
    multiple=True,
    callback=shared.words,
    metavar="[CLASS.]FIELD",
    help="A text field that names a room, and so is a link.",
)
@click.option("--start", metavar="ROOM", help="Where the game begins.  [default: the first room that has the player]")
@click.option(
    "--entrance",
    "entrances",
    multiple=True,
    callback=shared.words,
    metavar="ROOM",
    help="Another room that the game enters by its own code.",
)
@click.option("--leave-out", multiple=True, callback=shared.words, metavar="ROOM", help="A room not to compile.")
@click.option(
    "--silence",
    multiple=True,
    callback=shared.words,
    metavar="CHECK",
    help="unreachable, gap, facing, crossing, overlap, point or density.",
)
@flag("--strict", "Fail on what the checks find.")
@shared.jobs_option
@click.option("-q", "--quiet", is_flag=True, help="Print only errors, and new warnings.")
@shared.json_option
def command(sources: tuple[str, ...], out: Path, no_art: bool, quiet: bool, as_json: bool, **options: Any) -> None:
    """Compile a whole game's map: each room, and a table of them all.

    Each SOURCE is an LDtk project, a Tiled .world, or a map. Only the rooms that have changed are compiled again.
    """
    with shared.progress_bar("building") as progress:
        summary = api.rooms(*sources, out=out, progress=progress, art=False if no_art else None, **options)
    show_summary(summary, check=False, quiet=quiet, as_json=as_json, is_rooms=True)
