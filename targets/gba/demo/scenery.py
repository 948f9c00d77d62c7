"""Share VRAM and the palette among the backgrounds behind one world of the demo."""

from collections.abc import Callable
from typing import NamedTuple

from halfword.compiler.graphics.art import BANK
from halfword.compiler.graphics.tiles import TILE_MASK, Tileset
from halfword.formats import graphics
from halfword.targets.gba.backgrounds import CHARBLOCK_BYTES, SCREENBLOCK_BYTES, VRAM_BYTES, placed
from halfword.targets.gba.verify.emulator import HEIGHT, WIDTH
from halfword.targets.gba.verify.rom import Payload

_LAYERS = 4


class Picture(NamedTuple):
    name: str
    tileset: Tileset
    size: tuple[int, int]
    speeds: tuple[int, int] | None  # 256ths of the view's, if its map says


def add_scenery(
    payload: Payload, pictures: list[Picture], level: tuple[int, int], leave_out: Callable[[str, str], None]
) -> int:
    """Returns the place of a count and that many layers. Wider pictures are in front, and narrower ones move slower."""
    words, count, used, bank = [], 0, 0, 0
    loaded: dict[bytes, tuple[int, int, int]] = {}  # a tileset's charblock, first tile and bank
    from_the_front = pictures[::-1]  # a map's layers tie, and so keep this order
    ranked = sorted(from_the_front, key=lambda p: (0, False) if p.speeds else (-p.size[0], p.name.endswith("bg")))
    for name, tileset, size, speeds in ranked:
        tile_bytes, banks, key = (
            8 * tileset.bpp,
            len(tileset.palette) // BANK,
            tileset.tiles.tobytes() + tileset.palette.tobytes(),
        )
        start = used + -used % tile_bytes
        if start % CHARBLOCK_BYTES // tile_bytes + len(tileset.tiles) > TILE_MASK + 1:
            start += -start % CHARBLOCK_BYTES
        end, next_bank = (used, bank) if key in loaded else (start + len(tileset.tiles) * tile_bytes, bank + banks)
        if count == _LAYERS or next_bank > BANK or end > VRAM_BYTES - (count + 1) * SCREENBLOCK_BYTES:
            leave_out(name, "the backgrounds in front of it leave no layer, VRAM or palette for it")
            continue
        charblock, first_tile, first_bank = loaded.setdefault(
            key, (start // CHARBLOCK_BYTES, start % CHARBLOCK_BYTES // tile_bytes, bank)
        )
        moved = placed(tileset, first_tile, first_bank)
        files = (
            graphics.write_tiles(moved.tiles, moved.bpp),
            graphics.write_map(moved.maps[0], "rows"),
            graphics.write_palette(moved.palette),
        )
        travel = zip(size, level, (WIDTH, HEIGHT), strict=True)
        words += [
            charblock,
            31 - count,
            *(
                speeds
                or (min(256 * max(own - screen, 0) // max(whole - screen, 1), 256) for own, whole, screen in travel)
            ),
        ]
        words += [*map(payload.add, files), len(moved.tiles), *moved.maps[0].shape[::-1]]
        words += [len(moved.palette), moved.bpp, first_tile, first_bank, 0, 0, 0]
        count, used, bank = count + 1, end, next_bank
    return payload.add_words([count, *words])
