"""The one place that writes to disk."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from halfword.compiler.diagnostics import blame, error
from halfword.targets.gba.symbols import MARK

STAGED = ".halfword-part"
NOT_OURS = "is in the way of an output, and Halfword did not write it"


def write_files(
    files: Mapping[Path, bytes], inputs: Iterable[os.stat_result | None] = (), remove: Iterable[Path] = ()
) -> None:
    """Stage every file, `remove` some, then rename each into place in order. If staging fails, nothing has changed."""
    protected = {_identity(stat) for stat in inputs if stat}
    for path in files:
        with blame(path), suppress(FileNotFoundError):
            if _identity(path.stat()) in protected:
                raise error("is an input, and would be overwritten", "choose another output folder or name")
            if not path.is_file():
                raise error("is in the way of an output, and is not a plain file", "choose another name")
    # With the process's number, since make may run one rule twice at once.
    staged = {path: path.with_name(f".{os.getpid()}-{n}{STAGED}") for n, path in enumerate(files)}
    try:
        for folder in dict.fromkeys(path.parent for path in files):
            with blame(folder):
                folder.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            with blame(path):
                staged[path].write_bytes(data)
        for path in remove:
            with blame(path), suppress(FileNotFoundError):
                if _identity(path.stat()) not in protected:
                    path.unlink()
        for path in files:
            with blame(path):
                staged[path].replace(path)
            del staged[path]
    finally:
        for leftover in staged.values():
            with suppress(OSError):
                leftover.unlink()


def check_generated(paths: Iterable[Path]) -> None:
    """Refuse to put generated sources over the user's own."""
    for path in paths:
        if path.is_file() and path.stat().st_size and not is_generated(path):
            raise error(NOT_OURS, "move or delete it", str(path))


def is_generated(path: Path) -> bool:
    with suppress(OSError):
        if path.suffix in (".c", ".h", ".s", ".d", ".mk", ".cmake") and path.is_file():
            with path.open("rb") as file:
                return MARK.encode() in file.readline(100)
    return False


def holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _identity(stat: os.stat_result) -> tuple[int, int]:
    return stat.st_dev, stat.st_ino
