"""Tell whether a painting is fit to be split into layers: a figure on plain ground, with its limbs apart."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from halfword.compiler.arrays import Bools, Bytes
from halfword.compiler.diagnostics import Diagnostic
from halfword.compiler.geometry.islands import fill_holes
from halfword.compiler.parts.bones import Point
from halfword.compiler.parts.cel import Cel, colour_difference, count_nonzero, on_white
from halfword.compiler.parts.painting import VISIBLE_DIFFERENCE, background_colour

_ON_FIGURE = ("wrist_r", "wrist_l", "hip_r", "hip_l", "knee_r", "knee_l", "ankle_r", "ankle_l")
_APART = (
    ("wrist_r", "hip_r"),
    ("wrist_l", "hip_l"),
    ("wrist_r", "wrist_l"),
    ("knee_r", "knee_l"),
    ("ankle_r", "ankle_l"),
)


def unfit_to_split(painting: Bytes, keypoints: Mapping[str, Point]) -> Iterator[Diagnostic]:
    """Yield each reason why a painting is not fit. Ground that the figure encloses, like a white shirt, is figure."""
    flat = on_white(Cel(painting))
    is_painted = colour_difference(flat.rgba, background_colour(flat, figure_scale=0)) > VISIBLE_DIFFERENCE
    on_border = is_painted.copy()
    on_border[1:-1, 1:-1] = False
    if on_border.any():
        y, x = np.argwhere(on_border)[0]
        message = f"{count_nonzero(on_border):,} pixels of its border are not plain ground, such as ({x}, {y})"
        yield Diagnostic(message, "put the whole figure on one colour, with a margin all round")
        return  # the figure cannot be told from the ground

    figure = fill_holes(is_painted)
    on_figure = {}
    for name in _ON_FIGURE:
        if name not in keypoints:
            yield Diagnostic(f"the keypoint {name} was not detected", "add it, or paint the figure with it in view")
        elif not _sample(figure, keypoints[name], keypoints[name]).all():
            x, y = keypoints[name]
            message = f"the keypoint {name}, at ({x:.0f}, {y:.0f}), is off the figure"
            yield Diagnostic(message, "move it, or use the keypoints of this painting")
        else:
            on_figure[name] = keypoints[name]
    for first, second in _APART:
        if first in on_figure and second in on_figure and _sample(figure, on_figure[first], on_figure[second]).all():
            message = f"no ground shows between {first} and {second}"
            yield Diagnostic(message, "paint the figure with its legs apart and its hands away from its body")


def _sample(mask: Bools, start: Point, end: Point) -> Bools:
    """Read a mask along a line, at every half pixel."""
    height, width = mask.shape
    x, y = np.linspace(start, end, math.ceil(2 * math.dist(start, end)) + 1).astype(int).T
    return np.asarray(mask[y.clip(0, height - 1), x.clip(0, width - 1)])
