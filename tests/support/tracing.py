"""The rules that traced lines must obey, checked by brute force with no help from the tracer."""

import numpy as np

SOLID = [240, 241, 250, 251, 252, 254, 255]
# Palette index: the flags above the direction bits, and the friction.
KINDS = {253: (4, 64), 252: (8, 64), 251: (8, 64), 250: (0, 3), 249: (16, 64), 248: (32, 10)}
KINDS |= dict.fromkeys([240, 241, 254, 255], (0, 64))


def distances(points, line):
    start, delta = line[:2], line[2:4] - line[:2]
    along = np.clip((points - start) @ delta / max(delta @ delta, 1), 0, 1)
    return np.hypot(*(points - start - along[:, None] * delta).T)


def meets(line, others):
    def side(a, b, p):
        return np.sign((b - a)[..., 0] * (p - a)[..., 1] - (b - a)[..., 1] * (p - a)[..., 0])

    a, b, c, d = line[:2], line[2:4], others[:, :2], others[:, 2:4]
    boxes = ((np.minimum(a, b) <= np.maximum(c, d)) & (np.minimum(c, d) <= np.maximum(a, b))).all(axis=1)
    return boxes & (side(a, b, c) * side(a, b, d) <= 0) & (side(c, d, a) * side(c, d, b) <= 0)


def near(points, line, margin):
    low, high = np.minimum(line[:2], line[2:4]) - margin, np.maximum(line[:2], line[2:4]) + margin
    x, y = points.T
    return np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))


def broken_rules(picture, lines):
    pixels = np.argwhere(picture >= 240)[:, ::-1]
    kinds = np.array([KINDS.get(index, (0, 0)) for index in range(256)])[picture[picture >= 240]]
    covered = np.zeros(len(pixels), bool)
    broken = []
    for line in lines:
        if (line[1], line[0]) > (line[3], line[2]):
            broken.append(("does not start at the top", line.tolist()))
        close = near(pixels, line, 2)
        alike = close[(kinds[close] == (line[4] & ~3, line[5])).all(axis=1)]
        covered[alike[distances(pixels[alike], line) <= 1]] = True
        there = set(map(tuple, pixels[close].tolist()))
        for x, y in np.linspace(line[:2], line[2:4], min(2 * np.abs(line[2:4] - line[:2]).max() + 1, 300)).tolist():
            around = ((round(x) + i, round(y) + j) for i in (0, -1, 1, -2, 2) for j in (0, -1, 1, -2, 2))
            if not any(p in there and (p[0] - x) ** 2 + (p[1] - y) ** 2 <= 2.25 for p in around):
                broken.append(("strays", line.tolist()))
                break
    return broken + [("is on no line", pixel) for pixel in pixels[~covered].tolist()]


def loose_ends(picture, lines):
    """The ends of solid lines that meet no other, though another line's stroke is right beside them."""
    solid = lines[lines[:, 4] & (4 | 16 | 32) == 0]
    pixels = np.argwhere(np.isin(picture, SOLID))[:, ::-1]
    loose = []
    for number, line in enumerate(solid):
        others = np.delete(solid, number, axis=0)
        for end in (line[:2], line[2:4]):
            beside = pixels[near(pixels, np.tile(end, 2), 1)]
            beside = beside[distances(beside, line) >= 1]
            met = others[meets(line, others)]
            if len(beside) and not any(distances(end[None], other)[0] <= 3 for other in met):
                loose.append(end.tolist())
    return loose
