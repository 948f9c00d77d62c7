"""The one place that writes to disk."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from halfword.compiler.diagnostics import blame, error

STAGED = ".halfword-part"


def write_files(files: Mapping[Path, bytes], inputs: Iterable[os.stat_result] = ()) -> None:
    """Stage every file, then rename each into place, in order. If staging fails, nothing has changed."""
    protected = {(stat.st_dev, stat.st_ino) for stat in inputs}
    for path in files:
        with blame(path), suppress(FileNotFoundError):
            stat = path.stat()
            if (stat.st_dev, stat.st_ino) in protected:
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
        for path in files:
            with blame(path):
                staged[path].replace(path)
            del staged[path]
    finally:
        for leftover in staged.values():
            with suppress(OSError):
                leftover.unlink()


def remove_files(paths: Iterable[Path]) -> None:
    for path in paths:
        with blame(path):
            path.unlink(missing_ok=True)
