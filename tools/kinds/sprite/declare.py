"""What a sprite's header declares: its tags and boxes, an initialiser for hw_sprite, and Butano's item."""

from halfword.compiler.graphics.sprite import Sprite
from halfword.targets.gba import butano as bn
from halfword.targets.gba.symbols import numbered_constants, symbol


def declare(name: str, sprite: Sprite, butano: bool) -> list[str]:
    stem, colours = symbol(name), len(sprite.palette)
    rows = [
        f"#define {stem.upper()}_SPRITE {{{stem}_sprite, {stem}_tiles, {stem}_pal, {colours}}}",
        *numbered_constants(f"{stem}_TAG", [tag.name for tag in sprite.tags]),
        *numbered_constants(f"{stem}_BOX", sprite.box_names),
    ]
    if not butano:
        return rows
    _, _, width, height = sprite.poses[0].objects[0]
    count, depth = len(sprite.poses), bn.bpp(sprite.bpp)
    tiles = bn.span(f"{name}.tiles", "tile", count * sprite.peak_bytes // 32)
    item = (
        f"constexpr inline sprite_item {bn.identifier(name)}(sprite_shape_size({width}, {height}),\n"
        f"    sprite_tiles_item({tiles}, {depth}, {count}),\n"
        f"    sprite_palette_item({bn.span(f'{name}.pal', 'color', colours)}, {depth}));"
    )
    return rows + bn.items("sprite", [(f"{name}.tiles", "tile"), (f"{name}.pal", "color")], [item])
