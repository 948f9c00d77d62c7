"""Place rectangles in an atlas, on shelves, tallest first."""

import math
from collections.abc import Sequence

GUTTER = 1  # pixels, so that filtering does not bleed one picture into the next


def pack(sizes: Sequence[tuple[int, int]]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    """Each rectangle's corner, and the atlas's size."""
    area = sum((width + GUTTER) * (height + GUTTER) for width, height in sizes)
    side = max([math.isqrt(area) * 9 // 8, *(width for width, _ in sizes), 1])
    places, x, y, shelf = [(0, 0)] * len(sizes), 0, 0, 1
    for number in sorted(range(len(sizes)), key=lambda n: -sizes[n][1]):
        width, height = sizes[number]
        if x + width > side:
            x, y, shelf = 0, y + shelf + GUTTER, 1
        places[number], x, shelf = (x, y), x + width + GUTTER, max(shelf, height)
    return places, (side, y + shelf)
