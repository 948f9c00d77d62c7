"""The one way that a kind opens a file, so that every dependency is known."""

import io
import os
import sys
from typing import BinaryIO

from halfword.compiler.diagnostics import blame, error
from halfword.tools.project.stamps import settled_stat

STDIN = "-"
MAX_BYTES = 256 << 20


class Reader:
    def __init__(self, root: str | None = None) -> None:
        """A manifest's build gives its `root`, and then the stats are good for telling later changes."""
        self.root = root
        self.opened: dict[str, os.stat_result | None] = {}  # by the path asked for, as it was just before it was read

    def __call__(self, path: str, limit: int = MAX_BYTES) -> bytes:
        """A file's bytes, if there are at most `limit`."""
        source = self.source(path)
        size = self.size(path)  # a pipe has none
        with blame(label(path)), open(source, "rb") if isinstance(source, str) else source as file:
            data = b"" if size > limit else file.read(-1 if size else limit + 1)
        if max(size, len(data)) > limit:
            raise error(f"is larger than {limit >> 20:,} MB, the limit for such a file", file=label(path))
        return data

    def source(self, path: str) -> str | BinaryIO:
        """Something for a library to open by itself."""
        if path == STDIN:
            return io.BytesIO(sys.stdin.buffer.read(MAX_BYTES + 1))
        if "\0" in path:
            raise error(f"{path!r} cannot be the name of a file", "take the NUL character out of it")
        full = os.path.join(self.root or "", path)
        with blame(path):
            self.opened.setdefault(path, settled_stat(full) if self.root is not None else os.stat(full))
        return full

    def size(self, path: str) -> int:
        return stat.st_size if (stat := self.opened.get(path)) else 0

    def exists(self, path: str) -> bool:
        """Whether there is such a file. The asset then depends on its not appearing, too."""
        if not (found := os.path.isfile(os.path.join(self.root or "", path))):
            self.opened[path] = None
        return found


def label(path: str) -> str:
    return "standard input" if path == STDIN else path
