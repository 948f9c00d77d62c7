"""Scale and move a cel. Shrinking averages areas; enlarging is bilinear, except by a whole number, for pixel art."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.geometry.boxes import area
from halfword.compiler.parts.cel import Cel, packed_pixels


def resampled(cel: Cel, scale: float, offset: tuple[float, float] = (0, 0)) -> Cel:
    """Resample a cel so that what was at p is at p * scale + offset."""
    offset_x, offset_y = offset
    moves_by_whole_pixels = scale == 1 and offset_x % 1 == 0 and offset_y % 1 == 0
    if moves_by_whole_pixels or not area(cel.box):
        return Cel(cel.rgba, cel.x + round(offset_x), cel.y + round(offset_y))

    planes = np.ascontiguousarray(np.moveaxis(cel.rgba, 2, 0), np.float32)  # (channel, y, x)
    planes[:3] *= planes[3]  # premultiplied, so that transparent pixels lend no colour
    planes, top = _resample_rows(planes, scale, cel.y * scale + offset_y)
    planes = np.ascontiguousarray(planes.swapaxes(1, 2))  # (channel, x, y)
    planes, left = _resample_rows(planes, scale, cel.x * scale + offset_x)
    planes[:3] /= np.maximum(planes[3], 1e-6)
    rgba = np.ascontiguousarray((planes + 0.5).astype(np.uint8).T)
    return Cel(rgba, left, top).trimmed()


def scale2x(cel: Cel) -> Cel:
    """Double pixel art by Scale2x, which makes its staircases into slopes and mixes no colours."""
    centre = packed_pixels(cel.rgba) * (cel.alpha > 0)
    padded = np.pad(centre, 1)
    above_and_below = padded[:-2, 1:-1], padded[2:, 1:-1]
    left_and_right = padded[1:-1, :-2], padded[1:-1, 2:]
    is_on_slope = np.not_equal(*above_and_below) & np.not_equal(*left_and_right)

    doubled = np.empty((2 * cel.height, 2 * cel.width), "<u4")
    for row, vertical in enumerate(above_and_below):
        for column, horizontal in enumerate(left_and_right):
            doubled[row::2, column::2] = np.where(is_on_slope & (vertical == horizontal), vertical, centre)
    return Cel(doubled[..., None].view(np.uint8), 2 * cel.x, 2 * cel.y)


def _resample_rows(planes: NDArray[Any], scale: float, start: float) -> tuple[NDArray[Any], int]:
    """Box-filter along the middle axis, whose first edge lands at `start`. Also return the first new row's number."""
    channels, old_rows, columns = planes.shape
    # The filter's width, in old rows. A box that is one old row wide interpolates linearly.
    window = 1 / scale if scale < 1 or scale % 1 == 0 else 1
    radius = window * scale / 2  # in new rows
    first = math.floor(start - radius + 0.5)
    end = math.ceil(start + old_rows * scale + radius - 0.5)
    window_starts = (np.arange(first, end) + 0.5 - start) / scale - window / 2

    result = np.zeros((channels, len(window_starts), columns), np.float32)
    for tap in range(min(math.ceil(window) + 1, old_rows)):
        row = np.maximum(np.floor(window_starts), 0) + tap
        overlap = np.minimum(row + 1, window_starts + window) - np.maximum(row, window_starts)
        weight = overlap.clip(0) * (row < old_rows) / window
        samples = planes.take(row.astype(int), axis=1, mode="clip")
        samples *= weight.astype(np.float32)[:, None]
        result += samples
    return result, first
