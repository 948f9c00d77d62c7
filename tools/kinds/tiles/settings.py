from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from halfword.tools.kinds.contract import Target
from halfword.tools.kinds.shared.settings import ArtSettings, Compression, Scale

Mode = Literal["regular", "affine", "mode3", "mode4"]
Tile = Annotated[int, Meta(ge=0, le=1023)]
Bank = Annotated[int, Meta(ge=0, le=15)]


class Settings(ArtSettings, frozen=True, kw_only=True):
    """All the `sources` share one tileset and palette."""

    target: Target = "gba"
    mode: Mode = "regular"
    bpp: Literal[4, 8] | None = None
    layout: Literal["rows", "screenblocks"] = "rows"
    first_tile: Tile = 0
    first_bank: Bank = 0
    max_tiles: Annotated[int, Meta(ge=1, le=1024)] = 1024
    max_banks: Annotated[int, Meta(ge=1, le=16)] = 16
    compression: Compression = "none"
    lossy: bool = False
    dither: bool = False
    scale: Scale = 1.0  # of a map from Tiled or LDtk
    level: str | None = None  # of an LDtk project
    align: dict[str, Any] | None = None  # the keys of the level whose origin a map's art shares


class Facts(Struct):
    """In the asset's record."""

    mode: Mode
    bpp: Literal[4, 8, 16]
    tiles: int
    banks: int
    first_tile: Tile
    first_bank: Bank


class PictureFacts(Struct, omit_defaults=True):
    """In the record of each map or bitmap. A bitmap's columns and rows are pixels."""

    width: int  # as drawn
    height: int
    columns: Annotated[int, Meta(ge=1)]
    rows: Annotated[int, Meta(ge=1)]
    layout: Literal["rows", "screenblocks", "affine"]
    compression: Literal["none", "lz77", "rle"]
    fingerprint: str  # of the source, or of what loss made of it
    parallax_x: int | None = None  # of a map's layers, in 256ths
    parallax_y: int | None = None
