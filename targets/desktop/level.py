"""A level as JSON."""

from halfword.compiler.models import LevelModel
from halfword.formats import json_text
from halfword.formats.level_json import describe_fields, describe_level
from halfword.formats.pieces_json import describe_meanings, describe_piece, describe_switched_line
from halfword.targets.desktop.products import LevelDocument
from halfword.targets.product import Built, Output


def build_level(level: LevelModel, name: str) -> Built:
    """Make the document with a level's lines, trees and objects."""
    document = describe_level(name, level.size, level.bank, level.trees, level.origin or (0, 0), level.objects)
    document.fields = describe_fields(level.fields)
    document.links = list(level.links)
    document.types = level.types
    if level.pieces:
        document.pieces = [describe_piece(piece) for piece in level.pieces.pieces]
        for world, lines in zip(document.worlds.values(), level.pieces.lines, strict=False):
            world.switched_lines = [describe_switched_line(line) for line in lines]
    if level.meanings and level.meanings.layers:
        document.meanings = describe_meanings(level.meanings)
    product = LevelDocument(file=f"{name}.json")
    return Built([Output(product.file, "desktop", json_text.write(document))], product)
