"""The BIOS's LZ77 and run-length formats. Both start with a word: the type, and the unpacked length above it."""

from collections import deque
from typing import Literal

import numpy as np

from halfword.compiler.arrays import Ints, shifted
from halfword.compiler.diagnostics import REBUILD, error

Method = Literal["none", "lz77", "rle"]

TYPES = {"lz77": 0x10, "rle": 0x30}
MAX_BYTES = 255 << 10  # all of EWRAM, but for a little: nothing larger has anywhere to be unpacked

_SHORTEST, _LONGEST, _WINDOW = 3, 18, 4096
_LITERAL_BITS, _MATCH_BITS = 9, 17
_LONGEST_RUN, _LONGEST_LITERAL = 130, 128


def compress(data: bytes, method: str) -> tuple[bytes, Method]:
    """The bytes, and the method that they are in. `method` may also be "none", or "smallest" of all three."""
    if method == "none" or (method == "smallest" and len(data) > MAX_BYTES):
        return data, "none"
    if len(data) > MAX_BYTES:
        message = f"{len(data):,} bytes cannot be unpacked on the console, which has room for {MAX_BYTES:,}"
        raise error(message, 'set compression = "smallest", which leaves such a file raw')
    if method != "smallest":
        body = _lz77(data) if method == "lz77" else _rle(data)
        head = (TYPES[method] | len(data) << 8).to_bytes(4, "little")
        return head + body + bytes(-len(body) % 4), "lz77" if method == "lz77" else "rle"
    results = [compress(data, "none"), compress(data, "lz77")]
    # Run-length coding takes at least a byte for each change of value.
    if np.count_nonzero(np.diff(np.frombuffer(data, np.uint8))) < len(results[1][0]):
        results.append(compress(data, "rle"))
    return min(results, key=lambda result: len(result[0]))


def decompress(data: bytes, method: str) -> bytes:
    """Unpack as the BIOS would into VRAM. Anything after the stream's end is ignored."""
    if method == "none":
        return data
    size = int.from_bytes(data[1:4], "little")
    if data[:1] != bytes([TYPES[method]]) or size > MAX_BYTES:
        raise error(f"does not start as {method} data does", REBUILD)
    out, at = bytearray(), 4
    try:
        while len(out) < size:
            flags, at = data[at], at + 1
            if method == "rle":
                count = (flags & 127) + (3 if flags & 128 else 1)
                out += bytes([data[at]]) * count if flags & 128 else data[at : at + count]
                at += 1 if flags & 128 else count
                continue
            for bit in range(7, -1, -1):
                if len(out) >= size:
                    break
                if not flags >> bit & 1:
                    out.append(data[at])
                    at += 1
                    continue
                count, back = (data[at] >> 4) + _SHORTEST, (data[at] & 15) * 256 + data[at + 1] + 1
                if not 2 <= back <= len(out):
                    raise error(f"byte {at:,} refers back {back}, which is not safe for VRAM", REBUILD)
                out += (out[-back:][:count] * (count // back + 1))[:count]
                at += 2
    except IndexError:
        raise error(f"ends after {len(out):,} of its {size:,} bytes", REBUILD) from None
    if len(out) != size:
        raise error(f"unpacks to more than the {size:,} bytes that it declares", REBUILD)
    return bytes(out)


def _lz77(data: bytes) -> bytes:
    """The shortest encoding: every match costs the same, so the longest at each byte is all there is to know."""
    found, distances = _longest_matches(data)
    lengths = found.tolist()
    bits = [0] * (len(data) + 1)  # to encode the rest
    cost = 0
    for at, longest in zip(range(len(data) - 1, -1, -1), reversed(lengths), strict=True):
        cost += _LITERAL_BITS
        if longest:
            # Stopping a match early pays only when that leaves room for one of three bytes, so by one byte.
            rest = bits[at + longest]
            if longest > _SHORTEST and bits[at + longest - 1] < rest:
                rest -= 1
            if rest + _MATCH_BITS < cost:
                cost = rest + _MATCH_BITS
        bits[at] = cost

    out, at, token = bytearray(), 0, 0
    while at < len(data):
        if token % 8 == 0:
            flags = len(out)
            out.append(0)
        length, wanted = lengths[at], bits[at] - _MATCH_BITS
        if length and bits[at + length] != wanted:
            length = length - 1 if length > _SHORTEST and bits[at + length - 1] == wanted else 0
        if length:
            out[flags] |= 128 >> token % 8
            out += ((length - _SHORTEST) << 12 | distances.item(at) - 1).to_bytes(2, "big")
        else:
            out.append(data[at])
        at, token = at + (length or 1), token + 1
    return bytes(out)


def _longest_matches(data: bytes) -> tuple[Ints, Ints]:
    """For each byte, the longest match and how far back it is.

    Sorting places by the bytes that follow puts each just after its nearest match. Each round looks one
    byte further, among the places that still have a match near them.
    """
    lengths, distances = np.zeros(len(data), int), np.zeros(len(data), int)
    values = np.frombuffer(data, np.uint8).astype(int)
    # Much of a map is one halfword over and over. Only the ends of such a stretch need sorting.
    breaks = np.cumsum(np.concatenate([[0, 1, 1], values[2:] != values[:-2], np.ones(_LONGEST, int)]))
    repeats = breaks[_LONGEST : _LONGEST + len(data)] == breaks[: len(data)]
    places = np.flatnonzero(~(repeats & shifted(repeats, 2)))
    group = np.zeros(len(places), int)
    for length in range(1, _LONGEST + 1):
        inside = places + length <= len(data)
        places = places[inside]
        ranked = np.sort((group[inside] << 8 | values[places + length - 1]) << 20 | places)
        places = ranked & 0xFFFFF
        gap = np.diff(ranked, prepend=-(1 << 20))  # within one key, the distance to the previous place
        # VRAM takes halfwords, so the byte just before is not there yet to be copied.
        back = np.where(gap == 1, gap + np.roll(gap, 1), gap)
        if length >= _SHORTEST:
            found = back <= _WINDOW
            lengths[places[found]], distances[places[found]] = length, back[found]
        near = gap <= _WINDOW
        keep = near | np.roll(near, -1)
        places, group = places[keep], np.cumsum(~near)[keep]
    lengths[repeats], distances[repeats] = _LONGEST, 2
    return lengths, distances


def _rle(data: bytes) -> bytes:
    """The shortest encoding. A queue keeps the best place within reach for a literal to end."""
    size, stop = [0] * (len(data) + 1), [0] * len(data)  # of the rest; where its first block ends, negated for a run
    ends: deque[int] = deque()
    run = 0
    for at in range(len(data) - 1, -1, -1):
        while ends and size[ends[-1]] + ends[-1] > size[at + 1] + at + 1:
            ends.pop()
        ends.append(at + 1)
        if ends[0] > at + _LONGEST_LITERAL:
            ends.popleft()
        size[at], stop[at] = size[ends[0]] + ends[0] - at + 1, ends[0]
        run = min(run + 1, _LONGEST_RUN) if data[at : at + 1] == data[at + 1 : at + 2] else 1
        for end in range(at + run, at + max(run - 3, 2), -1):
            if size[end] + 2 < size[at]:
                size[at], stop[at] = size[end] + 2, -end

    out, at = bytearray(), 0
    while at < len(data):
        end = abs(stop[at])
        out += bytes([128 | end - at - 3, data[at]]) if stop[at] < 0 else bytes([end - at - 1]) + data[at:end]
        at = end
    return bytes(out)
