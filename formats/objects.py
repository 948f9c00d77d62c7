"""`.objects`: a table of a level's objects, their typed fields, and the text that those name."""

from typing import Any

import construct as c
import numpy as np

from halfword.compiler.diagnostics import REBUILD, HalfwordError, error
from halfword.compiler.maps.model import Field
from halfword.compiler.maps.objects import LevelObjects, PlacedObject
from halfword.formats.binary import pad_to_word
from halfword.formats.records import parse_header, read_records, tagged_header, write_file, write_records

TAG = b"HWOB"
VERSION = 2  # version 1 has no row for the level
TYPES = ("int", "float", "bool", "text", "colour", "point", "object", "link")
FLOAT_ONE = 1 << 16

# The objects follow, with one more row for the level, then their fields, then text in UTF-8 with a zero after each.
HEADER = tagged_header(TAG, "object_count" / c.Int32ul)
OBJECT = c.Struct(
    "name" / c.Int32ul,  # these three are offsets of text
    "class_name" / c.Int32ul,
    "layer" / c.Int32ul,
    "x" / c.Int32sl,
    "y" / c.Int32sl,
    "width" / c.Int32sl,
    "height" / c.Int32sl,
    "pivot_x" / c.Int32sl,
    "pivot_y" / c.Int32sl,
    "fields" / c.Int32ul,  # the offset of the first
    "field_count" / c.Int32ul,
)
FIELD = c.Struct(
    "name" / c.Int32ul,
    "type" / c.Int32ul,  # an index in TYPES
    "value" / c.Int32sl,
    "y" / c.Int32sl,  # of a point
)

_HUGE = 1e18  # stands for a float that is not finite, so that it is refused as too large


class _TextPool:
    """The file's text, with each string once."""

    def __init__(self, start: int) -> None:
        self.data = bytearray()
        self._start = start
        self._offsets: dict[str, int] = {}

    def offset_of(self, text: str) -> int:
        if text not in self._offsets:
            if "\0" in text:
                raise error(f"the text {text!r} has a zero byte, which C cannot hold")
            self._offsets[text] = self._start + len(self.data)
            self.data += text.encode(errors="replace") + b"\0"
        return self._offsets[text]


def write(level: LevelObjects, version: int = VERSION) -> bytes:
    """Encode a table of objects, storing each distinct string once."""
    table = list(level.objects)
    if version > 1:
        table.append(PlacedObject("", "", "", (0, 0, 0, 0), (0, 0), list(level.fields)))
    fields_offset = HEADER.sizeof() + len(table) * OBJECT.sizeof()
    field_count = sum(len(placed.fields) for placed in table)
    text = _TextPool(fields_offset + field_count * FIELD.sizeof())
    rows = []
    fields = bytearray()
    for placed in table:
        x, y, width, height = placed.box
        pivot_x, pivot_y = placed.pivot
        rows.append(
            {
                "name": text.offset_of(placed.name),
                "class_name": text.offset_of(placed.class_name),
                "layer": text.offset_of(placed.layer),
                "x": x,
                "y": y,
                "width": width,
                "height": height,
                "pivot_x": pivot_x,
                "pivot_y": pivot_y,
                "fields": fields_offset + len(fields),
                "field_count": len(placed.fields),
            }
        )
        for field in placed.fields:
            fields += _write_field(field, placed, text)
    body = write_records(OBJECT, rows, "an object") + fields + text.data
    return write_file(HEADER, version, pad_to_word(body), object_count=len(level.objects))


def version_of(data: bytes) -> int:
    """Return 1 for a table of that version, and otherwise today's."""
    return 1 if data.startswith(TAG + (1).to_bytes(4, "little")) else VERSION


def parse(data: bytes) -> LevelObjects:
    """Read a table, refusing any that `write` would not have made."""
    version = version_of(data)
    count = parse_header(HEADER, data, TAG, version).object_count
    try:
        rows = read_records(OBJECT, data, HEADER.sizeof(), count + 1 if version > 1 else count)
        objects = [_parse_object(data, row) for row in rows]
        table = LevelObjects(objects[:count], objects[count].fields if version > 1 else [])
        if write(table, version) == data:
            return table
    except (HalfwordError, ValueError, IndexError):
        pass
    raise error("has an object whose text or fields are out of place", REBUILD)


def field_words(kind: str, value: Any) -> tuple[int, int]:
    """Return a field's `value` and `y` words. For text, pass its offset."""
    if kind == "point":
        x, y = value
        return x, y
    if kind == "colour":
        return int.from_bytes(bytes.fromhex(value.removeprefix("#")), "big", signed=True), 0
    if kind == "float":
        finite = np.clip(np.nan_to_num(value, nan=_HUGE), -_HUGE, _HUGE)
        return round(float(finite) * FLOAT_ONE), 0
    return int(value), 0


def _write_field(field: Field, owner: PlacedObject, text: _TextPool) -> bytes:
    name = text.offset_of(field.name)
    value, y = field_words(field.type, text.offset_of(str(field.value)) if field.type == "text" else field.value)
    what = f"the field {field.name!r} of {owner.name or owner.class_name or 'an object'}"
    if field.type == "float":
        what += " (in 65,536ths)"
    return write_records(FIELD, [{"name": name, "type": TYPES.index(field.type), "value": value, "y": y}], what)


def _parse_object(data: bytes, row: Any) -> PlacedObject:
    return PlacedObject(
        name=_parse_text(data, row.name),
        class_name=_parse_text(data, row.class_name),
        layer=_parse_text(data, row.layer),
        box=(row.x, row.y, row.width, row.height),
        pivot=(row.pivot_x, row.pivot_y),
        fields=[_parse_field(data, field) for field in read_records(FIELD, data, row.fields, row.field_count)],
    )


def _parse_field(data: bytes, row: Any) -> Field:
    kind = TYPES[row.type]
    value = row.value
    if kind == "float":
        value = row.value / FLOAT_ONE
    elif kind == "bool":
        value = bool(row.value)
    elif kind == "text":
        value = _parse_text(data, row.value)
    elif kind == "colour":
        value = "#" + row.value.to_bytes(4, "big", signed=True).hex()
    elif kind == "point":
        value = row.value, row.y
    return Field(_parse_text(data, row.name), kind, value)


def _parse_text(data: bytes, offset: int) -> str:
    return data[offset : data.index(0, offset)].decode()
