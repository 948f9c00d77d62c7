"""The command line. Each command is the `command` of the module with its name, imported when it runs."""

import importlib
import io
import os
import sys
from typing import Any

import click

from halfword.compiler.diagnostics import HalfwordError
from halfword.tools import VERSION

COMMANDS = (
    "init",
    "build",
    "level",
    "rooms",
    "tiles",
    "sprite",
    "palette",
    "font",
    "outline",
    "character",
    "terrain",
    "butano",
    "recipe",
    "trace",
    "nancy",
    "grit",
    "inspect",
    "preview",
    "verify",
    "rom",
    "runtime",
    "schema",
)


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # A name may be in a script that the terminal's encoding lacks.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has had enough. Without this, Python complains again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except HalfwordError as caught:
            click.echo(caught, err=True)
        except (OSError, MemoryError) as caught:
            click.echo(f"error: {str(caught) or 'out of memory'}", err=True)
        ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION)
def cli() -> None:
    """Compile a 2D game's art for the Game Boy Advance and the desktop."""
