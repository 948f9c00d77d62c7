"""Aseprite's own files, drawn as the editor exports them. The layout is from its docs/ase-file-specs.md."""

import math
import zlib
from collections.abc import Iterator
from typing import Any

import construct as c
import numpy as np

from halfword.compiler.arrays import Bytes
from halfword.compiler.diagnostics import error
from halfword.compiler.graphics.art import Art, art_from_rgba
from halfword.compiler.graphics.frames import Animation, Frame, SliceKey, aseprite_tag, with_slices
from halfword.formats.art import check_frame_count, indexed_art
from halfword.formats.blending import BLEND_MODES, blend, multiply

_U8, _U16, _U32, _S16, _S32 = c.Int8ul, c.Int16ul, c.Int32ul, c.Int16sl, c.Int32sl
_TEXT = c.PascalString(_U16, "utf8")

_CHUNK = c.Prefixed(_U32, c.Struct("type" / _U16, "data" / c.GreedyBytes), includelength=True)
_FRAME = c.Struct(
    c.Const(0xF1FA, _U16), "few" / _U16, "duration" / _U16, c.Padding(2), "many" / _U32,
    "chunks" / _CHUNK[lambda this: this.many or this.few],
)  # fmt: skip
_FILE = c.Struct(
    c.Padding(4), c.Const(0xA5E0, _U16), "count" / _U16, "width" / _U16, "height" / _U16, "depth" / _U16,
    "flags" / _U32, "speed" / _U16, c.Padding(8), "clear_index" / _U8, c.Padding(99),
    "frames" / c.Prefixed(_U32, _FRAME, includelength=True)[c.this.count],
)  # fmt: skip
_LAYER = c.Struct(
    "flags" / _U16, "type" / _U16, "level" / _U16, c.Padding(4), "blend" / _U16, "opacity" / _U8, c.Padding(3),
    "name" / _TEXT, "tileset" / c.If(c.this.type == 2, _U32),
)  # fmt: skip
_CEL = c.Struct(
    "layer" / _U16, "x" / _S16, "y" / _S16, "opacity" / _U8, "type" / _U16, "z" / _S16, c.Padding(5),
    "link" / c.If(c.this.type == 1, _U16), "size" / c.If(c.this.type != 1, _U16[2]),
    "masks" / c.If(c.this.type == 3, c.FocusedSeq("masks", c.Const(32, _U16), "masks" / _U32[4], c.Padding(10))),
    "data" / c.GreedyBytes,
)  # fmt: skip
_TAG = c.Struct("first" / _U16, "last" / _U16, "direction" / _U8, "repeat" / _U16, c.Padding(10), "name" / _TEXT)
_TAGS = c.Struct("count" / _U16, c.Padding(8), "tags" / _TAG[c.this.count])
_COLOUR = c.Struct("flags" / _U16, "rgba" / _U8[4], c.If(c.this.flags & 1, _TEXT))
_PALETTE = c.Struct(
    c.Padding(4), "first" / _U32, "last" / _U32, c.Padding(8), "colours" / _COLOUR[c.this.last - c.this.first + 1]
)
_OLD_PALETTE = c.PrefixedArray(
    _U16, c.Struct("skip" / _U8, "count" / _U8, "rgb" / _U8[3][lambda this: this.count or 256])
)
_KEY = c.Struct(
    "frame" / _U32,
    "box" / _S32[4],
    c.If(c.this._.flags & 1, c.Padding(16)),
    "pivot" / c.If(c.this._.flags & 2, _S32[2]),
)
_SLICE = c.Struct("count" / _U32, "flags" / _U32, c.Padding(4), "name" / _TEXT, "places" / _KEY[c.this.count])
_TILESET = c.Struct(
    "id" / _U32, "flags" / _U32, "count" / _U32, "size" / _U16[2], c.Padding(16), "name" / _TEXT,
    c.If(c.this.flags & 1, c.Padding(8)), "data" / c.If(c.this.flags & 2, c.Prefixed(_U32, c.GreedyBytes)),
)  # fmt: skip

_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_GROUP = 1
_LAYER_OPACITY, _GROUP_OPACITY = 1, 2  # the header's flags: which of those fields mean anything
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


def parse(data: bytes, stem: str, threshold: int = 128) -> Animation:
    try:
        document = _Document(_FILE.parse(data))
        frames = [Frame(art, f"{stem}{n}", duration) for n, (art, duration) in enumerate(document.arts(threshold))]
        tags = [t for chunk in document.chunks(0x2018, _TAGS) for t in chunk.tags]
        keys = [
            SliceKey(s.name, key.frame, tuple(key.box), key.pivot and tuple(key.pivot))
            for s in document.chunks(0x2022, _SLICE)
            for key in s.places
        ]
        # Aseprite keeps a tag that outlives some of its frames, and plays those that are left.
        last = len(frames) - 1
        played = [
            aseprite_tag(t.name, min(t.first, t.last, last), min(t.last, last), _DIRECTIONS[t.direction], t.repeat)
            for t in tags
        ]
    except (c.ConstructError, zlib.error, LookupError, ValueError):
        raise error("is not an Aseprite file, or is truncated or damaged", "save it again") from None
    return Animation(with_slices(frames, keys), played)


class _Document:
    def __init__(self, file: Any) -> None:
        if file.depth not in (8, 16, 32) or not (file.count and file.width and file.height):
            raise ValueError
        check_frame_count(file.count, file.width * file.height)
        self.file = file
        self.layers = list(self.chunks(0x2004, _LAYER))
        self.tilesets = {tileset.id: tileset for tileset in self.chunks(0x2023, _TILESET)}
        self.cels = [{cel.layer: cel for cel in self.chunks(0x2005, _CEL, [frame])} for frame in file.frames]
        self.palette = np.zeros((256, 4), np.uint8)
        self.children: dict[int, list[int]] = {}  # the visible ones; the sprite itself is -1
        path = [-1]
        for number, layer in enumerate(self.layers):
            if layer.flags & _VISIBLE and not layer.flags & _REFERENCE:
                self.children.setdefault(path[layer.level], []).append(number)
            path[layer.level + 1 :] = [number]
            if len(path) > 100:
                raise ValueError

    def chunks(self, kind: int, schema: Any, frames: Any = None) -> Iterator[Any]:
        return (schema.parse(k.data) for frame in frames or self.file.frames for k in frame.chunks if k.type == kind)

    def arts(self, threshold: int) -> Iterator[tuple[Art, int]]:
        for number, frame in enumerate(self.file.frames):
            self._read_palette(frame)
            rgba, indices = self._draw(-1, number)
            table = self._table(background=bool(indices is not None and rgba[..., 3].all()))
            # The artist's indices are worth keeping, unless blending made colours that the palette lacks.
            if indices is not None and np.array_equal(
                table[indices] * (table[indices][..., 3:] > 0), rgba * (rgba[..., 3:] > 0)
            ):
                yield indexed_art(indices, table, threshold), frame.duration or self.file.speed
            else:
                yield art_from_rgba(rgba, threshold), frame.duration or self.file.speed

    def _read_palette(self, frame: Any) -> None:
        for kind, most in ((0x0011, 63), (0x0004, 255)):
            for packets in self.chunks(kind, _OLD_PALETTE, [frame]):
                at = 0
                for packet in packets:
                    at += packet.skip
                    self.palette[at : at + len(packet.rgb)] = [
                        (*(v * 255 // most for v in rgb), 255) for rgb in packet.rgb
                    ]
                    at += len(packet.rgb)
        for chunk in self.chunks(0x2019, _PALETTE, [frame]):
            for at, colour in zip(range(chunk.first, 256), chunk.colours, strict=False):
                self.palette[at] = colour.rgba

    def _table(self, background: bool) -> Bytes:
        table = self.palette.copy()
        table[self.file.clear_index, 3] *= background
        return table

    def _flattened(self, group: int) -> Iterator[int]:
        """The layers to draw, bottom up. A group is one of them only if it is blended as a whole."""
        for number in self.children.get(group, []):
            whole = self.layers[number].type != _GROUP or self.file.flags & _GROUP_OPACITY
            yield from [number] if whole else self._flattened(number)

    def _draw(self, group: int, frame: int) -> tuple[Bytes, Bytes | None]:
        """A group's colours, and in an indexed file the topmost index at each pixel."""
        file, cels = self.file, self.cels[frame]
        rgba = np.zeros((file.height, file.width, 4), np.uint8)
        indices = np.full(rgba.shape[:2], file.clear_index, np.uint8) if file.depth == 8 else None
        shifts = {number: cel.z for number, cel in cels.items()}
        for number in sorted(self._flattened(group), key=lambda n: (n + shifts.get(n, 0), shifts.get(n, 0))):
            layer = self.layers[number]
            opacity = layer.opacity if file.flags & _LAYER_OPACITY else 255
            if layer.type == _GROUP:
                (colours, raw), x, y = self._draw(number, frame), 0, 0
            elif cel := cels.get(number):
                cel = self.cels[cel.link][number] if cel.type == 1 else cel
                x, y, opacity = max(cel.x, 0), max(cel.y, 0), int(multiply(np.array(opacity), np.array(cel.opacity)))
                stored = self._pixels(cel, layer)[
                    y - cel.y : max(file.height - cel.y, 0), x - cel.x : max(file.width - cel.x, 0)
                ]
                raw = stored[..., 0]
                colours = self._table(bool(layer.flags & _BACKGROUND))[raw] if file.depth == 8 else stored
                colours = colours[..., [0, 0, 0, 1]] if file.depth == 16 else colours
            else:
                continue
            area = slice(y, y + colours.shape[0]), slice(x, x + colours.shape[1])
            mode = BLEND_MODES[layer.blend] if layer.blend < len(BLEND_MODES) else f"number {layer.blend}"
            rgba[area] = blend(rgba[area], colours, opacity, mode, layer.name)
            if indices is not None and raw is not None:
                indices[area] = np.where(colours[..., 3] > 0, raw, indices[area])
        return rgba, indices

    def _pixels(self, cel: Any, layer: Any) -> Bytes:
        """(height, width, bytes in a pixel)."""
        (width, height), depth = cel.size, self.file.depth // 8
        if cel.type != 3:
            return _unpack(cel.data, (height, width, depth), packed=cel.type == 2)
        tileset = self.tilesets[layer.tileset]
        if tileset.data is None:
            raise error(f"layer {layer.name!r} uses a tileset kept in another file", "embed the tileset")
        tile_width, tile_height = tileset.size
        check_frame_count(1, width * height * tile_width * tile_height)
        tiles = _unpack(tileset.data, (tileset.count, tile_height, tile_width, depth))
        entries = _unpack(cel.data, (height, width, 4)).view("<u4")[..., 0]
        numbers, across, down, diagonal = (entries & mask for mask in cel.masks)
        cells = tiles[np.where(numbers < len(tiles), numbers, 0)]
        if diagonal.any():
            cells[diagonal > 0] = cells[diagonal > 0].swapaxes(1, 2)
        cells[across > 0] = cells[across > 0][:, :, ::-1]
        cells[down > 0] = cells[down > 0][:, ::-1]
        return cells.swapaxes(1, 2).reshape(height * tile_height, width * tile_width, depth)


def _unpack(data: bytes, shape: tuple[int, ...], packed: bool = True) -> Bytes:
    """No more is unpacked than the shape says."""
    check_frame_count(1, math.prod(shape[:-1]))
    size = math.prod(shape)
    return np.frombuffer(zlib.decompressobj().decompress(data, size or 1) if packed else data, np.uint8, size).reshape(
        shape
    )
