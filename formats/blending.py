"""Layer blending in 8 bits, rounded as Aseprite rounds it."""

from collections.abc import Callable

import numpy as np

from halfword.compiler.arrays import Bytes, Ints
from halfword.compiler.diagnostics import error

# In the order of their numbers in the file.
BLEND_MODES = (
    *("normal", "multiply", "screen", "overlay", "darken", "lighten", "color dodge", "color burn", "hard light"),
    *("soft light", "difference", "exclusion", "hue", "saturation", "color", "luminosity", "addition", "subtract"),
    "divide",
)


def multiply(a: Ints, b: Ints) -> Ints:
    """a * b / 255, to the nearest."""
    product = a * b + 128
    return np.asarray((product + (product >> 8)) >> 8)


_DRAWN: dict[str, Callable[[Ints, Ints], Ints]] = {
    "multiply": multiply,
    "screen": lambda below, above: below + above - multiply(below, above),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda below, above: np.abs(below - above),
    "addition": lambda below, above: np.minimum(below + above, 255),
    "subtract": lambda below, above: np.maximum(below - above, 0),
}


def blend(below: Bytes, above: Bytes, opacity: int, mode: str, layer: str) -> Bytes:
    """RGBA over RGBA. A mode has its effect as far as there is something below to blend with."""
    if mode != "normal" and mode not in _DRAWN:
        help = f"merge the layer down, or use normal, {', '.join(_DRAWN)}"
        raise error(f"layer {layer!r} has the blend mode {mode}, which Halfword does not draw", help)
    under, over = below.astype(np.int32), above.astype(np.int32)
    alpha = multiply(over[..., 3:], np.array(opacity))
    result = _over(under, over[..., :3], alpha)
    if mode != "normal":
        mixed = _over(under, _DRAWN[mode](under[..., :3], over[..., :3]), alpha)
        for share in (under[..., 3:], multiply(under[..., 3:], alpha)):
            result = result + multiply(mixed - result, share)
    return result.astype(np.uint8)


def _over(under: Ints, colour: Ints, alpha: Ints) -> Ints:
    total = alpha + under[..., 3:] - multiply(under[..., 3:], alpha)
    change = np.trunc((colour - under[..., :3]) * alpha / np.maximum(total, 1)).astype(np.int32)
    return np.concatenate([under[..., :3] + change, total], axis=-1)
