"""The triangle renderer. It draws as a GPU does: bilinear, from premultiplied 8-bit textures.

A pixel is one 64-bit word with a channel in each 16-bit lane, so that one numpy step works on all four. Texture
coordinates are fixed-point, in 256ths of a texel.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from halfword.compiler.arrays import Bytes, Floats, Ints, start_offsets
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.boxes import Box, area, grown, size_of
from halfword.compiler.geometry.fill import gradients, triangle_spans
from halfword.compiler.graphics.picture import HALF_ALPHA
from halfword.compiler.parts.cel import Cel, is_translucent
from halfword.compiler.parts.model import MAX_PICTURE_SIDE
from halfword.compiler.parts.resample import resampled
from halfword.compiler.rig.model import Piece, PosedPiece, double_areas

_WidePixels = NDArray[Any]  # 64-bit words

_LANE_MASK = np.uint64(0x00FF_00FF_00FF_00FF)
_LANE_HALF = np.uint64(0x0080_0080_0080_0080)  # added before a shift, to round
_ALPHA_SHIFT = 48
_FRACTION_BITS = 8
_TEXEL = 1 << _FRACTION_BITS
_BATCH_PIXELS = 16384  # drawn at a time, to stay in the cache
_MAX_SIDE = 2 * MAX_PICTURE_SIDE


class _Texture(NamedTuple):
    texels: _WidePixels  # row after row
    near_art: NDArray[Any]  # whether a texel, or one just right of or below it, is visible
    size: tuple[int, int]
    corners: Floats  # (triangles, 3, 2): texture coordinates, from the first texel's centre


class Renderer:
    """Draws posed pieces. A point p of rig space is drawn at (p - origin) * scale, and boxes are in those pixels."""

    def __init__(self, scale: float = 1, origin: tuple[float, float] = (0, 0), smooth: bool = True) -> None:
        self.scale = scale
        self.origin = np.array(origin, float)
        self.smooth = smooth  # bilinear, or else nearest-neighbour
        self._textures: dict[Piece, _Texture] = {}

    def box_around(self, frames: Iterable[Sequence[PosedPiece]]) -> Box:
        """Find the box that holds every piece of every frame."""
        vertices = self._to_pixels(np.concatenate([posed.vertices for frame in frames for posed in frame]))
        left, top = vertices.min(axis=0) + 1e-6
        right, bottom = vertices.max(axis=0) - 1e-6
        if not max(right - left, bottom - top) <= _MAX_SIDE:  # written so that NaN fails too
            raise error(f"its poses reach over {_MAX_SIDE:,} pixels", "use less translation or scale in its clips")
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

    def draw(self, frame: Sequence[PosedPiece], box: Box, owners: Ints | None = None) -> Cel:
        """Draw pieces, from back to front, onto a transparent cel that covers `box`.

        `owners` has an entry for each pixel. Where a piece is at least half opaque, it writes its index in `frame`.
        """
        left, top, _, _ = box
        rgba = self.draw_premultiplied(frame, box, owners)
        _unpremultiply_in_place(rgba)
        return Cel(rgba, left, top)

    def draw_premultiplied(self, frame: Sequence[PosedPiece], box: Box, owners: Ints | None = None) -> Bytes:
        """Draw pieces as (height, width, 4). Compare pictures in this form, in which unseen colour does not count."""
        left, top, _, _ = box
        width, height = size_of(box)
        canvas = np.zeros(area(box), "<u8")
        if frame:
            corners = np.concatenate([vertices[piece.mesh.triangles] for piece, vertices in frame])
            textures = [self._texture(piece) for piece, _ in frame]
            self._rasterise(canvas, width, height, textures, self._to_pixels(corners) - (left, top), owners)
        return canvas.view("<u2").astype(np.uint8).reshape(height, width, 4)

    def _to_pixels(self, points: Floats) -> Floats:
        return np.asarray((points - self.origin) * self.scale)

    def _texture(self, piece: Piece) -> _Texture:
        if piece not in self._textures:
            self._textures[piece] = self._make_texture(piece)
        return self._textures[piece]

    def _make_texture(self, piece: Piece) -> _Texture:
        """Art that is drawn small is shrunk beforehand, onto the pixel grid that it is drawn on at rest."""
        scale = min(self.scale, 1)
        offset = -self.origin * scale if scale < 1 else np.zeros(2)
        cel = resampled(piece.cel, scale, (offset[0], offset[1]))
        cel = cel.within(grown(cel.box, 2))
        texels = premultiply(cel.rgba).astype("<u2").view("<u8").ravel()
        near_art = texels > 0
        near_art[:-1] |= near_art[1:]
        near_art[: -cel.width] |= near_art[cel.width :]
        vertices = piece.mesh.vertices * scale + offset - cel.position - 0.5
        return _Texture(texels, near_art, size_of(cel.box), vertices[piece.mesh.triangles] * _TEXEL)

    def _rasterise(
        self,
        canvas: _WidePixels,
        width: int,
        height: int,
        textures: list[_Texture],
        corners: Floats,
        owners: Ints | None,
    ) -> None:
        """Find the spans of every piece's triangles together, then paint them a piece at a time."""
        has_area = np.flatnonzero(np.abs(double_areas(corners)) > 1e-6)
        corners = corners[has_area]
        uv_corners = np.concatenate([texture.corners for texture in textures])[has_area]
        triangle_counts = [len(texture.corners) for texture in textures]
        texture_of_triangle = np.repeat(np.arange(len(textures)), triangle_counts)[has_area]

        # From here on, arrays have an entry for each span. Texture coordinates are linear along one.
        triangles, rows, columns, lengths = triangle_spans(corners, width, height)
        uv_per_x, uv_per_y, uv_at_origin = gradients(corners, uv_corners)[:, triangles]
        rounding = 0.5 if self.smooth else _TEXEL // 2
        first_uv = uv_at_origin + uv_per_x * (columns[:, None] + 0.5) + uv_per_y * (rows[:, None] + 0.5) + rounding
        uv_lines = np.array([*first_uv.T, *uv_per_x.T], np.float32)  # u, v, du and dv
        texture_numbers = texture_of_triangle[triangles]
        first_pixels = start_offsets(lengths)  # pixels are numbered through all the spans
        to_canvas = rows * width + columns - first_pixels

        # A batch ends where the texture changes, or when it is large enough.
        batch_numbers = first_pixels // _BATCH_PIXELS + texture_numbers
        batch_starts = np.flatnonzero(np.diff(batch_numbers, prepend=-1)).tolist()
        for start, end in pairwise([*batch_starts, len(lengths)]):
            texture = textures[texture_numbers[start]]
            counts = lengths[start:end]
            pixels = np.arange(first_pixels[start], first_pixels[end - 1] + counts[-1])
            along_span = (pixels - first_pixels[start:end].repeat(counts)).astype(np.float32)
            lines = uv_lines[:, start:end].repeat(counts, axis=1)
            uv = lines[:2] + lines[2:] * along_span
            max_uv = (np.array(texture.size, np.float32)[:, None] - 2) * _TEXEL
            uv = np.maximum(np.minimum(uv, max_uv), 0).astype(np.int64)
            targets, alphas = self._paint(canvas, pixels + to_canvas[start:end].repeat(counts), texture, uv)
            if owners is not None:
                owners.put(targets[alphas >= HALF_ALPHA], texture_numbers[start])

    def _paint(self, canvas: _WidePixels, targets: Ints, texture: _Texture, uv: Ints) -> tuple[Ints, _WidePixels]:
        """Sample the texture at `uv`, (2, n), and composite the colours over those offsets of the canvas.

        Return the offsets that were painted, and with what alpha.
        """
        width, _ = texture.size
        texels = texture.texels
        u, v = uv
        sources = (v >> _FRACTION_BITS) * width + (u >> _FRACTION_BITS)
        (visible,) = texture.near_art.take(sources).nonzero()
        sources = sources.take(visible)
        targets = targets.take(visible)

        colours = texels.take(sources)
        if self.smooth:
            u_fraction, v_fraction = (uv.take(visible, axis=1) & (_TEXEL - 1)).view(np.uint64)
            upper = _lerp(colours, texels[1:].take(sources), u_fraction)
            lower = _lerp(texels[width:].take(sources), texels[width + 1 :].take(sources), u_fraction)
            colours = _lerp(upper, lower, v_fraction)

        alphas = colours >> _ALPHA_SHIFT
        behind = canvas.take(targets) * (255 - alphas) + _LANE_HALF
        behind = (behind + ((behind >> 8) & _LANE_MASK)) >> 8  # Blinn's exact division by 255
        canvas[targets] = colours + (behind & _LANE_MASK)
        return targets, alphas


def premultiply(rgba: Bytes) -> Bytes:
    """Multiply each colour by its alpha, rounding as the renderer does."""
    alpha = np.repeat(rgba[..., 3:], 4, axis=-1).astype(np.uint16)
    product = rgba * alpha + np.uint16(128)
    result: Bytes = ((product + (product >> 8)) >> 8).astype(np.uint8)
    result[..., 3] = rgba[..., 3]
    return result


def _unpremultiply_in_place(rgba: Bytes) -> None:
    translucent = np.nonzero(is_translucent(rgba[..., 3]))
    pixels = rgba[translucent].astype(np.float32)
    rgba[..., :3][translucent] = np.rint(pixels[:, :3] * 255 / pixels[:, 3:]).clip(0, 255)


def _lerp(a: _WidePixels, b: _WidePixels, fraction: NDArray[Any]) -> _WidePixels:
    """Go `fraction` 256ths of the way from `a` to `b`."""
    return np.asarray(((a * (_TEXEL - fraction) + b * fraction + _LANE_HALF) >> _FRACTION_BITS) & _LANE_MASK)
