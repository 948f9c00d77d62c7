"""Scale and move a cel. Shrinking averages areas; enlarging is bilinear, except by a whole number, for pixel art."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.geometry.boxes import area
from halfword.compiler.parts.cel import Cel


def resampled(cel: Cel, scale: float, offset: tuple[float, float] = (0, 0)) -> Cel:
    """What was at p is then at p * scale + offset."""
    if not area(cel.box) or (scale == 1 and offset[0] % 1 == offset[1] % 1 == 0):
        return Cel(cel.rgba, cel.x + round(offset[0]), cel.y + round(offset[1]))
    planes = np.ascontiguousarray(np.moveaxis(cel.rgba, 2, 0), np.float32)
    planes[:3] *= planes[3]
    planes, top = _rows(planes, scale, cel.y * scale + offset[1])
    planes, left = _rows(np.ascontiguousarray(planes.swapaxes(1, 2)), scale, cel.x * scale + offset[0])
    planes[:3] /= np.maximum(planes[3], 1e-6)
    return Cel(np.ascontiguousarray((planes + 0.5).astype(np.uint8).T), left, top).trimmed()


def _rows(planes: NDArray[Any], scale: float, start: float) -> tuple[NDArray[Any], int]:
    """Resample along the middle axis. Each new row is the mean over a stretch of the old."""
    size = planes.shape[1]
    stretch = 1 / scale if scale < 1 or scale % 1 == 0 else 1
    reach = stretch * scale / 2
    first, end = math.floor(start - reach + 0.5), math.ceil(start + size * scale + reach - 0.5)
    low = (np.arange(first, end) + 0.5 - start) / scale - stretch / 2
    out = np.zeros((len(planes), len(low), planes.shape[2]), np.float32)
    for step in range(min(math.ceil(stretch) + 1, size)):
        row = np.maximum(np.floor(low), 0) + step
        share = (np.minimum(row + 1, low + stretch) - np.maximum(row, low)).clip(0) * (row < size) / stretch
        taken = planes.take(row.astype(int), axis=1, mode="clip")
        taken *= share.astype(np.float32)[:, None]
        out += taken
    return out, first
