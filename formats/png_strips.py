"""A PNG whose strips of rows are compressed apart, so that workers can share the slowest part of writing one.

Each strip's deflate data ends on a byte with nothing pending, so the strips can simply be laid end to end.
"""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bytes

_UP = 2  # the filter that subtracts the row above
_ADLER = 65521


class Packed(NamedTuple):
    chunk: bytes
    checksum: int  # of its rows, and their length
    length: int


def pack(rgba: Bytes, alpha: bool) -> Packed:
    """The first row has no row above it here, so it is not filtered."""
    (height, width, _), depth = rgba.shape, 3 + alpha
    changes, rows = rgba.copy(), np.full((height, 1 + width * depth), _UP, np.uint8)
    changes[1:] -= rgba[:-1]
    for channel in range(depth):
        rows[:, 1 + channel :: depth] = changes[..., channel]
    rows[0, 0] = 0
    # Terrain has few repeats to search for, and runs alone find its level water.
    deflate = zlib.compressobj(1, wbits=-15, memLevel=9, strategy=zlib.Z_RLE)
    return Packed(
        _chunk(b"IDAT", deflate.compress(rows.data) + deflate.flush(zlib.Z_SYNC_FLUSH)),
        zlib.adler32(rows.data),
        rows.size,
    )


def join(strips: Sequence[Packed], size: tuple[int, int], alpha: bool) -> bytes:
    low, high = 1, 0
    for _, checksum, length in strips:
        high = (high + (checksum >> 16) + length * (low - 1)) % _ADLER
        low = (low + (checksum & 0xFFFF) - 1) % _ADLER
    header = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", struct.pack(">2I5B", *size, 8, 6 if alpha else 2, 0, 0, 0))
    ending = _chunk(b"IDAT", b"\x03\x00" + struct.pack(">2H", high, low)) + _chunk(b"IEND", b"")  # an empty last block
    return b"".join([header, _chunk(b"IDAT", b"\x78\x01"), *(strip.chunk for strip in strips), ending])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
