"""What a background's header declares: an initialiser for the runtime's hw_background, or Butano's item."""

from collections.abc import Sequence
from typing import Any

from halfword.targets.gba import butano as bn
from halfword.targets.gba.symbols import symbol
from halfword.tools.kinds.contract import Output


def declare(outputs: Sequence[Output], facts: dict[str, Any], butano: bool) -> list[str]:
    tiles, *maps, palette = outputs
    bpp, colours, kind = facts["bpp"], len(palette.data) // 2, f"{facts['mode']}_bg"
    rows, items = [], []
    for cells in maps:
        name, about = cells.name.removesuffix(".map"), cells.facts
        fields = (
            *(symbol(output.name) for output in (tiles, cells, palette)),
            *(facts["tiles"], about["columns"], about["rows"], colours, bpp, facts["first_tile"], facts["first_bank"]),
            *(int(flag) for flag in (tiles.facts["compression"] != "none", about["compression"] != "none")),
            int(about["layout"] == "screenblocks"),
        )
        rows.append(f"#define {symbol(name).upper()}_BACKGROUND {{{', '.join(map(str, fields))}}}")
        depth = f"{bn.bpp(bpp)}, " * (kind == "regular_bg")
        items.append(
            f"constexpr inline {kind}_item {bn.identifier(name)}(\n"
            f"    {kind}_tiles_item({bn.span(tiles.name, 'tile', facts['tiles'] * bpp // 4)}, "
            f"{depth}{bn.compression(tiles.facts['compression'])}),\n"
            f"    bg_palette_item({bn.span(palette.name, 'color', colours)}, {bn.bpp(bpp)}),\n"
            f"    {kind}_map_item({bn.alias(cells.name)}[0], size({about['columns']}, {about['rows']}), "
            f"{bn.compression(about['compression'])}));"
        )
    arrays = [(tiles.name, "tile"), (palette.name, "color"), *((cells.name, f"{kind}_map_cell") for cells in maps)]
    return rows + (bn.items(kind, arrays, items) if butano else [])
