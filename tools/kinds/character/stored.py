"""Read a compiled character back."""

from dataclasses import replace

from halfword.compiler.diagnostics import blame
from halfword.compiler.graphics.cutout import Cutout, sheet_of
from halfword.compiler.graphics.sprite import Sprite
from halfword.formats import graphics, rig
from halfword.tools.kinds.sprite.stored import named
from halfword.tools.project.stored import Stored


def drawn_of(asset: Stored) -> Sprite | Cutout:
    with blame(asset.path("palette")):
        palette = graphics.parse_palette(asset.read("palette"))
    with blame(asset.path("frames")):
        drawn = rig.parse(asset.read("frames"), asset.read("tiles"), palette)
        sheet = named(sheet_of(drawn), asset)
    return replace(drawn, sheet=sheet) if isinstance(drawn, Cutout) else sheet
