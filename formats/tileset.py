"""A background's tiles, palette and maps together, with map entries as the hardware has them."""

import numpy as np
from msgspec import Struct

from halfword.compiler.arrays import Bytes, Ints
from halfword.compiler.graphics.art import OPAQUE, Colours
from halfword.compiler.graphics.cells import FLIPS, Flip, join_cells
from halfword.compiler.graphics.tiles import Tiling
from halfword.formats.binary import BitFields
from halfword.formats.graphics import BANK_SIZE, MAP_ENTRY

# A map entry, with the rest of its tile's number above it, for streaming. `style` is the flips and bank.
_LONG_ENTRY = BitFields(tile=10, style=6, tile_high=16)
_LOW_TILES = _LONG_ENTRY.fields["tile"].max + 1


class HardwareTileset(Struct, frozen=True):
    """What the `.tiles`, the `.pal` and the `.map` files hold. To be drawn, its tiles and banks must count from 0."""

    bpp: int
    tiles: Bytes  # (n, 64)
    palette: Colours  # whole banks, without OPAQUE
    maps: list[Ints]  # each (rows, columns) of MAP_ENTRY; see `split_entries` for tiles past 1,023

    def cells(self, entries: Ints) -> Colours:
        """Draw some map entries, on a new axis of 64 pixels."""
        entry = MAP_ENTRY.unpack(entries)
        flips = np.where(entry.flip_x, Flip.X, 0) | np.where(entry.flip_y, Flip.Y, 0)
        pixels = self.tiles[split_entries(entries)[0][..., None], FLIPS[flips]]
        bank_offsets = entry.bank[..., None] * BANK_SIZE if self.bpp == 4 else 0
        colours: Colours = (self.palette | OPAQUE).take(pixels + bank_offsets)
        colours[pixels == 0] = 0
        return colours

    def picture(self, map_number: int) -> Colours:
        """Draw a whole map."""
        entries = self.maps[map_number]
        distinct_entries, grid = np.unique(entries, return_inverse=True)
        cells = self.cells(distinct_entries)
        return join_cells(cells[grid.reshape(entries.shape)]).astype(np.uint16)


def map_entries(tiling: Tiling) -> Ints:
    """Make the MAP_ENTRY that draws each cell."""
    untiled = MAP_ENTRY.pack(flip_x=(tiling.flips & Flip.X) > 0, flip_y=(tiling.flips & Flip.Y) > 0, bank=tiling.banks)
    return join_entries(tiling.numbers, split_entries(untiled)[1])


def split_entries(entries: Ints) -> tuple[Ints, Ints]:
    """Return each entry's tile, which may be past 1,023, and its style: the flips and the bank, in six bits."""
    entry = _LONG_ENTRY.unpack(entries)
    return entry.tile_high * _LOW_TILES + entry.tile, entry.style


def join_entries(tiles: Ints, styles: Ints) -> Ints:
    """Undo `split_entries`."""
    tile_high, tile = np.divmod(tiles, _LOW_TILES)
    entries: Ints = _LONG_ENTRY.pack(tile=tile, style=styles, tile_high=tile_high)
    return entries
