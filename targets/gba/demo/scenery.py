"""The backgrounds behind one world of the demo, as main.c takes them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from halfword.formats import graphics
from halfword.formats.tileset import HardwareTileset
from halfword.targets.gba.hardware import PLAYFIELD
from halfword.targets.gba.link.vram import Placement, place_layers
from halfword.targets.gba.products.background import PictureFile, Streaming
from halfword.targets.gba.products.background.declare import LAYOUT_NUMBERS
from halfword.targets.gba.products.background.layout_rules import relocate
from halfword.targets.gba.verify.rom import Payload

_FULL_SPEED = 256

DemoStream = tuple[Streaming, bytes]  # and the `.map`, which suits any first tile and bank


class DemoLayer(NamedTuple):
    """One map, with its tiles and colours."""

    picture: PictureFile
    tileset: HardwareTileset
    stream: DemoStream | None = None

    @property
    def in_vram(self) -> HardwareTileset:
        """Return a tileset that takes as much VRAM as the layer does."""
        if not self.stream:
            return self.tileset
        tiles = self.tileset.tiles
        return replace(self.tileset, tiles=np.resize(tiles, (self.stream[0].slots, tiles.shape[1])))

    @property
    def name(self) -> str:
        """Return the stem of its file."""
        return self.picture.file.removesuffix(".map")


def add_scenery(
    payload: Payload, layers: Sequence[DemoLayer], level_size: tuple[int, int], leave_out: Callable[[str, str], None]
) -> int:
    """Add a count and that many of main.c's `layer` to the payload, from the front, and return their offset."""
    from_the_front = list(reversed(layers))  # a map's layers tie, and so keep this order
    from_the_front.sort(key=_depth)
    records = []
    for layer, placement in zip(from_the_front, place_layers([layer.in_vram for layer in from_the_front]), strict=True):
        if placement:
            records.append(_layer_words(payload, layer, placement, level_size))
        else:
            leave_out(layer.name, "the backgrounds in front of it leave no layer, VRAM or palette for it")
    return payload.add_words([len(records), *(word for record in records for word in record)])


def _depth(layer: DemoLayer) -> tuple[int, bool]:
    """Rank wider pictures in front. A map's layers tie, and so keep their order."""
    if layer.picture.parallax_x is not None:
        return 0, False
    return -layer.picture.width, layer.name.endswith("bg")


def _speeds(picture: PictureFile, level_size: tuple[int, int]) -> list[int]:
    """Return a layer's speeds, in 256ths of the view's. One with no parallax of its own crosses the level once."""
    if picture.parallax_x is not None:
        return [picture.parallax_x, picture.parallax_y or 0]
    speeds = []
    for side, level_side, screen in zip((picture.width, picture.height), level_size, PLAYFIELD.screen, strict=True):
        travel = max(side - screen, 0)
        level_travel = max(level_side - screen, 1)
        speeds.append(min(_FULL_SPEED * travel // level_travel, _FULL_SPEED))
    return speeds


def _layer_words(payload: Payload, layer: DemoLayer, placement: Placement, level_size: tuple[int, int]) -> list[int]:
    tileset = relocate(layer.tileset, placement.first_tile, placement.first_bank)
    rows, columns = tileset.maps[0].shape
    if layer.stream:
        streaming, cells = layer.stream
        layout = "streamed"
        tile_count = streaming.resident
    else:
        layout = "metatiles" if layer.picture.layout == "metatiles" else "rows"
        cells = graphics.write_map(tileset.maps[0], layout)
        tile_count = len(tileset.tiles)
    background = {
        "tiles": payload.add(graphics.write_tiles(tileset.tiles, tileset.bpp)),
        "map": payload.add(cells),
        "palette": payload.add(graphics.write_palette(tileset.palette)),
        "tile_count": tile_count,
        "columns": columns,
        "rows": rows,
        "colour_count": len(tileset.palette),
        "bpp": tileset.bpp,
        "first_tile": placement.first_tile,
        "first_bank": placement.first_bank,
        "tiles_packed": 0,
        "map_packed": 0,
        "screenblocks": LAYOUT_NUMBERS[layout],
        "entry_offset": 0,
    }
    return [placement.charblock, placement.screenblock, *_speeds(layer.picture, level_size), *background.values()]
