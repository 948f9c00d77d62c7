"""A picture at a place. It holds only its own box, so that work on it does not grow with the canvas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.arrays import Bools, Bytes, Floats
from halfword.compiler.graphics.frames import bounds

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are outside it
ART, SOLID = 9, 250  # the least alpha of each


@dataclass(frozen=True, eq=False)
class Cel:
    rgba: Bytes  # (height, width, 4), not premultiplied
    x: int = 0
    y: int = 0

    @property
    def box(self) -> Box:
        return self.x, self.y, self.x + self.rgba.shape[1], self.y + self.rgba.shape[0]

    @property
    def alpha(self) -> Bytes:
        return self.rgba[..., 3]

    @property
    def art(self) -> Bools:
        return self.alpha >= ART

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.alpha))

    @property
    def is_hard(self) -> bool:
        """Whether no pixel is partly transparent, as in pixel art."""
        return not (self.alpha - np.uint8(1) < 254).any()

    def within(self, box: Box) -> "Cel":
        """A copy with that box, transparent where this has nothing."""
        out = Cel(np.zeros((box[3] - box[1], box[2] - box[0], 4), np.uint8), *box[:2])
        shared = meet(box, self.box)
        out.rgba[slices(shared, box)] = self.rgba[slices(shared, self.box)]
        return out

    def where(self, mask: Bools) -> "Cel":
        """A copy with only those pixels."""
        return Cel((words(self.rgba) * mask)[..., None].view(np.uint8), self.x, self.y)

    def trimmed(self) -> "Cel":
        """Cropped to what shows, and with no colour hidden under transparency."""
        x, y, width, height = bounds(shown := self.alpha > 0)
        inside = np.s_[y : y + height, x : x + width]
        return Cel(self.rgba[inside], self.x + x, self.y + y).where(shown[inside])


def words(rgba: Bytes) -> NDArray[Any]:
    """Each pixel as one number."""
    return rgba.view("<u4")[..., 0]


def count(mask: NDArray[Any]) -> int:
    return int(np.count_nonzero(mask))


def meet(a: Box, b: Box) -> Box:
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return left, top, max(min(a[2], b[2]), left), max(min(a[3], b[3]), top)


def union(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*([box for box in boxes if area(box)] or [(0, 0, 0, 0)]), strict=True)
    return min(left), min(top), max(right), max(bottom)


def grown(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def size_of(box: Box) -> tuple[int, int]:
    return box[2] - box[0], box[3] - box[1]


def area(box: Box) -> int:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def slices(inner: Box, outer: Box) -> tuple[slice, slice]:
    """Of an array that covers `outer`."""
    return np.s_[inner[1] - outer[1] : inner[3] - outer[1], inner[0] - outer[0] : inner[2] - outer[0]]


def centres(box: Box) -> tuple[Floats, Floats]:
    """The x and y of its pixels' centres, as a row and a column."""
    return np.arange(box[0] + 0.5, box[2], dtype=float)[None], np.arange(box[1] + 0.5, box[3], dtype=float)[:, None]


def stack(cels: Sequence[Cel], box: Box | None = None) -> Cel:
    """Each over those before it. Only partly transparent pixels need arithmetic, and they are few."""
    box = box or union(cel.box for cel in cels)
    out = Cel(np.zeros((*size_of(box)[::-1], 4), np.uint8), *box[:2])
    for cel in cels:
        shared = meet(box, cel.box)
        below, above = out.rgba[slices(shared, box)], cel.rgba[slices(shared, cel.box)]
        alpha = above[..., 3]
        at = np.nonzero(alpha - np.uint8(1) < 254)
        under, over = below[at].astype(np.float32), above[at].astype(np.float32)
        total = over[:, 3:] + under[:, 3:] * (1 - over[:, 3:] / 255)
        below[at] = np.rint(np.hstack([under[:, :3] + (over - under)[:, :3] * over[:, 3:] / total, total]))
        np.copyto(words(below), words(above), where=alpha == 255)
    return out


def on_white(cel: Cel) -> Cel:
    return stack([Cel(np.full_like(cel.rgba, 255), cel.x, cel.y), cel])


def difference(a: Bytes, b: Bytes, channels: int = 3) -> Bytes:
    """The largest gap in any channel."""
    gaps = np.maximum(a, b) - np.minimum(a, b)
    most = gaps[..., 0]
    for channel in range(1, channels):
        most = np.maximum(most, gaps[..., channel])
    return most
