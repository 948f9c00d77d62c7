"""A background's raw files as text or JSON, by way of its record."""

from pathlib import Path

from halfword.compiler.graphics.tiles import BANK_SHIFT, FLIP_SHIFT, TILE_MASK
from halfword.formats import graphics
from halfword.tools.kinds.contract import Options
from halfword.tools.kinds.shared.views import describe_palette, describe_tiles
from halfword.tools.kinds.tiles.settings import Facts, PictureFacts
from halfword.tools.kinds.tiles.stored import file_for, palette_of
from halfword.tools.project.stored import asset_of


def describe(path: Path, style: str, options: Options) -> object:
    asset = asset_of(path)
    facts = asset.facts(Facts)
    if path.suffix == ".pal":
        return describe_palette(palette_of(asset), facts.first_bank, style)
    if path.suffix == ".tiles":
        return describe_tiles(graphics.parse_tiles(asset.unpacked(asset.file("tiles")), facts.bpp), facts.bpp, style)
    file = file_for(asset, path)
    about, data = asset.facts(PictureFacts, file), asset.unpacked(file)
    if file.role == "bitmap":
        rows = graphics.parse_bitmap(data, facts.bpp, about.columns, about.rows).tolist()
        text = (" ".join(f"{pixel:0{facts.bpp // 4}x}" for pixel in row) for row in rows)
        head = f"{about.columns} by {about.rows} pixels of {facts.bpp} bits"
    else:
        rows = graphics.parse_map(data, about.layout, about.columns, about.rows).tolist()
        flips = ("", "h", "v", "hv")
        text = (
            " ".join(f"{e >> BANK_SHIFT:x}:{e & TILE_MASK}{flips[e >> FLIP_SHIFT & 3]}" for e in row) for row in rows
        )
        head = f"{about.columns} by {about.rows} cells ({about.layout}), each bank:tile and any flips"
    if style == "json":
        return {**file.facts, "bpp": facts.bpp, "values": rows}
    return "\n".join([head, *text, ""]) if style == "text" else None
