"""Blend modes, on channels from 0 to 1. To add one, write a function of `a` and `b` and give it a row in BLENDS."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]  # float32, or shapes that broadcast to (3, pixels)
Blend = Callable[[Values, Values, Values], Values]

_TINY = 1e-6  # in single precision, black and white are only this exact


def _towards(result: Callable[[Values, Values], Values]) -> Blend:
    """The factor says how far to go from `a` to the result."""

    def blend(a: Values, b: Values, factor: Values) -> Values:
        return np.asarray(a + factor * (np.clip(result(a, b), 0, 1) - a))

    return blend


def _overlay(a: Values, b: Values) -> Values:
    return np.asarray(np.where(a < 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b)))


def _over(top: Values, bottom: Values) -> Values:
    """A quotient, which is 1 where there is none."""
    return np.where(bottom < _TINY, 1, top / np.maximum(bottom, _TINY))


BLENDS: dict[str, Blend] = {
    "Normal": lambda a, b, factor: np.minimum(a, b) + factor * np.abs(a - b),
    "Normal2": lambda a, b, factor: a + factor * (b - a),
    "Multiply": _towards(np.multiply),
    "Screen": _towards(lambda a, b: 1 - (1 - a) * (1 - b)),
    "Overlay": _towards(_overlay),
    "Hard Light": _towards(lambda a, b: _overlay(b, a)),
    "Soft Light": _towards(lambda a, b: a + (b - 0.5) * (0.5 - np.square(a - 0.5))),
    "Dodge": _towards(lambda a, b: _over(b, 1 - a)),
    "Burn": _towards(lambda a, b: 1 - _over(1 - b, a)),
    "Divide": _towards(_over),
    "Addition": _towards(np.add),
    "Subtract": _towards(np.subtract),
    "Difference": _towards(lambda a, b: np.abs(a - b)),
    "Darken Only": _towards(np.minimum),
    "Lighten Only": _towards(np.maximum),
}
ALIASES = {"colorlerp": "Normal", "colorlerp2": "Normal2"}
