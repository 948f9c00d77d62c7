"""`.sprite`: a header, then frames, objects, boxes, tags and steps. Tiles are in a file of their own."""

from itertools import accumulate

import construct as c
import numpy as np

from halfword.compiler.arrays import Bytes
from halfword.compiler.graphics.art import Colours
from halfword.compiler.graphics.cover import SHAPES
from halfword.compiler.graphics.frames import Tag
from halfword.compiler.graphics.sprite import MAX_BYTES, MAX_OBJECTS, Pose, Sprite
from halfword.formats import compression, graphics
from halfword.formats.records import dtype_of, need, parse_header, write_records

TAG, VERSION = b"HWSP", 1

HEADER = c.Struct(
    "tag" / c.Const(TAG),
    "version" / c.Int32ul,
    "size" / c.Int32ul,
    "bpp" / c.Int16ul,
    "box_count" / c.Int16ul,  # for each frame
    "frame_count" / c.Int16ul,
    "tag_count" / c.Int16ul,
    "objects" / c.Int32ul,  # where each table is, in bytes from the start; the frames follow the header
    "boxes" / c.Int32ul,
    "tags" / c.Int32ul,
    "steps" / c.Int32ul,
)
FRAME = c.Struct(
    "tiles" / c.Int32ul,  # where they are in the .tiles file, in bytes
    "first_object" / c.Int32ul,
    "size" / c.Int16ul,  # of its tiles, unpacked
    "object_count" / c.Int8ul,
    "packed" / c.Int8ul,  # 0, or the BIOS's type
    "mirror" / c.Int16sl,
    "duration" / c.Int16ul,
)
OBJECT = c.Struct(
    "x" / c.Int16sl, "y" / c.Int16sl, "width" / c.Int8ul, "height" / c.Int8ul, "shape" / c.Int8ul, "size" / c.Int8ul
)
BOX = c.Struct("x" / c.Int16sl, "y" / c.Int16sl, "width" / c.Int16sl, "height" / c.Int16sl)
TAG_RECORD = c.Struct("first_step" / c.Int32ul, "step_count" / c.Int16ul, "repeat" / c.Int16ul)
STEP = c.Struct("frame" / c.Int16ul)

FIELDS = {size: (shape, number) for shape, row in enumerate(SHAPES) for number, size in enumerate(row)}
_METHODS = {0: "none"} | {code: method for method, code in compression.TYPES.items()}


def write(sprite: Sprite, method: str) -> tuple[bytes, bytes]:
    """The `.sprite` and the `.tiles`. Each frame is compressed by itself, so that any can be uploaded."""
    raw = [graphics.write_tiles(tiles, sprite.bpp) for tiles in sprite.graphics]
    packed = [compression.compress(data, method if data else "none") for data in raw]
    places = list(accumulate((len(data) for data, _ in packed), initial=0))
    layouts = list(dict.fromkeys(tuple(pose.objects) for pose in sprite.poses))
    firsts = dict(zip(layouts, accumulate(map(len, layouts), initial=0), strict=False))
    frames = [
        (
            places[g],
            firsts[*objects,],
            len(raw[g]),
            len(objects),
            compression.TYPES.get(packed[g][1], 0),
            mirror,
            duration,
        )
        for g, objects, mirror, duration, _ in sprite.poses
    ]
    starts = accumulate((len(tag.frames) for tag in sprite.tags), initial=0)
    tables = [
        write_records(FRAME, frames, "a frame"),
        write_records(OBJECT, [(*o, *FIELDS[o[2:]]) for layout in layouts for o in layout], "an object"),
        write_records(BOX, [box for pose in sprite.poses for box in pose.boxes], "a hit box"),
        write_records(
            TAG_RECORD, [(at, len(t.frames), t.repeat) for t, at in zip(sprite.tags, starts, strict=False)], "a tag"
        ),
        write_records(STEP, [(frame,) for tag in sprite.tags for frame in tag.frames], "a tag"),
    ]
    _, *ends = accumulate(map(len, tables), initial=HEADER.sizeof())
    header = dict(zip(("objects", "boxes", "tags", "steps", "size"), ends, strict=True))
    header |= {"version": VERSION, "bpp": sprite.bpp, "box_count": len(sprite.box_names)}
    header |= {"frame_count": len(frames), "tag_count": len(sprite.tags)}
    return bytes(HEADER.build(header)) + b"".join(tables), b"".join(data for data, _ in packed)


def parse(data: bytes, tiles: bytes, palette: Colours) -> Sprite:
    """Read a sprite, refusing any that the runtime could not draw safely. Tags and boxes are named by number."""
    header = parse_header(HEADER, data, TAG, VERSION)
    edges = [HEADER.sizeof(), header.objects, header.boxes, header.tags, header.steps, len(data)]
    tables = []
    for schema, start, end in zip((FRAME, OBJECT, BOX, TAG_RECORD, STEP), edges, edges[1:], strict=False):
        need(
            start <= end <= len(data) and start % 4 == 0 and (end - start) % schema.sizeof() == 0, "its tables overlap"
        )
        tables.append(np.frombuffer(data[start:end], dtype_of(schema)).tolist())
    frames, objects, boxes, tags, steps = tables
    counts = header.frame_count, header.frame_count * header.box_count, header.tag_count
    need(header.bpp in (4, 8) and frames and (len(frames), len(boxes), len(tags)) == counts, "its header is wrong")

    numbers: dict[tuple[int, int, int], int] = {}
    found: list[Bytes] = []
    poses = []
    for number, (at, first, size, count, packed, mirror, duration) in enumerate(frames):
        own = objects[first : first + count]
        sound = len(own) == count <= MAX_OBJECTS and all(FIELDS.get(o[2:4]) == o[4:] for o in own)
        sound &= size == sum(o[2] * o[3] for o in own) * header.bpp // 8 <= MAX_BYTES and packed in _METHODS
        need(
            sound and at % 4 == 0 and duration and all(max(map(abs, o[:2])) <= 8192 for o in own),
            f"frame {number} is wrong",
        )
        if (at, size, packed) not in numbers:
            unpacked = compression.decompress(tiles[at : at + (2 * size + 8 if packed else size)], _METHODS[packed])
            need(len(unpacked) == size, f"frame {number} does not match the tiles")
            numbers[at, size, packed] = len(found)
            found.append(graphics.parse_tiles(unpacked, header.bpp))
            need(found[-1].max(initial=0) < len(palette), f"frame {number} uses a colour that the palette lacks")
        own_boxes = boxes[number * header.box_count : (number + 1) * header.box_count]
        poses.append(Pose(numbers[at, size, packed], [o[:4] for o in own], mirror, duration, own_boxes))
    played = [Tag(str(n), [f for (f,) in steps[at : at + count]], repeat) for n, (at, count, repeat) in enumerate(tags)]
    sound = all(
        0 < len(tag.frames) == row[1] and max(tag.frames) < len(poses) for tag, row in zip(played, tags, strict=True)
    )
    need(sound, "a tag is wrong")
    return Sprite(header.bpp, palette, found, poses, played, [str(n) for n in range(header.box_count)])
