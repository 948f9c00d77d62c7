"""Every kind of asset."""

from halfword.tools.kinds.butano import ButanoKind
from halfword.tools.kinds.character import CharacterKind
from halfword.tools.kinds.contract import Kind
from halfword.tools.kinds.font import FontKind
from halfword.tools.kinds.grit import GritKind
from halfword.tools.kinds.level import LevelKind
from halfword.tools.kinds.outline import OutlineKind
from halfword.tools.kinds.palette import PaletteKind
from halfword.tools.kinds.sprite import SpriteKind
from halfword.tools.kinds.terrain import TerrainKind
from halfword.tools.kinds.tiles import TilesKind

KINDS: dict[str, type[Kind]] = {
    "level": LevelKind,
    "palette": PaletteKind,
    "tiles": TilesKind,
    "sprite": SpriteKind,
    "font": FontKind,
    "outline": OutlineKind,
    "character": CharacterKind,
    "terrain": TerrainKind,
    "butano": ButanoKind,
    "grit": GritKind,
}
