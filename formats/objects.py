"""`.objects`: a table of a level's objects, their typed fields, and the text that those name."""

from collections.abc import Sequence
from typing import Any

import construct as c
import numpy as np

from halfword.compiler.diagnostics import REBUILD, error
from halfword.compiler.maps.model import Field
from halfword.compiler.maps.objects import Placed
from halfword.formats.records import dtype_of, parse_header, write_records

TAG, VERSION = b"HWOB", 1
TYPES = ("int", "float", "bool", "text", "colour", "point", "object")
FLOAT_ONE = 1 << 16

# Then the objects, the fields, and text in UTF-8 with a zero after each. Places are bytes from the start.
HEADER = c.Struct("tag" / c.Const(TAG), "version" / c.Int32ul, "size" / c.Int32ul, "count" / c.Int32ul)
OBJECT = c.Struct(
    *(name / c.Int32ul for name in ("name", "class_name", "layer")),
    *(name / c.Int32sl for name in ("x", "y", "width", "height", "pivot_x", "pivot_y")),
    "fields" / c.Int32ul,
    "field_count" / c.Int32ul,
)
FIELD = c.Struct("name" / c.Int32ul, "type" / c.Int32ul, "value" / c.Int32sl, "y" / c.Int32sl)


def write(table: Sequence[Placed]) -> bytes:
    fields_at = HEADER.sizeof() + len(table) * OBJECT.sizeof()
    text_at, text = fields_at + sum(len(placed.fields) for placed in table) * FIELD.sizeof(), bytearray()
    places: dict[str, int] = {}

    def place(words: str) -> int:
        if words not in places:
            if "\0" in words:
                raise error(f"the text {words!r} has a zero byte, which C cannot hold")
            places[words] = text_at + len(text)
            text.extend(words.encode(errors="replace") + b"\0")
        return places[words]

    objects, fields = [], bytearray()
    for placed in table:
        names = map(place, (placed.name, placed.class_name, placed.layer))
        objects.append((*names, *placed.box, *placed.pivot, fields_at + len(fields), len(placed.fields)))
        for name, kind, value in placed.fields:
            what = f"the field {name!r} of {placed.name or placed.class_name or 'an object'}"
            row = place(name), TYPES.index(kind), *field_words(kind, place(str(value)) if kind == "text" else value)
            fields += write_records(FIELD, [row], what + " (in 65,536ths)" * (kind == "float"))
    body = write_records(OBJECT, objects, "an object") + bytes(fields + text) + bytes(-len(text) % 4)
    return bytes(HEADER.build({"version": VERSION, "size": HEADER.sizeof() + len(body), "count": len(table)})) + body


def parse(data: bytes) -> list[Placed]:
    header = parse_header(HEADER, data, TAG, VERSION)

    def text(at: int) -> str:
        return data[at : data.index(0, at)].decode()

    def field(name: int, kind: int, x: int, y: int) -> Field:
        colour = "#" + (x & 0xFFFFFFFF).to_bytes(4, "big").hex()
        plain: dict[str, Any] = {"float": x / FLOAT_ONE, "bool": bool(x), "colour": colour, "point": (x, y)}
        return Field(text(name), TYPES[kind], text(x) if TYPES[kind] == "text" else plain.get(TYPES[kind], x))

    try:
        table = [
            Placed(
                text(row[0]),
                text(row[1]),
                text(row[2]),
                row[3:7],
                row[7:9],
                [field(*f) for f in np.frombuffer(data, dtype_of(FIELD), row[10], row[9]).tolist()],
            )
            for row in np.frombuffer(data, dtype_of(OBJECT), header.count, HEADER.sizeof()).tolist()
        ]
        if write(table) == data:
            return table
    except (ValueError, IndexError):
        pass
    raise error("has an object whose text or fields are out of place", REBUILD)


def field_words(kind: str, value: Any) -> tuple[int, int]:
    if kind == "colour":
        return int.from_bytes(bytes.fromhex(value[1:]), "big", signed=True), 0
    if kind == "float":
        return round(float(np.clip(np.nan_to_num(value, nan=1e18), -1e18, 1e18)) * FLOAT_ONE), 0
    return value if kind == "point" else (int(value), 0)
