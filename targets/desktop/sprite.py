"""A sprite as a PNG atlas of trimmed frames, and JSON."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from halfword.compiler.graphics.frames import Rect
from halfword.compiler.graphics.sprite import Sprite
from halfword.formats import json_text
from halfword.targets.desktop.packing import pack
from halfword.targets.desktop.tiles import png_of


class Frame(Struct):
    name: str
    box: Rect  # in the atlas: x, y, width, height
    offset: tuple[int, int]  # of its top left, from the origin
    mirror: int  # mirrored, x becomes this minus x
    duration: int  # milliseconds
    boxes: dict[str, Rect]  # hit boxes, from the origin


class Tag(Struct):
    name: str
    frames: list[int]
    repeat: int  # 0 for ever


class Sheet(Struct, kw_only=True):
    """A sprite's frames in an atlas, and the tags that play them."""

    version: Literal[1] = 1
    atlas: str
    frames: list[Frame]
    tags: list[Tag]


def sprite_files(name: str, sprite: Sprite, frame_names: Sequence[str]) -> dict[str, bytes]:
    pictures = [sprite.picture(number) for number in range(len(sprite.poses))]
    distinct = {pose.graphic: colours for pose, (colours, _, _) in zip(sprite.poses, pictures, strict=True)}
    places, (width, height) = pack([(colours.shape[1], colours.shape[0]) for colours in distinct.values()])
    atlas, boxes = np.zeros((height, width), np.uint16), {}
    for (graphic, colours), (x, y) in zip(distinct.items(), places, strict=True):
        atlas[y : y + colours.shape[0], x : x + colours.shape[1]] = colours
        boxes[graphic] = x, y, colours.shape[1], colours.shape[0]
    frames = [
        Frame(
            title.encode(errors="replace").decode(),
            boxes[pose.graphic],
            (x, y),
            pose.mirror,
            pose.duration,
            {n: b for n, b in zip(sprite.box_names, pose.boxes, strict=True) if b[2]},
        )
        for title, pose, (_, x, y) in zip(frame_names, sprite.poses, pictures, strict=True)
    ]
    sheet = Sheet(atlas=f"{name}.atlas.png", frames=frames, tags=[Tag(*tag) for tag in sprite.tags])
    return {f"{name}.sprite.json": json_text.write(sheet), sheet.atlas: png_of(atlas)}
