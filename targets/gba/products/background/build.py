"""Fit a background's pictures to the console, as tiles and maps or as bitmaps."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import groupby
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from halfword.compiler.diagnostics import Diagnostic, blame, error
from halfword.compiler.graphics.art import OPAQUE, Art, Colours, fingerprint, fingerprint_of, to_art
from halfword.compiler.graphics.cells import Pixels, join_cells, tile_bytes
from halfword.compiler.graphics.colouring import ColourBudget, ColouredCells, colour_pictures, whole_cells
from halfword.compiler.graphics.tiles import FEWER_TILES, Tiling, given_tiles, make_tiles, plain_tiles
from halfword.compiler.merging import PlaneSummary, merging_advice
from halfword.compiler.models import BackgroundModel, BackgroundPicture
from halfword.compiler.options import BackgroundMode, BackgroundOptions
from halfword.formats import graphics
from halfword.formats.tileset import HardwareTileset, map_entries
from halfword.targets.back_end import BuildContext
from halfword.targets.gba.hardware import CARTRIDGE_BYTES, GBA
from halfword.targets.gba.products.background import (
    BitmapBackground,
    ChangesFile,
    Layout,
    LinkChoices,
    PictureFile,
    layout_rules,
)
from halfword.targets.gba.products.background.store import Storage, store_picture, store_tileset
from halfword.targets.gba.products.fitting import LossFacts, locating_misfits, measure_loss
from halfword.targets.product import Built, Output

_PARALLAX_ONE = 256


class BackgroundFacts(msgspec.Struct, frozen=True, kw_only=True):
    """What a command's summary says of a background."""

    mode: BackgroundMode
    bpp: int
    tiles: int
    banks: int
    first_tile: int
    first_bank: int


def build_background(model: BackgroundModel, context: BuildContext) -> Built:
    """Make a tiled background or bitmaps, as the model's mode says."""
    _check_options(model.options, for_butano=context.link == "butano")
    _check_layer_count(model.pictures)
    _check_changes(model)
    pictures = [*model.pictures, *([model.tileset] if model.tileset else _sheets(model))]
    labels = [picture.label for picture in pictures]
    arts = [to_art(picture.picture) for picture in pictures]
    build = _build_tiled if model.options.mode in ("regular", "affine") else _build_bitmaps
    with blame(labels[0]), locating_misfits(arts, labels, context.name), _placing_sheets(model):
        built = build(model, arts, context)
    if model.is_stand_in:
        return built._replace(warnings=[])
    return built._replace(warnings=[warning._replace(file=warning.file or labels[0]) for warning in built.warnings])


def _sheets(model: BackgroundModel) -> list[BackgroundPicture]:
    """List the sheets of changing cells, which are coloured with the pictures."""
    return [
        BackgroundPicture(picture.name, picture.label, picture.changes.sheet)
        for picture in model.pictures
        if picture.changes
    ]


def _placing_sheets(model: BackgroundModel) -> AbstractContextManager[None]:
    changes = [picture.changes for picture in model.pictures]
    if not any(changes):
        return nullcontext()
    from halfword.targets.gba.products.background.changes import misfits_in_maps

    return misfits_in_maps(changes)


def _check_changes(model: BackgroundModel) -> None:
    options = model.options
    changing = [picture for picture in model.pictures if picture.changes]
    if changing and (options.mode != "regular" or options.plain or options.tileset):
        message = "only a regular background with neither plain nor tileset can have animated tiles or pieces"
        raise error(message, "leave those keys out, or set animate = false and mark no pieces", changing[0].label)


def _check_options(options: BackgroundOptions, for_butano: bool) -> None:
    mode = options.mode
    if mode != "regular" and options.bpp == 4:
        raise error(f"bpp = 4 is for regular backgrounds, not {mode}")
    if mode != "regular" and options.layout not in (None, "rows"):
        raise error(f"{options.layout} are for regular backgrounds, not {mode}")
    if for_butano and options.layout == "metatiles":
        raise error('Butano cannot read layout = "metatiles"', 'leave layout out, or set link = "c" and use hw_view')
    if mode == "mode3" and options.bpp:
        raise error("a mode 3 bitmap has 16 bits to a pixel, so it takes no bpp")
    if mode == "mode3" and (options.palette or options.first_bank or options.max_banks < GBA.bank_count):
        raise error("a mode 3 bitmap has no palette")
    arranges_tiles = options.plain or options.tileset or options.blank_tile or options.first_tile
    if mode in ("mode3", "mode4") and (arranges_tiles or options.max_tiles < GBA.max_tiles):
        raise error("a bitmap has no tiles")
    if options.plain and options.tileset:
        raise error("plain and tileset both say what the tiles are", "give one of them")
    if options.dither and options.palette:
        raise error("dither is not for a named palette", "leave it out; lossy takes the nearest colours")
    if options.dither and not options.lossy:
        raise error("dither needs lossy = true")
    if for_butano and (options.first_tile or options.first_bank):
        raise error("Butano chooses first_tile and first_bank itself")
    if options.stream:
        _check_stream_options(options, for_butano)


def _check_stream_options(options: BackgroundOptions, for_butano: bool) -> None:
    if options.mode != "regular":
        raise error(f"stream is for regular backgrounds, not {options.mode}")
    if for_butano:
        raise error("Butano cannot read stream = true", 'leave stream out, or set link = "c" and use hw_stream_start')
    if options.plain or options.tileset:
        raise error("stream chooses the order of the tiles, so it takes neither plain nor tileset", "leave one out")
    if options.compression in ("lz77", "rle"):
        raise error("streamed tiles and maps are read in place, so they cannot be compressed", "leave compression out")


def _check_layer_count(pictures: Sequence[BackgroundPicture]) -> None:
    """Refuse more of a map's layers than can be on the screen together. Other pictures may take turns."""
    for label, of_one_map in groupby(pictures, lambda picture: picture.label):
        planes = [picture for picture in of_one_map if picture.parallax]
        if len(planes) > GBA.background_count:
            message = f"its visible art needs {len(planes)} backgrounds; a console shows {GBA.background_count}"
            groups = [
                PlaneSummary(list(plane.layers), plane.parallax or (1, 1), plane.is_foreground) for plane in planes
            ]
            raise error(message, merging_advice(groups, GBA.background_count), label)


def _build_tiled(model: BackgroundModel, arts: Sequence[Art], context: BuildContext) -> Built:
    options = model.options
    for_butano = context.link == "butano"
    is_affine = options.mode == "affine"
    bpp = 8 if is_affine else options.bpp or 4

    layouts = []
    sizes = []
    warnings = []
    for art, picture in zip(arts, model.pictures, strict=False):
        with blame(picture.label):
            layout, size = layout_rules.map_shape(
                art.size, "affine" if is_affine else options.layout or "rows", for_butano
            )
        layouts.append(layout)
        sizes.append(size)
        if is_affine or whole_cells(art.size) != art.size:
            warnings += _padding_warnings(art, size, picture.label)
    sizes += [whole_cells(art.size) for art in arts[len(model.pictures) :]]

    coloured = _colour(_leaving_a_bank(model, context), arts, sizes, bpp, for_butano)
    choices = _link_choices(model, coloured.needs_backdrop)
    may_stream = bool(options.stream) or _is_left_to_a_scene(model, choices, context)

    def tile(cells: ColouredCells, animated_count: int = 0) -> tuple[ColouredCells, Tiling]:
        return _tiles(cells, options, bpp, animated_count, may_stream, for_butano)

    fit = _fit_changing if any(picture.changes for picture in model.pictures) else _fit_still
    tileset, fingerprints, loss = fit(coloured, model, bpp, tile)
    pictures = []
    for art, picture, layout, entries, (still, changing) in zip(
        arts, model.pictures, layouts, tileset.maps, fingerprints, strict=False
    ):
        file = _picture_file(picture, art, "map", entries.shape, layout, still)
        changes = ChangesFile(file=f"{picture.name}.changes", fingerprint=changing) if picture.changes else None
        pictures.append(replace(file, changes=changes))
    storage = Storage(
        compression=options.compression or "none",
        first_tile=options.first_tile,
        first_bank=options.first_bank,
        in_place=[picture.file for picture in pictures if for_butano and picture.layout == "rows"],  # its big maps
        stream=bool(options.stream) or len(tileset.tiles) > layout_rules.max_tiles(bpp, is_affine),
        slots=choices.slots,
    )
    product, outputs = store_tileset(tileset, context.name, pictures, storage)
    facts: list[msgspec.Struct] = [_facts(options, bpp, product.tile_count, product.bank_count), loss]
    if product.streaming:
        facts.append(product.streaming)
    return Built(outputs, replace(product, choices=choices), facts, [*warnings, *loss.warnings(), *coloured.notes])


class _Fitted(NamedTuple):
    """Coloured pictures as tiles and maps."""

    tileset: HardwareTileset
    fingerprints: list[tuple[str, str]]  # of each picture, and of its changes
    loss: LossFacts


_Tile = Callable[[ColouredCells, int], tuple[ColouredCells, Tiling]]  # takes the tiles that animations need too


def _fit_still(coloured: ColouredCells, model: BackgroundModel, bpp: int, tile: _Tile) -> _Fitted:
    coloured, tiling = tile(coloured, 0)
    entries = map_entries(tiling)
    grids = coloured.grids[: len(model.pictures)]
    tileset = HardwareTileset(bpp, tiling.tiles, coloured.indexed.palette, [entries.take(grid) for grid in grids])
    shown = tileset.cells(entries) if model.options.lossy else coloured.source
    loss = measure_loss(coloured, shown) if model.options.lossy else LossFacts()
    return _Fitted(tileset, [(fingerprint(shown, grid, int(tileset.palette[0])), "") for grid in grids], loss)


def _fit_changing(coloured: ColouredCells, model: BackgroundModel, bpp: int, tile: _Tile) -> _Fitted:
    from halfword.targets.gba.products.background.changes import ChangingCells, changes_fingerprint, map_fingerprint

    options = model.options
    cells = ChangingCells(coloured, [picture.changes for picture in model.pictures], bpp)
    cells.fit_frames(_max_banks(options), may_add=not model.palette, lossy=options.lossy)
    still, tiling = tile(cells.still(), cells.animated_tile_count)
    tileset = cells.tileset(still, tiling)

    fingerprints = []
    for number, (picture, grid) in enumerate(zip(model.pictures, coloured.grids, strict=False)):
        if options.lossy:
            fingerprints.append((map_fingerprint(tileset, number), changes_fingerprint(tileset, number)))
        else:
            of_changes = cells.source_fingerprint(number) if picture.changes else ""
            fingerprints.append((fingerprint(coloured.source, grid, int(tileset.palette[0])), of_changes))
    loss = cells.loss(still, tileset.cells(map_entries(tiling))) if options.lossy else LossFacts()
    return _Fitted(tileset, fingerprints, loss)


def _max_banks(options: BackgroundOptions) -> int:
    return min(options.max_banks, GBA.bank_count - options.first_bank)


def _link_choices(model: BackgroundModel, needs_backdrop: bool) -> LinkChoices:
    options = model.options
    return LinkChoices(
        layout=options.layout,
        compression=options.compression,
        stream=options.stream,
        slots=options.max_tiles if options.max_tiles < GBA.max_tiles else None,
        has_named_palette=model.palette is not None,
        keeps_tiles=bool(options.plain or options.tileset or options.blank_tile),
        needs_backdrop=needs_backdrop,
    )


def _leaving_a_bank(model: BackgroundModel, context: BuildContext) -> BackgroundModel:
    """Have a terrain leave its scene a bank for text. Its colours are reduced anyway, and would fill all there are."""
    if not model.is_stand_in or model.palette or not _is_in_scene(model, context):
        return model
    max_banks = min(model.options.max_banks, GBA.bank_count - 1)
    return replace(model, options=replace(model.options, max_banks=max_banks))


def _is_in_scene(model: BackgroundModel, context: BuildContext) -> bool:
    return any(name in context.in_scenes for name in (context.name, *(each.name for each in model.pictures)))


def _is_left_to_a_scene(model: BackgroundModel, choices: LinkChoices, context: BuildContext) -> bool:
    """Tell whether a scene may stream it, so that it can have any number of tiles."""
    has_tile_budget = model.options.lossy or choices.slots
    return (
        _is_in_scene(model, context)
        and model.options.mode == "regular"
        and choices.allows_streaming
        and not has_tile_budget
    )


def _tiles(
    coloured: ColouredCells,
    options: BackgroundOptions,
    bpp: int,
    animated_count: int,
    may_stream: bool,
    for_butano: bool,
) -> tuple[ColouredCells, Tiling]:
    """Choose the tiles. Plain ones number the cells anew, so those come back too."""
    is_affine = options.mode == "affine"
    hardware_tiles = layout_rules.max_tiles(bpp, is_affine)
    if options.first_tile >= hardware_tiles:
        raise error(f"first_tile is {options.first_tile}, but this kind of background has only {hardware_tiles} tiles")
    max_tiles = min(options.max_tiles, hardware_tiles - options.first_tile) - animated_count
    if max_tiles < 1:
        raise error(f"its {animated_count:,} animated tiles leave room for no other", "set animate = false")
    blank_first = options.blank_tile
    if options.plain:
        coloured = coloured.unshared()
        return coloured, plain_tiles(coloured, max_tiles, blank_first=blank_first)
    if options.tileset:
        return coloured, given_tiles(coloured, max_tiles, can_flip=not is_affine, blank_first=blank_first)
    if may_stream:
        max_tiles = CARTRIDGE_BYTES // tile_bytes(bpp)
        help = "no cartridge holds more: crop it"
        return coloured, make_tiles(coloured, max_tiles, can_flip=True, lossy=False, blank_first=blank_first, help=help)
    help = FEWER_TILES if is_affine or for_butano else f"load them as the view moves with stream = true, {FEWER_TILES}"
    return coloured, make_tiles(
        coloured, max_tiles, can_flip=not is_affine, lossy=options.lossy, blank_first=blank_first, help=help
    )


def _build_bitmaps(model: BackgroundModel, arts: Sequence[Art], context: BuildContext) -> Built:
    options = model.options
    outputs = []
    warnings = []
    loss = LossFacts()
    palette_file = None
    bank_count = 0
    needs_backdrop = False
    if options.mode == "mode3":
        # There is no transparency in this mode.
        pictures = [np.where(art.colours, art.colours, np.uint16(art.backdrop | OPAQUE)) for art in arts]
        bitmaps = [_bitmap(colours & ~np.uint16(OPAQUE), colours, backdrop=0) for colours in pictures]
    else:
        sizes = [whole_cells(art.size) for art in arts]
        coloured = _colour(model, arts, sizes, bpp=8, for_butano=context.link == "butano")
        palette = coloured.indexed.palette
        shown = coloured.indexed.colours if options.lossy else coloured.source
        if options.lossy:
            loss = measure_loss(coloured, shown)
        warnings = [*coloured.notes, *loss.warnings()]
        indices = layout_rules.in_banks_from(coloured.indexed.pixels, options.first_bank)
        bitmaps = []
        for art, grid, picture in zip(arts, coloured.grids, model.pictures, strict=True):
            width, height = art.size
            width += width % 2  # VRAM takes no single bytes
            colours = join_cells(shown[grid])[:height, :width].astype(np.uint16)
            bitmaps.append(_bitmap(join_cells(indices[grid])[:height, :width], colours, int(palette[0])))
            warnings += _padding_warnings(art, (width, height), picture.label)
        palette_file = f"{context.name}.pal"
        bank_count = coloured.indexed.bank_count
        needs_backdrop = coloured.needs_backdrop
        outputs.append(Output(palette_file, "palette", graphics.write_palette(palette)))

    files = []
    for picture, art, bitmap in zip(model.pictures, arts, bitmaps, strict=True):
        file = _picture_file(picture, art, "bitmap", bitmap.pixels.shape, "rows", bitmap.fingerprint)
        files.append(store_picture(file, graphics.write_bitmap(bitmap.pixels), "bitmap", options.compression or "none"))
    product = BitmapBackground(
        mode="mode4" if palette_file else "mode3",
        palette=palette_file,
        bank_count=bank_count,
        first_bank=options.first_bank,
        pictures=[file for file, _ in files],
        choices=_link_choices(model, needs_backdrop),
    )
    outputs += [output for _, output in files]
    return Built(outputs, product, [_facts(options, product.bpp, 0, bank_count), loss], warnings)


def _colour(
    model: BackgroundModel, arts: Sequence[Art], sizes: Sequence[tuple[int, int]], bpp: int, for_butano: bool
) -> ColouredCells:
    options = model.options
    # The backdrop is the first colour of bank 0, which Butano keeps for itself.
    use_backdrop = model.may_use_backdrop and not options.first_bank and not for_butano
    budget = ColourBudget(
        bpp,
        _max_banks(options),
        lossy=options.lossy,
        dither=options.dither,
        use_backdrop=use_backdrop,
        palette=model.palette.colours if model.palette else None,
    )
    return colour_pictures(arts, sizes, budget, GBA)


class _Bitmap(NamedTuple):
    """A bitmap, before it is stored."""

    pixels: Pixels
    fingerprint: str


def _bitmap(pixels: Pixels, colours: Colours, backdrop: int) -> _Bitmap:
    return _Bitmap(pixels, fingerprint_of(colours, backdrop))


def _picture_file(
    picture: BackgroundPicture, art: Art, suffix: str, shape: tuple[int, ...], layout: Layout, fingerprint: str
) -> PictureFile:
    """Describe a map or a bitmap of so many rows and columns, before it is compressed."""
    width, height = art.size
    rows, columns = shape
    parallax = [round(factor * _PARALLAX_ONE) for factor in picture.parallax] if picture.parallax else [None, None]
    return PictureFile(
        file=f"{picture.name}.{suffix}",
        width=width,
        height=height,
        columns=columns,
        rows=rows,
        layout=layout,
        compression="none",
        parallax_x=parallax[0],
        parallax_y=parallax[1],
        foreground=picture.is_foreground,
        layers=picture.layers,
        fingerprint=fingerprint,
    )


def _facts(options: BackgroundOptions, bpp: int, tile_count: int, bank_count: int) -> BackgroundFacts:
    return BackgroundFacts(
        mode=options.mode,
        bpp=bpp,
        tiles=tile_count,
        banks=bank_count,
        first_tile=options.first_tile,
        first_bank=options.first_bank,
    )


def _padding_warnings(art: Art, size: tuple[int, int], label: str) -> list[Diagnostic]:
    if size == art.size:
        return []
    message = f"is {art.size[0]} by {art.size[1]}, and was padded with transparency to {size[0]} by {size[1]}"
    return [Diagnostic(message, file=label)]
