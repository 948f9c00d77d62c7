"""Tell whether files have changed without reading them, and the snapshot that makes an idle build quick.

This runs before anything else in `halfword build`, so it imports next to nothing.
"""

import marshal
import os
import time
import zlib
from collections.abc import Iterable
from typing import Any

from halfword.tools import VERSION

MANIFEST = "halfword.toml"
STATE = ".halfword"  # a folder in the output folder

Stamp = tuple[int, int, int, int]
MISSING: Stamp = (0, 0, 0, 0)


def stamp_of(stat: os.stat_result | None) -> Stamp:
    if stat is None:
        return MISSING
    # A program can set a file's modification time back, but not its change time.
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino & (1 << 63) - 1


def stamp(path: str) -> Stamp:
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return MISSING


def unchanged(stamps: Iterable[tuple[str, Stamp]], root: str) -> bool:
    return all(stamp(os.path.join(root, path) if root else path) == before for path, before in stamps)


def settled_stat(path: str) -> os.stat_result:
    """Stat a file, then wait until any later write to it must get another time.

    File times come from a clock that ticks every few milliseconds, or every second or two on FAT and HFS+.
    """
    stat = os.stat(path)
    changed = stat.st_mtime_ns if os.name == "nt" else stat.st_ctime_ns  # there, st_ctime is its birth
    tick = 0.02 if changed % 10**9 else 2.0
    if abs(age := time.time() - changed / 10**9) < tick:
        time.sleep(tick - age)
    return stat


def pack(*things: Any) -> bytes:
    data = marshal.dumps((VERSION, *things))
    return zlib.crc32(data).to_bytes(4, "little") + data


def unpack(path: str) -> tuple[Any, ...] | None:
    """What `pack` was given, unless the file is missing, damaged or from another version."""
    try:
        with open(path, "rb") as file:
            check, data = file.read(4), file.read()
        version, *things = marshal.loads(data) if zlib.crc32(data).to_bytes(4, "little") == check else [None]
    except (OSError, ValueError, EOFError, TypeError):
        return None
    return tuple(things) if version == VERSION else None
