"""Heights from a seed: rolling ground with ridges on its high parts, in a sea. A seed is the same land at any size."""

import numpy as np

from halfword.compiler.terrain.noise import BASES, Fractal, Values, random_origin

_SEA = -0.3  # all below this is level, so that the lowest land type has room


def generate(seed: int, size: tuple[int, int], wraps: bool, rows: range) -> Values:
    """Some rows of it. A map that tiles has no edge for a sea to be at."""
    x, y, side = np.arange(size[0], dtype=float), np.array(rows, float), max(size)

    def noise(layer: int, features: float, depth: float, dimension: float) -> Values:
        fractal = Fractal(BASES["NewPerlin"], side / features, 2.03, depth, dimension)
        return fractal.over(x, y, random_origin((3 * seed + layer) % 2**32), size if wraps else None)

    detail = min(max(side.bit_length() - 3, 3), 9)
    ground = noise(0, 3, detail, 1.1) * 0.75
    if not wraps:
        across, down = (
            np.square((2 * at + 1) / whole - 1).astype(np.float32) for at, whole in ((x, size[0]), (y, size[1]))
        )
        ground += 0.52 - 1.15 * (across + down[:, None])
    ridges = 1 - np.abs(noise(1, 5, detail - 1, 1.05))
    ground += np.square(ridges) * (ground + 0.05).clip(0, 0.5) * 1.1
    return np.asarray(np.maximum(ground, _SEA))
