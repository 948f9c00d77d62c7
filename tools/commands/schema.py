import click

from halfword.tools.project.schemas import NAMES, schema


@click.command("schema")
@click.argument("name", type=click.Choice(NAMES))
def command(name: str) -> None:
    """Print the JSON Schema of one of Halfword's documents."""
    click.echo(schema(name), nl=False)
