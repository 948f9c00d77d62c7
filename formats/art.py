"""Any picture as Art: 15-bit colours, with its own indices when it has a palette."""

import numpy as np
from PIL import ImageSequence

from halfword.compiler.arrays import Bytes
from halfword.compiler.diagnostics import error
from halfword.compiler.graphics.art import OPAQUE, Art, art_from_rgba, from_rgba
from halfword.formats import picture

MAX_FRAMES = 8192


def read(source: picture.Source, threshold: int = 128) -> Art:
    """Alpha of `threshold` and up is opaque."""
    return _art(picture.load(source), threshold)


def read_frames(source: picture.Source, threshold: int = 128) -> tuple[list[tuple[Art, int | None]], int]:
    """A still picture or each frame of an animated one, with its milliseconds; and how often it plays, or 0."""
    with picture.opened(source) as image:
        if image.format == "PSD" or not getattr(image, "is_animated", False):
            return [(_art(picture.decode(image), threshold), None)], 0
        check_frame_count(getattr(image, "n_frames", 1), image.width * image.height)
        # A GIF counts the repeats after the first play. One that does not say is taken to loop, as editors show it.
        plays = (loops := image.info.get("loop", 0)) and loops + (image.format == "GIF")
        first = _art(picture.decode(image), threshold)
        frames = [
            (art_from_rgba(picture.rgba(frame), threshold), round(frame.info.get("duration", 0)) or None)
            for frame in ImageSequence.Iterator(image)
        ]
        frames = frames[bool(image.info.get("default_image")) :]  # what a viewer without APNG shows
    if first.implied and first.palette is not None and not first.colours[0, 0]:
        # Pillow gives later frames in true colour, so index 0 can be followed only by its colour.
        frames = [(art.with_implied(first.backdrop), duration) for art, duration in frames]
    return frames, min(plays, 0xFFFF)


def check_frame_count(count: int, pixels_each: int) -> None:
    if count > MAX_FRAMES or count * pixels_each > picture.MAX_PIXELS:
        limits = f"{MAX_FRAMES:,} frames and {picture.MAX_PIXELS:,} pixels in all"
        raise error(f"has {count:,} frames of {pixels_each:,} pixels; the limits are {limits}")


def indexed_art(indices: Bytes, rgba: Bytes, threshold: int, implied: bool = False) -> Art:
    """`rgba` is the palette, (256, 4)."""
    palette = from_rgba(rgba, threshold)
    if implied:
        palette[0] &= OPAQUE - 1
    return Art(indices, palette, int(palette[np.argmax(palette < OPAQUE)]) & ~OPAQUE, implied)


def _art(loaded: picture.Picture, threshold: int) -> Art:
    image, indices = loaded
    if indices is None or image.mode == "PA":
        return art_from_rgba(picture.rgba(image), threshold)
    table = np.zeros((256, 4), np.uint8)
    colours = np.array(image.getpalette("RGBA") or [v for grey in range(256) for v in (grey, grey, grey, 255)]).reshape(
        -1, 4
    )
    table[:, 3], table[: len(colours)] = 255, colours
    clear = image.info.get("transparency", b"")
    if isinstance(clear, int):
        table[clear & 255, 3] = 0
    elif clear:
        table[: len(clear), 3] = list(clear[:256])
    return indexed_art(
        indices, table, threshold, implied=not image.has_transparency_data and bool((table[:, 3] == 255).all())
    )
