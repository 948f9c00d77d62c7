"""Bulk records for construct schemas.

construct is slow per field, so arrays of records go through a numpy dtype that is derived from the
schema. Each layout is still declared once.
"""

from collections.abc import Sequence
from typing import Any

import construct as c
import numpy as np

from halfword.compiler.diagnostics import REBUILD, error


def dtype_of(schema: c.Struct) -> np.dtype[np.void]:
    """The dtype of a Struct of integers and arrays of integers."""

    def field_type(field: Any) -> Any:
        if isinstance(field, c.Array):
            return field_type(field.subcon), field.count
        if isinstance(field, c.FormatField):
            return f"<{'i' if field.fmtstr[-1].islower() else 'u'}{field.length}"
        return field_type(field.subcon)

    return np.dtype([(field.name, field_type(field)) for field in schema.subcons])


def write_records(schema: c.Struct, rows: Sequence[Sequence[int]], what: str) -> bytes:
    """Flat records from rows of integers. One that does not fit its field is an error about `what`."""
    dtype = dtype_of(schema)
    for name, column in zip(dtype.names or (), zip(*rows, strict=True), strict=False):
        limits = np.iinfo(dtype[name])
        if not limits.min <= (value := min(column)) or (value := max(column)) > limits.max:
            allowed = f"the format holds {limits.min:,} to {limits.max:,}"
            raise error(f"{what} has {name.replace('_', ' ')} {value:,}; {allowed}")
    return np.array([tuple(row) for row in rows], dtype).tobytes()


def parse_header(schema: c.Struct, data: bytes, tag: bytes, version: int) -> Any:
    """Parse the header of one of Halfword's own formats, which has `tag`, `version` and `size` fields."""
    if data[: len(tag)] != tag:
        raise error(f"starts with {data[: len(tag)]!r}, not the tag {tag!r}", REBUILD)
    if len(data) < schema.sizeof():
        raise error(f"ends after {len(data)} bytes, within its header", REBUILD)
    header = schema.parse(data)
    if header.version != version:
        raise error(f"is format version {header.version}; this Halfword reads {version}", "upgrade Halfword")
    if header.size != len(data):
        raise error(f"is {len(data):,} bytes long, but its header says {header.size:,}", REBUILD)
    return header


def need(condition: object, otherwise: str) -> None:
    """Of a compiled file that is being read back."""
    if not condition:
        raise error(otherwise, REBUILD)
