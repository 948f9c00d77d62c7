import click

from halfword.tools.project.schemas import TYPES, schema


@click.command("schema")
@click.argument("name", type=click.Choice(list(TYPES)))
def command(name: str) -> None:
    """Print the JSON Schema of one of Halfword's documents."""
    click.echo(schema(name), nl=False)
