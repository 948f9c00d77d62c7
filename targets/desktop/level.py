"""A level as JSON."""

from halfword.compiler.models import LevelModel
from halfword.formats import json_text
from halfword.formats.level_json import describe_fields, describe_level
from halfword.targets.desktop.products import LevelDocument
from halfword.targets.product import Built, Output


def build_level(level: LevelModel, name: str) -> Built:
    """Make the document with a level's lines, trees and objects."""
    document = describe_level(name, level.size, level.bank, level.trees, level.origin or (0, 0), level.objects)
    document.fields = describe_fields(level.fields)
    document.links = list(level.links)
    document.types = level.types
    product = LevelDocument(file=f"{name}.json")
    return Built([Output(product.file, "desktop", json_text.write(document))], product)
