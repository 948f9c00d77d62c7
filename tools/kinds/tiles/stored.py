"""Read a compiled background back."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.graphics.art import BANK, OPAQUE, Colours
from halfword.compiler.graphics.tiles import Tileset
from halfword.formats import graphics
from halfword.formats.asset import File
from halfword.targets.gba import backgrounds
from halfword.tools.kinds.tiles.settings import Facts, PictureFacts
from halfword.tools.project.stored import Stored


class Picture(NamedTuple):
    file: File
    about: PictureFacts
    colours: Colours
    tileset: Tileset | None  # with this picture's map alone


def picture_files(asset: Stored) -> list[File]:
    if not (files := [file for file in asset.record.files if file.role in ("map", "bitmap")]):
        raise error("was compiled without its console files, which this needs", file=str(asset))
    return files


def file_for(asset: Stored, path: Path) -> File:
    """The map or bitmap at `path`, or else the asset's first."""
    files = picture_files(asset)
    return next((file for file in files if file.name == path.name), files[0])


def palette_of(asset: Stored) -> Colours:
    with blame(asset.path("palette")):
        return graphics.parse_palette(asset.read("palette"))


def picture_of(asset: Stored, file: File) -> Picture:
    facts, about, data = asset.facts(Facts), asset.facts(PictureFacts, file), asset.unpacked(file)
    if file.role == "map":
        with blame(asset.path("tiles")):
            tiles = graphics.parse_tiles(asset.unpacked(asset.file("tiles")), facts.bpp)
    with blame(asset.folder / file.name):
        if file.role == "map":
            cells = graphics.parse_map(data, about.layout, about.columns, about.rows)
            stored = Tileset(facts.bpp, tiles, palette_of(asset), [cells])
            tileset = backgrounds.unplaced(stored, facts.first_tile, facts.first_bank)
            return Picture(file, about, tileset.picture(0), tileset)
        pixels = graphics.parse_bitmap(data, facts.bpp, about.columns, about.rows)
        if facts.bpp == 16:
            return Picture(file, about, pixels.astype(np.uint16) | OPAQUE, None)
        palette = np.pad(palette_of(asset) | OPAQUE, (facts.first_bank * BANK, 0))
        if pixels.max() >= len(palette):
            raise error("uses a colour that the palette lacks", REBUILD)
        return Picture(file, about, palette.take(pixels) * (pixels > 0), None)
