"""Draw a line one pixel wide around a figure."""

from collections.abc import Sequence

import numpy as np

from halfword.compiler.arrays import Bools, Floats
from halfword.compiler.geometry.boxes import grown
from halfword.compiler.graphics.picture import Rgb
from halfword.compiler.rig.skeleton import transform_points
from halfword.compiler.rig.small.drawing import Drawing, neighbours

_MIN_EXPOSURE = 0.1  # the share of a part's frames in which a pixel of its outline is on the figure's edge


def outlined(drawing: Drawing, colour: Rgb) -> Drawing:
    """Outline a whole frame."""
    padded, ring = _with_ring(drawing)
    padded.cel.rgba[ring] = (*colour, 255)
    return padded


def outlined_parts(parts: Sequence[Drawing], matrices: Floats, is_shown: Bools, colour: Rgb) -> list[Drawing]:
    """Outline a cut-out's parts, but not where others keep covering the line, as at a joint or around an eye.

    `matrices` is (parts, frames, 3, 3), and `is_shown` is (parts, frames).
    """
    inverses = np.linalg.pinv(matrices).astype(float)
    results = []
    for number, part in enumerate(parts):
        padded, ring = _with_ring(part)
        rows, columns = np.nonzero(ring)
        centres = np.stack([columns, rows], axis=1) + padded.cel.position + 0.5
        frames = is_shown[number]
        on_screen = transform_points(matrices[number, frames], centres)
        is_covered = np.zeros(on_screen.shape[:2], bool)
        for other, inverse, is_other_shown in zip(parts, inverses, is_shown, strict=True):
            is_covered |= _is_on(other, transform_points(inverse[frames], on_screen)) & is_other_shown[frames, None]
        is_exposed = (~is_covered).sum(axis=0) > _MIN_EXPOSURE * frames.sum()
        padded.cel.rgba[rows[is_exposed], columns[is_exposed]] = (*colour, 255)
        results.append(padded.trimmed())
    return results


def _with_ring(drawing: Drawing) -> tuple[Drawing, Bools]:
    """Pad a drawing, and mark the empty pixels that share a side with its art."""
    padded = drawing.within(grown(drawing.cel.box, 1))
    near = neighbours(padded.mask)
    return padded, (near[0, 1] | near[1, 0] | near[1, 2] | near[2, 1]) & ~padded.mask


def _is_on(drawing: Drawing, points: Floats) -> Bools:
    x, y = np.moveaxis(np.floor(points - drawing.cel.position).astype(int), -1, 0)
    with_margin = np.pad(drawing.mask, (0, 1))
    return np.asarray(with_margin[y.clip(-1, drawing.cel.height), x.clip(-1, drawing.cel.width)])
