from typing import Any

import click

from halfword.tools.commands import shared
from halfword.tools.commands.compiling import batch_options, compile_batch, flag, frame_options


@click.command("outline")
@batch_options
@frame_options
@click.option("--emit", multiple=True, callback=shared.words, metavar="poly,json,svg", help="[default: poly,json]")
@click.option("--method", metavar="tight|moore", help="[default: tight]")
@click.option("--tolerance", type=float, metavar="PIXELS", help="[default: 1]")
@click.option("--max-vertices", type=int, help="In a ring; 0 for no limit.  [default: 48]")
@click.option("--threshold", type=int, help="The least alpha that is opaque.  [default: 128]")
@click.option("--min-area", type=int, metavar="PIXELS", help="Leave out smaller pieces and holes.")
@flag("--largest", "Keep only the largest piece.")
@click.option("--holes/--no-holes", default=None, help="[default: holes]")
def command(**options: Any) -> None:
    """Trace opaque pixels into collision polygons.

    A PICTURE may be anything that `halfword sprite` reads.
    """
    compile_batch("outline", **options)
