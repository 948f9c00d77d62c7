from pathlib import Path

import click

from halfword.tools import api
from halfword.tools.commands import shared


@click.command("init")
@click.argument("folder", type=shared.PATH, metavar="DIR")
def command(folder: Path) -> None:
    """Write a small working game to start from."""
    api.init(folder)
    click.echo(f"Wrote a game in {folder}. Run make there, then open build/game.gba in an emulator.")
