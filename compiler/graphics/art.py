"""A picture in the console's 15-bit colour, and the 8 by 8 cells that it is cut into."""

import zlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.arrays import Bytes, Ints

# numpy's type stubs widen these at every operator, so their dtypes are given here instead.
Colours = NDArray[Any]  # uint16: BGR555, with the top bit set when opaque. A transparent pixel is 0
Pixels = NDArray[Any]  # Colours, or uint8 palette indices
OPAQUE = 0x8000
CELL = 8
BANK = 16  # colours in a 4 bpp palette; the first is transparent


@dataclass(frozen=True)
class Art:
    pixels: Pixels  # (height, width): indices if there is a palette, else colours
    palette: Colours | None = None  # (256,); a transparent entry keeps its colour, without OPAQUE
    backdrop: int = 0  # the colour that its transparent pixels were saved with
    implied: bool = False  # the file says nothing of transparency, and index 0 is so by convention

    def colours_of(self, pixels: Pixels) -> Colours:
        if self.palette is None:
            return pixels.astype(np.uint16, copy=False)
        return (self.palette * (self.palette >= OPAQUE)).take(pixels)

    @property
    def colours(self) -> Colours:
        return self.colours_of(self.pixels)

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def part(self, x: int, y: int, width: int, height: int) -> "Art":
        return replace(self, pixels=self.pixels[y : y + height, x : x + width])

    def padded(self, right: int, below: int, left: int = 0, above: int = 0) -> "Art":
        """With transparent margins."""
        margins = (above, below), (left, right)
        if not (right or below or left or above):
            return self
        if self.palette is not None and self.palette.min() < OPAQUE:
            clear = int(np.argmax(self.palette < OPAQUE))
            return replace(self, pixels=np.pad(self.pixels, margins, constant_values=clear))
        return Art(np.pad(self.colours, margins), None, self.backdrop)

    def with_implied(self, colour: int) -> "Art":
        """Of opaque true colour: with one colour transparent by convention, which `with_clear` can undo."""
        return replace(self.with_clear(colour), implied=True) if self.pixels.all() else self

    def with_clear(self, colour: int | None) -> "Art":
        """With one more colour transparent, in place of the implied index 0; with None, just without that."""
        if self.palette is None:
            pixels = (
                np.where(self.pixels, self.pixels, np.uint16(self.backdrop | OPAQUE)) if self.implied else self.pixels
            )
            pixels = pixels if colour is None else pixels * (pixels != colour | OPAQUE)
            return Art(pixels, None, self.backdrop if colour is None else colour)
        palette = self.palette | np.uint16(OPAQUE * self.implied)
        if colour is not None:
            palette[palette == colour | OPAQUE] = colour
        return Art(self.pixels, palette, self.backdrop if colour is None else colour)


def from_rgba(rgba: Bytes, threshold: int = 128) -> Colours:
    """Alpha of `threshold` and up is opaque. Transparent pixels keep their colour here."""
    word = np.ascontiguousarray(rgba).view("<u4")[..., 0]
    packed = word >> 3 & 0x1F | word >> 6 & 0x3E0 | word >> 9 & 0x7C00 | (word >= threshold << 24) * np.uint32(OPAQUE)
    return np.asarray(packed, np.uint16)


def art_from_rgba(rgba: Bytes, threshold: int = 128) -> Art:
    colours = np.empty(rgba.shape[:2], np.uint16)
    for top in range(0, len(rgba), 64):  # in bands, to stay in the cache
        colours[top : top + 64] = from_rgba(rgba[top : top + 64], threshold)
    opaque = colours >= OPAQUE
    return Art(colours * opaque, None, int(colours.flat[opaque.argmin()]) & ~OPAQUE)


def channels(colours: Colours) -> Bytes:
    """Red, green and blue on a new last axis, each 0 to 31."""
    return (colours[..., None] >> np.array([0, 5, 10], np.uint16) & 31).astype(np.uint8)


def from_channels(rgb: NDArray[np.integer]) -> Colours:
    """The opaque colours with those channels."""
    wide = rgb.astype(np.uint16)
    return np.asarray(wide[..., 0] | wide[..., 1] << 5 | wide[..., 2] << 10 | OPAQUE)


def to_rgba(colours: Colours) -> Bytes:
    wide = colours.astype("<u4")
    spread = wide & 31 | wide << 3 & 0x1F00 | wide << 6 & 0x1F0000
    word = spread << 3 | spread >> 2 & 0x70707 | (wide >> 15) * 0xFF000000
    return np.ascontiguousarray(word)[..., None].view(np.uint8)


def colour_name(colour: int | np.integer) -> str:
    """As `#rrggbb`."""
    return "#" + to_rgba(np.array([colour], np.uint16))[0, :3].tobytes().hex()


def parse_colour(text: str) -> tuple[int, ...] | None:
    """Red, green and blue from `#rrggbb`."""
    digits = text.strip().removeprefix("#").lower()
    return tuple(bytes.fromhex(digits)) if len(digits) == 6 and not digits.strip("0123456789abcdef") else None


def distinct_cells(pixels: Pixels) -> tuple[Pixels, Ints]:
    """The different cells, (n, 64) in order of first appearance, and which is at each (row, column)."""
    rows, columns = pixels.shape[0] // CELL, pixels.shape[1] // CELL
    # A cell's row is one word, or two.
    words = np.ascontiguousarray(pixels).view(np.uint64).reshape(rows, CELL, -1)
    across = pixels.itemsize
    # Most cells repeat the one to their left, which is cheaper to see than to look up.
    fresh = np.ones((rows, columns), bool)
    changed = (words[..., across:] != words[..., :-across]).any(axis=1)
    fresh[:, 1:] = changed[:, ::across] | changed[:, across - 1 :: across]
    row, column = np.nonzero(fresh)
    within = (np.arange(CELL)[:, None] * columns * across + np.arange(across)).ravel()
    cells, which = distinct_rows(words.take(((row * CELL * columns + column) * across)[:, None] + within))
    return cells.view(pixels.dtype), which[np.cumsum(fresh) - 1].reshape(rows, columns)


def distinct_rows(words: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], Ints]:
    """The different rows in order of first appearance, and which of them each row is."""
    keys = (words ^ words >> np.uint64(29)) @ _MIXERS[: words.shape[1]]
    first, which = _first_of_each(keys)
    if not np.array_equal(words.take(first[which], axis=0), words):  # two rows with one hash
        first, which = _first_of_each(np.unique(words, axis=0, return_inverse=True)[1].ravel())
    return words.take(first, axis=0), which


def split_cells(pixels: Pixels) -> Pixels:
    """From a picture to (cells, 64), row by row."""
    return pixels.reshape(len(pixels) // CELL, CELL, -1, CELL).swapaxes(1, 2).reshape(-1, CELL * CELL)


def join_cells(cells: Pixels) -> Pixels:
    """From (rows, columns, 64) to a picture."""
    rows, columns, _ = cells.shape
    return cells.reshape(rows, columns, CELL, CELL).swapaxes(1, 2).reshape(rows * CELL, columns * CELL)


def fingerprint(cells: Colours, grid: Ints, backdrop: int) -> str:
    """Identifies a picture however its cells are numbered, so that `verify` can know it without the source."""
    sums = (cells.astype("<u2").view("<u4").astype(np.uint64) * _MIXERS[:32]).sum(axis=1)
    return f"{zlib.crc32(((sums >> np.uint64(32)).astype('<u4')).take(grid).tobytes(), backdrop):08x}"


def fingerprint_of(colours: Colours, backdrop: int = 0) -> str:
    cells, grid = distinct_cells(np.pad(colours, [(0, -side % CELL or CELL * (not side)) for side in colours.shape]))
    return fingerprint(cells.astype(np.uint16), grid, backdrop)


def _first_of_each(keys: NDArray[np.integer]) -> tuple[Ints, Ints]:
    order = np.argsort(keys)
    ranked = keys[order]
    begins = np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1]))
    first = np.minimum.reduceat(order, begins)
    by_appearance = np.argsort(first)
    which = np.empty(len(keys), int)
    which[order] = np.repeat(np.argsort(by_appearance), np.diff(begins, append=len(keys)))
    return first[by_appearance], which


# Odd numbers with no pattern in their bits. Stored fingerprints depend on them.
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(32)], np.uint64)
