"""Pictures in any format that Pillow reads, with the size limit checked before decoding."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError

from halfword.compiler.arrays import Bytes
from halfword.compiler.diagnostics import HalfwordError, error

MAX_PIXELS = 256_000_000

Source = str | BinaryIO  # a path lets Pillow load only the plug-in for its suffix


def load(source: Source) -> Image.Image:
    """Decode a still picture."""
    with opened(source) as image:
        # A Photoshop file's frames are its layers, and it opens on their composite.
        if image.format != "PSD" and getattr(image, "is_animated", False):
            raise error("has several frames or pages; one still picture is needed", "export one frame")
        image.load()
        return image


@contextmanager
def opened(source: Source) -> Iterator[ImageFile.ImageFile]:
    """A picture whose header has been read. What goes wrong while it is open is reported as its fault."""
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_PIXELS
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", Image.DecompressionBombWarning)
            with Image.open(source) as image:
                yield image
    except HalfwordError:
        raise
    except (Image.DecompressionBombWarning, Image.DecompressionBombError):
        raise error(f"has more than {MAX_PIXELS:,} pixels, the limit for a picture", "split it") from None
    except UnidentifiedImageError:
        raise error("is not a picture in a known format, or is cut short", "export it again, as PNG") from None
    except Exception as caught:  # Pillow's decoders raise many types on damaged data
        if isinstance(caught, OSError) and caught.filename:
            raise
        raise error(f"the picture is truncated or damaged ({caught})", "export it again") from None
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def is_indexed(image: Image.Image) -> bool:
    # Pillow drops a palette that is a ramp of greys, but these formats always have one.
    return image.mode in ("P", "PA") or (image.mode == "L" and image.format in ("PCX", "GIF", "BMP"))


def indices(image: Image.Image) -> Bytes:
    """An indexed picture's pixels, (height, width)."""
    return _pixels(image.getchannel(0) if image.mode == "PA" else image)


def rgba(image: Image.Image) -> Bytes:
    """Any picture's colours, (height, width, 4)."""
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit greys to 8 bits instead of scaling them.
        deep = np.asarray(image)
        grey = (deep >> 8).astype(np.uint8)
        return np.dstack([grey, grey, grey, np.uint8(255) * (deep != image.info.get("transparency", -1))])
    return _pixels(image if image.mode == "RGBA" else image.convert("RGBA"))


def png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG")
    return out.getvalue()


def _pixels(image: Image.Image) -> Bytes:
    """Like `np.asarray`, but with one copy of the pixels where that makes three."""
    shape = (image.height, image.width, 4) if image.mode == "RGBA" else (image.height, image.width)
    pixels = np.empty(shape, np.uint8)
    view = Image.frombuffer(image.mode, image.size, pixels, "raw", image.mode, 0, 1)
    view.im.paste(image.im, (0, 0, *image.size))
    return pixels
