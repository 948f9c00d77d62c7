"""The console's back end: the products that each model becomes."""

from collections.abc import Iterator
from typing import assert_never

from halfword.compiler import models
from halfword.targets.back_end import BuildContext
from halfword.targets.product import Built


def build(model: models.Model, context: BuildContext) -> Iterator[Built]:
    """Make a model's products for the console."""
    match model:
        case models.LevelModel():
            yield from _level(model, context)
        case models.BackgroundModel():
            from halfword.targets.gba.products.background.build import build_background

            yield build_background(model, context)
        case models.SpriteModel():
            from halfword.targets.gba.products.sprite.build import build_sprite

            yield build_sprite(model, context)
        case models.FontModel():
            from halfword.targets.gba.products.font.build import build_font

            yield build_font(model, context)
        case models.ButanoModel():
            from halfword.targets.gba.products.butano_item.build import build_item

            yield build_item(model, context.name)
        case models.GritModel():
            from halfword.targets.gba.products.grit_arrays.build import build_grit_arrays

            yield from build_grit_arrays(model, context.name)
        case models.OutlinesModel():
            from halfword.targets.gba.products.polygon_bank.build import build_outlines

            if "poly" in model.options.emit:
                yield build_outlines(model, context.name)
        case models.CharacterModel():
            from halfword.targets.gba.products.sprite.build_rig import build_rig

            if "rig" in model.emit:
                yield from build_rig(model, context)
        case models.LandModel():
            from halfword.targets.gba.products.land_map.build import build_land_map

            yield build_land_map(model, context.name)
        case models.PaletteModel():
            from halfword.targets.gba.products.palette.build import build_palette

            yield build_palette(model, context.name)
        case models.TerrainModel():
            pass  # the console has its background, land and lines, which are models of their own
        case _:
            assert_never(model)


def _level(model: models.LevelModel, context: BuildContext) -> Iterator[Built]:
    from halfword.targets.gba.products.line_bank.build import build_line_bank

    bank = build_line_bank(model, context.name)
    yield bank
    if "grid" in model.emit and model.pieces:
        from halfword.targets.gba.products.piece_table.build import build_piece_table

        yield build_piece_table(model, model.pieces, bank, context.name)
    if model.meanings and model.meanings.layers:
        from halfword.targets.gba.products.meaning_table.build import build_meaning_table

        yield build_meaning_table(model, model.meanings, context.name)
    if "objects" in model.emit and (model.objects or model.fields or model.types):
        from halfword.targets.gba.products.object_table.build import build_object_table

        yield build_object_table(model, context.name)
    if "poly" in model.emit:
        from halfword.targets.gba.products.polygon_bank.build import build_level_polygons

        yield build_level_polygons(model, context.name)
