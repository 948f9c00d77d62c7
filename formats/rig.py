"""`.rig`: a header and a `.sprite`, which is all that a baked one has; a cut-out's poses and matrices follow."""

from itertools import accumulate

import construct as c
import numpy as np

from halfword.compiler.diagnostics import error
from halfword.compiler.graphics.art import Colours
from halfword.compiler.graphics.cutout import MAX_MATRICES, Cutout, Matrix, Placed, sheet_of
from halfword.compiler.graphics.sprite import MAX_OBJECTS, Sprite
from halfword.formats import sprite as sprite_format
from halfword.formats.records import dtype_of, need, parse_header, write_records

TAG, VERSION = b"HWRG", 1

HEADER = c.Struct(
    "tag" / c.Const(TAG),
    "version" / c.Int32ul,
    "size" / c.Int32ul,
    "poses" / c.Int32ul,  # a word for each frame, where its pose is; 0 if baked. Places are bytes from the start
    "matrices" / c.Int32ul,
)
PLACE = c.Struct("pose" / c.Int32ul)
POSE = c.Struct(  # followed by its objects, then the numbers of its matrices, padded to a word
    "left" / c.Int16sl,
    "top" / c.Int16sl,
    "width" / c.Int16ul,
    "height" / c.Int16ul,
    "object_count" / c.Int16ul,
    "matrix_count" / c.Int16ul,
)
OBJECT = c.Struct(  # as in OAM, but counted from the pose's corner, its first matrix and the first tile
    "attribute_0" / c.Int16ul,
    "attribute_1" / c.Int16ul,
    "tile" / c.Int16ul,
    "mirror" / c.Int16ul,  # the bits of attribute_1 that differ when mirrored
)
NUMBER = c.Struct("matrix" / c.Int16ul)
MATRIX = c.Struct("pa" / c.Int16sl, "pb" / c.Int16sl, "pc" / c.Int16sl, "pd" / c.Int16sl)

_AFFINE, _DOUBLED, _DEEP, _FLIPPED = 0x100, 0x200, 0x2000, 0x1000


def write(drawn: Sprite | Cutout, method: str) -> tuple[bytes, bytes]:
    """The `.rig` and the `.tiles`."""
    sprite, tiles = sprite_format.write(sheet_of(drawn), method)
    if not isinstance(drawn, Cutout):
        header = {"version": VERSION, "size": HEADER.sizeof() + len(sprite), "poses": 0, "matrices": 0}
        return bytes(HEADER.build(header)) + sprite, tiles
    sprite += bytes(-len(sprite) % 4)
    numbers = {
        m: n for n, m in enumerate(dict.fromkeys(one.matrix for pose in drawn.poses for one in pose if one.matrix))
    }
    poses = {pose: _write_pose(drawn, pose, numbers) for pose in drawn.poses}
    table = HEADER.sizeof() + len(sprite)
    *places, end = accumulate(map(len, poses.values()), initial=table + PLACE.sizeof() * len(drawn.poses))
    place_of = dict(zip(poses, places, strict=True))
    body = (
        sprite + write_records(PLACE, [(place_of[pose],) for pose in drawn.poses], "a frame") + b"".join(poses.values())
    )
    body += write_records(MATRIX, list(numbers), "a matrix")
    header = {"version": VERSION, "size": HEADER.sizeof() + len(body), "poses": table, "matrices": end}
    return bytes(HEADER.build(header)) + body, tiles


def parse(data: bytes, tiles: bytes, palette: Colours) -> Sprite | Cutout:
    """Refuses any that the runtime could not draw safely."""
    header = parse_header(HEADER, data, TAG, VERSION)
    inner = _inner_sprite(data)
    sheet = sprite_format.parse(inner, tiles, palette)
    if not header.poses:
        return sheet

    def records(schema: c.Struct, at: int, count: int) -> list[tuple[int, ...]]:
        need(at % 4 == 0 and count >= 0 and at + count * schema.sizeof() <= len(data), "a table is past its end")
        return list(np.frombuffer(data, dtype_of(schema), count, at).tolist())

    matrices = [(a, b, c, d) for a, b, c, d in records(MATRIX, header.matrices, (len(data) - header.matrices) // 8)]
    need(
        len(sheet.graphics) == 1 and all(pose.objects == sheet.poses[0].objects for pose in sheet.poses),
        "its sheet is wrong",
    )
    cutout, number_at = Cutout(sheet, []), {tile: number for number, tile in enumerate(_tiles(sheet))}
    for frame, (at,) in enumerate(records(PLACE, header.poses, len(sheet.poses))):
        left, top, _, _, count, turned = records(POSE, at, 1)[0]
        objects = records(OBJECT, at + POSE.sizeof(), count)
        own = [number for (number,) in records(NUMBER, at + POSE.sizeof() + count * OBJECT.sizeof(), turned)]
        sound = count <= MAX_OBJECTS and turned <= MAX_MATRICES and max(own, default=-1) < len(matrices)
        sound &= all(tile in number_at and (not (a & _AFFINE) or (b >> 9 & 31) < turned) for a, b, tile, _ in objects)
        need(sound, f"frame {frame} is wrong")
        pose = tuple(
            Placed(
                number_at[tile],
                left + (b & 511),
                top + (a & 255),
                matrices[own[b >> 9 & 31]] if a & _AFFINE else None,
                a & 0x300 == 0x300,
            )
            for a, b, tile, _ in objects
        )
        cutout.poses.append(pose)
    return cutout


def _inner_sprite(data: bytes) -> bytes:
    """The `.sprite` within a `.rig`."""
    start = HEADER.sizeof()
    need(len(data) >= start + sprite_format.HEADER.sizeof(), "ends within its sprite")
    size = np.frombuffer(data, "<u4", 1, start + 8)[0]
    return data[start : start + int(size)]


def _tiles(sheet: Sprite) -> list[int]:
    """Each object's first, in OAM's units of 32 bytes."""
    return list(accumulate((box[2] * box[3] * sheet.bpp // 256 for box in sheet.poses[0].objects[:-1]), initial=0))


def _write_pose(cutout: Cutout, pose: tuple[Placed, ...], numbers: dict[Matrix, int]) -> bytes:
    # A matrix samples about its box's centre, which is half a pixel off true; its mirror image is one further left.
    ends = [
        (one.x + width + bool(one.matrix), one.y + height) for one in pose for width, height in [cutout.size_of(one)]
    ]
    left, top = min((one.x for one in pose), default=0), min((one.y for one in pose), default=0)
    right, bottom = (max((end[axis] for end in ends), default=0) for axis in (0, 1))
    if right - left > 512 or any(one.y - top > 255 for one in pose):
        message = f"a frame's objects spread over {right - left} by {bottom - top} pixels; the hardware has 512 by 256"
        raise error(message, "lower gba.height, or move its parts less")
    own = list(dict.fromkeys(one.matrix for one in pose if one.matrix))
    rows, tiles = [], _tiles(cutout.sheet)
    for one, (end, _) in zip(pose, ends, strict=True):
        shape, size = sprite_format.FIELDS[cutout.sheet.poses[0].objects[one.number][2:]]
        first = one.y - top | bool(one.matrix) * _AFFINE | one.doubled * _DOUBLED | (cutout.sheet.bpp == 8) * _DEEP
        second = one.x - left | (own.index(one.matrix) << 9 if one.matrix else 0) | size << 14
        rows.append(
            (
                first | shape << 14,
                second,
                tiles[one.number],
                (one.x - left) ^ (right - end) | _FLIPPED * (not one.matrix),
            )
        )
    head = write_records(POSE, [(left, top, right - left, bottom - top, len(pose), len(own))], "a frame")
    tail = write_records(NUMBER, [(numbers[matrix],) for matrix in own] + [(0,)] * (len(own) % 2), "a frame")
    return head + write_records(OBJECT, rows, "an object") + tail
