"""Bulk records and bit fields for construct schemas.

construct is slow per field, so arrays of records go through a numpy dtype that is derived from the
schema. Each layout is still declared once.
"""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import construct as c
import numpy as np

from halfword.compiler.diagnostics import REBUILD, error
from halfword.formats.binary import BitFields, require


class Bits(BitFields, c.Adapter):  # type: ignore[misc]
    """Bit fields that are a field of a schema, like any other."""

    def __init__(self, integer: c.FormatField, **widths: int) -> None:
        BitFields.__init__(self, **widths)
        c.Adapter.__init__(self, integer)
        if self.sizeof() != integer.length:
            raise ValueError(f"fields of {8 * self.sizeof()} bits do not fill {integer.length} bytes")

    def _encode(self, values: Mapping[str, int], context: object, path: str) -> Any:
        return self.pack(**values)

    def _decode(self, packed: int, context: object, path: str) -> Any:
        return c.Container(vars(self.unpack(packed)))


def tagged_header(tag: bytes, *fields: c.Renamed) -> c.Struct:
    """Declare the header of one of Halfword's own formats: its tag, version and file size, then `fields`."""
    return c.Struct("tag" / c.Const(tag), "version" / c.Int32ul, "size" / c.Int32ul, *fields)


def write_file(schema: c.Struct, version: int, body: bytes, **fields: Any) -> bytes:
    """Put a `tagged_header` with these fields before `body`."""
    header: bytes = schema.build({"version": version, "size": schema.sizeof() + len(body), **fields})
    return header + body


def parse_header(schema: c.Struct, data: bytes, tag: bytes, version: int, oldest: int | None = None) -> Any:
    """Parse a `tagged_header`, and check its tag, its version and the file's size.

    Versions from `oldest` on are read too, if it is given.
    """
    if data[: len(tag)] != tag:
        raise error(f"starts with {data[: len(tag)]!r}, not the tag {tag!r}", REBUILD)
    if len(data) < schema.sizeof():
        raise error(f"ends after {len(data)} bytes, within its header", REBUILD)
    header = schema.parse(data)
    if not (oldest or version) <= header.version <= version:
        raise error(f"is format version {header.version}; this Halfword reads {version}", "upgrade Halfword")
    if header.size != len(data):
        raise error(f"is {len(data):,} bytes long, but its header says {header.size:,}", REBUILD)
    return header


@cache
def dtype_of(schema: c.Construct) -> np.dtype[Any]:
    """Derive the dtype of an integer, a `Bits`, a constant, or an array or Struct of those."""
    if isinstance(schema, c.Struct):
        return np.dtype([(field.name, dtype_of(field)) for field in schema.subcons])
    if isinstance(schema, c.Array):
        return np.dtype((dtype_of(schema.subcon), schema.count))
    if isinstance(schema, c.Bytes):
        return np.dtype(("u1", schema.length))
    if isinstance(schema, c.FormatField):
        byte_order, letter = schema.fmtstr
        return np.dtype(f"{byte_order}{'i' if letter.islower() else 'u'}{schema.length}")
    return dtype_of(schema.subcon)


def write_records(schema: c.Struct, rows: Sequence[Mapping[str, int]], what: str) -> bytes:
    """Write flat records from their fields by name. A value that does not fit is an error about `what`."""
    records = np.empty(len(rows), dtype_of(schema))
    for name, lowest, highest in _field_ranges(schema):
        column = [row[name] for row in rows]
        for value in (min(column, default=0), max(column, default=0)):
            if not lowest <= value <= highest:
                raise error(
                    f"{what} has {name.replace('_', ' ')} {value:,}; the format holds {lowest:,} to {highest:,}"
                )
        records[name] = column
    return records.tobytes()


def read_array(schema: c.Construct, data: bytes, offset: int, count: int) -> np.ndarray[Any, Any]:
    """View `count` values of a schema in a compiled file, refusing any that are not all within it."""
    dtype = dtype_of(schema)
    require(count >= 0 and offset + count * dtype.itemsize <= len(data), "a table is past its end")
    return np.frombuffer(data, dtype, count, offset)


def read_records(schema: c.Struct, data: bytes, offset: int, count: int) -> list[Any]:
    """Read flat records as named tuples of plain integers."""
    return list(map(_row_type(schema)._make, read_array(schema, data, offset, count).tolist()))


@cache
def _field_ranges(schema: c.Struct) -> list[tuple[str, int, int]]:
    """List each field's name, and its lowest and highest value."""
    limits = {field.name: np.iinfo(dtype_of(field)) for field in schema.subcons}
    return [(name, int(limit.min), int(limit.max)) for name, limit in limits.items()]


@cache
def _row_type(schema: c.Struct) -> Any:
    return namedtuple("Record", [field.name for field in schema.subcons])
