"""The baked form: every frame is rendered ahead of time, and becomes a frame of an ordinary sprite."""

import math
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.boxes import size_of
from halfword.compiler.graphics.art import to_art, to_picture
from halfword.compiler.graphics.frames import Animation, SpriteFrame, Tag, bounds
from halfword.compiler.graphics.marks import Marks
from halfword.compiler.graphics.picture import Picture
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.resample import resampled
from halfword.compiler.rig.model import Rig
from halfword.compiler.rig.motion import Clip
from halfword.compiler.rig.render import Renderer
from halfword.compiler.rig.screen import ScreenTransform
from halfword.compiler.rig.sockets import Marker
from halfword.compiler.rig.timeline import make_timeline

_MAX_SUPERSAMPLING = 4  # samples across a pixel, where the art has that much detail


class _BakedImage(NamedTuple):
    """A trimmed frame in the console's colours. It is hashable, so that equal frames are found."""

    left: int
    top: int
    width: int
    colours: bytes  # 16 bits each


_EMPTY_IMAGE = _BakedImage(left=0, top=0, width=1, colours=bytes(2))


def bake(rig: Rig, screen: ScreenTransform, fps: int, max_side: int) -> Animation:
    """Render all of a rig's clips as one sprite animation, with a tag for each. No frame may be over `max_side`."""
    supersampling = min(math.ceil(1 / screen.scale), _MAX_SUPERSAMPLING)
    renderer = Renderer(screen.scale * supersampling, screen.origin, smooth=not rig.is_pixel_art(screen.scale))

    def render(clip: Clip, times: list[float]) -> list[_BakedImage]:
        images = []
        for time, frame in zip(times, rig.frames(clip, times), strict=True):
            box = renderer.box_around([frame]) if frame else (0, 0, 0, 0)
            side = max(size_of(box)) // supersampling
            if side > max_side:
                too_large = f"at {time:.3g} s, clip {clip.name!r} is {side:,} pixels across"
                raise error(f"{too_large}; a frame is at most {max_side}", "lower gba.height, or move its parts less")
            images.append(_to_baked_image(resampled(renderer.draw(frame, box), 1 / supersampling)))
        return images

    marker = Marker(rig)

    def mark(clip: Clip, times: list[float]) -> list[Marks]:
        return marker.marks(clip, times, screen.matrix() @ clip.skin_matrices(rig.skeleton, np.array(times)))

    timed_images, tags, marks = make_timeline(rig, fps, render, mark)
    names = _frame_names(tags)
    frames = []
    for number, (image, duration) in enumerate(timed_images):
        colours = np.frombuffer(image.colours, np.uint16).reshape(-1, image.width)
        frames.append(
            SpriteFrame(
                to_picture(colours), names[number], duration, pivot=(-image.left, -image.top), marks=marks[number]
            )
        )
    return Animation(frames, tags)


def _to_baked_image(cel: Cel) -> _BakedImage:
    if not cel.rgba.size:
        return _EMPTY_IMAGE
    colours = to_art(Picture(cel.rgba)).colours
    x, y, width, height = bounds(colours > 0)
    if not width:
        return _EMPTY_IMAGE
    return _BakedImage(cel.x + x, cel.y + y, width, colours[y : y + height, x : x + width].tobytes())


def _frame_names(tags: list[Tag]) -> dict[int, str]:
    """Name each frame after the first clip that has it, and its last step there."""
    names = {}
    for tag in reversed(tags):
        for step, frame in enumerate(tag.frames):
            names[frame] = f"{tag.name} {step}"
    return names
