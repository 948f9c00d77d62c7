"""Bone heat by plain successive over-relaxation, as a reference."""

import math

import numpy as np


def relax(domain, owners, bone):
    """One bone's field over the whole picture, in row-major sweeps from 0."""
    height, width = domain.shape
    field = (owners == bone).astype(float).ravel().tolist()
    free = []
    for y, x in np.argwhere(domain & (owners < 0)).tolist():
        around = [(y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)]
        free.append(
            (y * width + x, [j * width + i for j, i in around if 0 <= j < height and 0 <= i < width and domain[j, i]])
        )
    omega = 2 / (1 + math.pi / max(height, width))
    for _ in range(20000):
        most = 0
        for pixel, around in free:
            change = omega * (sum(field[other] for other in around) / len(around) - field[pixel])
            field[pixel] += change
            most = max(most, abs(change))
        if most < 1e-7:
            return np.reshape(field, domain.shape)
    raise AssertionError("the relaxation did not settle")
