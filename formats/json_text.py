"""JSON as Halfword writes and reads it, through msgspec types."""

from typing import TypeVar

import msgspec

from halfword.compiler.diagnostics import error

T = TypeVar("T")


def write(document: object, indent: int = 0) -> bytes:
    data = msgspec.json.encode(document)
    return (msgspec.json.format(data, indent=indent) if indent else data) + b"\n"


def parse(data: bytes, shape: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as caught:
        raise error(f"is not {what}: {caught}") from None
