"""Let several backgrounds share banks and tiles, without loss."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from halfword.compiler.arrays import Bytes, Ints
from halfword.compiler.graphics.art import Colours
from halfword.compiler.graphics.cells import FLIPS, share_flipped
from halfword.compiler.graphics.palettes import DoesNotFit, IndexedCells, PaletteSpace, pack_colours
from halfword.compiler.scenes.palettes import BANK_SIZE, FREE, Palette, Pattern, colours_of, split_banks

_MAX_BANKS = 16
_COLOUR_BITS = 16


class Artwork(NamedTuple):
    """A background as its different cells, before any are flipped."""

    cells: IndexedCells
    grids: list[Ints]  # for each map, (rows, columns) of cell numbers
    flips: list[Ints]  # and of Flip

    def padded(self, shapes: Sequence[tuple[int, int]]) -> "Artwork":
        """Add blank cells to the right and below, until each map has so many rows and columns."""
        if all(grid.shape == shape for grid, shape in zip(self.grids, shapes, strict=True)):
            return self
        cells = self.cells
        with_blank = replace(cells, pixels=np.pad(cells.pixels, ((0, 1), (0, 0))), banks=np.append(cells.banks, 0))
        grids = []
        flips = []
        for grid, grid_flips, (rows, columns) in zip(self.grids, self.flips, shapes, strict=True):
            margins = (0, rows - grid.shape[0]), (0, columns - grid.shape[1])
            grids.append(np.pad(grid, margins, constant_values=len(cells.pixels)))
            flips.append(np.pad(grid_flips, margins))
        return Artwork(with_blank, grids, flips)


class SharedTiles(NamedTuple):
    """The tiles of several backgrounds, and how to draw each one's cells with them."""

    tiles: Bytes  # (n, 64)
    numbers: list[Ints]  # for each background, a tile for each cell
    flips: list[Ints]


def used_pattern(palette: Colours, indices: Ints) -> list[int]:
    """Make the pattern of the entries that some pixels use. `indices` are from the palette's start; 0 is not drawn."""
    is_used = np.zeros(len(palette), bool)
    is_used[indices] = True
    is_used[0] = False
    length = (int(np.flatnonzero(is_used).max(initial=0)) // BANK_SIZE + 1) * BANK_SIZE
    pattern: list[int] = np.where(is_used, palette.astype(int), FREE)[:length].tolist()
    return pattern


def pattern_of(cells: IndexedCells) -> list[int]:
    """Make the pattern of the entries that some cells use."""
    return used_pattern(cells.palette, np.flatnonzero(np.bincount(_from_palette_start(cells).ravel())))


def palette_of(pattern: Pattern, backdrop: int | None = None) -> Colours:
    """Make a pattern's palette, with black in the entries that are not used. Any mark above a colour is dropped."""
    colours = pattern or [FREE] * BANK_SIZE
    palette = np.array([0 if colour == FREE else colour % (1 << _COLOUR_BITS) for colour in colours], np.uint16)
    if backdrop is not None:
        palette[0] = backdrop
    return palette


def named_pattern(palette: Colours) -> list[int]:
    """Make the pattern of a named palette. The game may change any entry, so each is marked as this palette's."""
    mark = zlib.crc32(palette.astype("<u2").tobytes()) + 1
    return [mark << _COLOUR_BITS | colour for colour in palette.tolist()]


def joined(backgrounds: Sequence[IndexedCells]) -> IndexedCells:
    """Put together the cells of backgrounds that have one palette."""
    pixels = np.concatenate([cells.pixels for cells in backgrounds])
    return replace(backgrounds[0], pixels=pixels, banks=np.concatenate([cells.banks for cells in backgrounds]))


def share_banks(backgrounds: Sequence[IndexedCells]) -> list[IndexedCells]:
    """Give 4 bpp backgrounds one palette, in as few banks as can be found.

    They keep their indices unless packing anew saves a bank, since an artist may have drawn one tile in several banks.
    """
    palette = Palette()
    moved = []
    for cells in backgrounds:
        new_banks = [palette.add_anywhere(bank) if colours_of(bank) else 0 for bank in split_banks(pattern_of(cells))]
        moved.append(np.take(new_banks, np.where(cells.pixels.any(axis=1), cells.banks, 0)))
    colours = palette_of(palette.entries)
    kept = [replace(cells, banks=banks, palette=colours) for cells, banks in zip(backgrounds, moved, strict=True)]
    if palette.bank_count <= math.ceil(len(colours_of(palette.entries)) / (BANK_SIZE - 1)):
        return kept

    space = PaletteSpace(4, min(palette.bank_count - 1, 4 * _MAX_BANKS), BANK_SIZE)
    try:
        packed = pack_colours(np.concatenate([cells.colours for cells in backgrounds]), space, backdrop=0)
    except DoesNotFit:
        return kept
    ends = np.cumsum([len(cells.pixels) for cells in backgrounds])[:-1]
    parts = zip(np.split(packed.pixels, ends), np.split(packed.banks, ends), strict=True)
    return [replace(packed, pixels=pixels, banks=banks) for pixels, banks in parts]


def reindexed(cells: IndexedCells, indices: Sequence[int], bpp: int) -> IndexedCells:
    """Give cells a new index for each old one, both from the palette's start. The palette is left to the caller."""
    moved = np.array(indices, np.uint8).take(_from_palette_start(cells))
    if bpp == 8:
        return replace(cells, pixels=moved)
    return replace(cells, pixels=moved % BANK_SIZE, banks=moved.max(axis=1).astype(int) // BANK_SIZE)


def share_tiles(backgrounds: Sequence[IndexedCells], can_flip: bool) -> SharedTiles:
    """Store each tile once, whichever backgrounds it is in, and in whatever bank or flip."""
    pixels = np.concatenate([cells.pixels for cells in backgrounds])
    tiles, numbers, flips = share_flipped(pixels, FLIPS if can_flip else FLIPS[:1])
    ends = np.cumsum([len(cells.pixels) for cells in backgrounds])[:-1]
    return SharedTiles(tiles, np.split(numbers, ends), np.split(flips, ends))


def _from_palette_start(cells: IndexedCells) -> Ints:
    offsets = (BANK_SIZE * cells.banks).astype(np.uint16)
    return np.where(cells.pixels > 0, cells.pixels + offsets[:, None], 0)
