"""Read a compiled sprite back."""

from dataclasses import replace

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.graphics.sprite import Sprite
from halfword.formats import graphics
from halfword.formats import sprite as sprite_format
from halfword.tools.kinds.sprite.settings import Names
from halfword.tools.project.stored import Stored


def sprite_of(asset: Stored) -> Sprite:
    with blame(asset.path("palette")):
        palette = graphics.parse_palette(asset.read("palette"))
    with blame(asset.path("frames")):
        return named(sprite_format.parse(asset.read("frames"), asset.read("tiles"), palette), asset)


def named(sprite: Sprite, asset: Stored) -> Sprite:
    """With the names that the binary knows only by number."""
    names = asset.facts(Names)
    counts = len(sprite.tags), len(sprite.box_names), len(sprite.poses)
    if counts != (len(names.tag_names), len(names.box_names), len(names.fingerprints)):
        raise error("does not have the frames, tags and boxes that its record names", REBUILD)
    tags = [tag._replace(name=name) for tag, name in zip(sprite.tags, names.tag_names, strict=True)]
    return replace(sprite, tags=tags, box_names=names.box_names)
