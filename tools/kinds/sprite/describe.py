"""A sprite's files as text or JSON."""

from pathlib import Path

import numpy as np

from halfword.compiler.graphics.sprite import Sprite
from halfword.tools.kinds.contract import Options
from halfword.tools.kinds.shared.views import describe_palette, describe_tiles
from halfword.tools.kinds.sprite.stored import sprite_of
from halfword.tools.project.stored import asset_of


def describe(path: Path, style: str, options: Options) -> object:
    return describe_sprite(sprite_of(asset_of(path)), path, style)


def describe_sprite(sprite: Sprite, path: Path, style: str) -> object:
    if path.suffix == ".pal":
        return describe_palette(sprite.palette, 0, style)
    if path.suffix == ".tiles":
        return describe_tiles(np.concatenate(sprite.graphics), sprite.bpp, style)
    if style == "json":
        frames = [
            pose._asdict() | {"boxes": dict(zip(sprite.box_names, pose.boxes, strict=True))} for pose in sprite.poses
        ]
        return {
            "bpp": sprite.bpp,
            "peak_vram": sprite.peak_bytes,
            "frames": frames,
            "tags": [t._asdict() for t in sprite.tags],
        }
    rows = [f"{len(sprite.poses)} frames at {sprite.bpp} bpp; the largest takes {sprite.peak_bytes:,} bytes of VRAM"]
    for number, pose in enumerate(sprite.poses):
        objects = [f"{width}x{height} at ({x}, {y})" for x, y, width, height in pose.objects]
        boxes = [f"box {name!r} {box}" for name, box in zip(sprite.box_names, pose.boxes, strict=True) if box[2]]
        rows.append(f"frame {number}: {', '.join([f'{pose.duration} ms', *objects, *boxes])}")
    return "\n".join([*rows, *tag_rows(sprite), ""]) if style == "text" else None


def tag_rows(sprite: Sprite) -> list[str]:
    return [
        f"tag {tag.name!r}: {' '.join(map(str, tag.frames))}, {f'{tag.repeat} times' if tag.repeat else 'looping'}"
        for tag in sprite.tags
    ]
