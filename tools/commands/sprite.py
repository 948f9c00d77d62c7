from typing import Any

import click

from halfword.tools.commands.compiling import batch_options, compile_batch, flag, frame_options, hardware_options


@click.command("sprite")
@batch_options
@frame_options
@click.option("--duration", type=int, metavar="MS", help="For frames that have none of their own.  [default: 100]")
@click.option("--bpp", type=int, metavar="4|8", help="[default: 4 if that loses nothing]")
@flag("--outline", "Also write the frames' outlines, as `halfword outline` does by default.")
@hardware_options
def command(**options: Any) -> None:
    """Compile animations to hardware sprites.

    A PICTURE may also be an animated GIF or PNG, a sheet's .json or .xml atlas, or an .aseprite file.
    """
    compile_batch("sprite", **options)
