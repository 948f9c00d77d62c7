"""Every product of the console's, for reading records and loose files back."""

from collections.abc import Callable

from halfword.targets.gba.products.background import BitmapBackground, TiledBackground
from halfword.targets.gba.products.butano_item import ButanoItem
from halfword.targets.gba.products.font import CompiledFont
from halfword.targets.gba.products.grit_arrays import GritArrays
from halfword.targets.gba.products.land_map import LandMap
from halfword.targets.gba.products.line_bank import LineBank, WorldIndexes
from halfword.targets.gba.products.meaning_table import MeaningTable
from halfword.targets.gba.products.object_table import ObjectTable
from halfword.targets.gba.products.palette import CompiledPalette
from halfword.targets.gba.products.piece_table import PieceTable
from halfword.targets.gba.products.polygon_bank import PolygonBank
from halfword.targets.gba.products.room_table import RoomTable
from halfword.targets.gba.products.scene import CompiledScene, LinkedCopy
from halfword.targets.gba.products.sprite import CompiledRig, CompiledSprite
from halfword.targets.product import Product

AnyGbaProduct = (
    BitmapBackground
    | CompiledPalette
    | ButanoItem
    | CompiledFont
    | CompiledRig
    | CompiledScene
    | CompiledSprite
    | GritArrays
    | LandMap
    | LineBank
    | LinkedCopy
    | MeaningTable
    | ObjectTable
    | PieceTable
    | PolygonBank
    | RoomTable
    | TiledBackground
)

# These files say what they hold, so `inspect` needs no record for them.
STANDALONE: dict[str, Callable[[str], Product]] = {
    ".lnd": lambda file: LineBank(bank=file),
    ".tree": lambda file: LineBank(worlds=[WorldIndexes(tree=file)]),
    ".grid": lambda file: LineBank(worlds=[WorldIndexes(grid=file)]),
    ".objects": lambda file: ObjectTable(file=file),
    ".poly": lambda file: PolygonBank(file=file),
    ".rooms": lambda file: RoomTable(file=file),
    ".land": lambda file: LandMap(file=file),
}
SUFFIXES = (
    *STANDALONE,
    ".pieces",
    ".meanings",
    ".tiles",
    ".map",
    ".pal",
    ".bitmap",
    ".changes",
    ".frames",
    ".font",
    ".sprite",
    ".rig",
)
