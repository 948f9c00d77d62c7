"""Heightmaps at their full precision: PNG, TIFF and PGM through Pillow, and numpy's own files."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, TiffImagePlugin

from halfword.compiler.diagnostics import error
from halfword.compiler.terrain.relief import Heights
from halfword.formats import picture

_NODATA = 42113  # GDAL's TIFF tag
_VOIDS = (-9999, -32767, -32768)  # what elevation models use without saying so
_BAND = 256  # rows

for _order, _raw in ((TiffImagePlugin.II, "F;64F"), (TiffImagePlugin.MM, "F;64BF")):  # Pillow can unpack doubles
    TiffImagePlugin.OPEN_INFO.setdefault((_order, 1, (3,), 1, (64,), ()), ("F", _raw))


def read(source: picture.Source, is_array: bool, nodata: float | None) -> Heights:
    values, declared = (_array(source), None) if is_array else _picture(source)
    missing = declared if nodata is None else nodata
    if missing is None and values.dtype.kind != "u" and (low := np.fmin.reduce(values, axis=None)) in _VOIDS:
        # It is a marker if no real height comes near it.
        missing = float(low) if np.min(values, where=values > low, initial=0) > low / 2 else None
    return Heights(values, missing)


def resized(heights: Heights, size: tuple[int, int]) -> Heights:
    """A pixel is missing if most of what it covers is."""
    if size == heights.size:
        return heights
    steps = [max(old // (4 * new), 1) for old, new in zip(heights.size, size, strict=True)]
    values = heights.values[steps[1] // 2 :: steps[1], steps[0] // 2 :: steps[0]].astype(np.float32)
    known = (np.abs(values) <= 1e30) & (values != heights.missing)
    whole = bool(known.all())
    method = Image.Resampling.BICUBIC if whole and size[0] > heights.size[0] else Image.Resampling.BILINEAR
    total = _pixels(Image.fromarray(np.where(known, values, np.float32(0))).resize(size, method))
    if not whole:
        share = _pixels(Image.fromarray(known.astype(np.float32)).resize(size, method))
        total = np.where(share < 0.5, np.float32("nan"), total / np.maximum(share, 0.5))
    return Heights(total, None, heights.wraps)


def _array(source: picture.Source) -> NDArray[Any]:
    try:
        values = np.load(source, mmap_mode="r" if isinstance(source, str) else None, allow_pickle=False)
        values = values.squeeze() if values.ndim > 2 else values
    except (ValueError, EOFError, AttributeError, SyntaxError, TypeError) as caught:
        raise error(f"is not a whole .npy file of numbers ({caught!s:.80})", "save it with numpy.save") from None
    if values.ndim > 2 or values.dtype.kind not in "iuf" or not 0 < values.size <= picture.MAX_PIXELS:
        help = f"a heightmap is one table of up to {picture.MAX_PIXELS:,} real numbers"
        raise error(f"is an array of {values.dtype} with the shape {values.shape}", help)
    return np.asarray(np.atleast_2d(values))


def _picture(source: picture.Source) -> tuple[NDArray[Any], float | None]:
    with picture.opened(source) as image:
        raw = image.tile[0].args if image.format == "PNG" else ""
        declared = getattr(image, "tag_v2", {}).get(_NODATA, image.info.get("transparency"))
        if image.format == "TIFF" and image.mode.startswith("RGB") and image.tag_v2[258][0] > 8:  # type: ignore[attr-defined]
            raise error("is a 16-bit TIFF in colour, which would lose precision", "save it as grey")
        if image.mode[0] in "IF" or (image.mode == "L" and declared is None):
            return _pixels(image), None if declared is None else float(str(declared).strip("\0"))
        if raw == "LA;16B":
            return _masked(*np.moveaxis(_unpacked(source, "RGBA").view(">u2"), 2, 0))
        channels = np.asarray(image.convert("RGBA"))
    values = channels[..., 0]
    if len(tinted := np.argwhere((values != channels[..., 1]) | (values != channels[..., 2]))[:1]):
        raise error(
            f"is in colour, as at ({tinted[0][1]}, {tinted[0][0]}); a heightmap is grey",
            "export the heights, not a view",
        )
    if raw in ("RGB;16B", "RGBA;16B"):  # Pillow keeps only the high bytes; read as little-endian, it gives the low
        values = values.astype(np.uint16) << 8 | _unpacked(source, str(raw)[:-1] + "L")[..., 0]
    return _masked(values, channels[..., 3])


def _masked(values: NDArray[Any], alpha: NDArray[Any]) -> tuple[NDArray[Any], None]:
    return (np.ascontiguousarray(values) if alpha.all() else np.where(alpha, values, np.float32("nan"))), None


def _unpacked(source: picture.Source, raw: str) -> NDArray[Any]:
    with picture.opened(source) as image:
        image.tile = [tile._replace(args=raw) for tile in image.tile]
        return _pixels(image)


def _pixels(image: Image.Image) -> NDArray[Any]:
    """In bands, since Pillow's own conversion holds two more copies."""
    first = np.asarray(image.crop((0, 0, image.width, 1)))
    out = np.empty((image.height, *first.shape[1:]), first.dtype.newbyteorder("="))
    for top in range(0, image.height, _BAND):
        out[top : top + _BAND] = image.crop((0, top, image.width, min(top + _BAND, image.height)))
    return out
