"""The one way that a kind opens a file, so that every dependency is known."""

import io
import os
import sys
from typing import BinaryIO

from halfword.compiler.diagnostics import blame, error

STDIN = "-"
MAX_BYTES = 256 << 20


class Reader:
    def __init__(self, root: str = "") -> None:
        self.root = root
        self.opened: dict[str, os.stat_result] = {}  # as each was just before it was read

    def __call__(self, path: str, limit: int = MAX_BYTES) -> bytes:
        """A file's bytes, if there are at most `limit`."""
        source = self.source(path)
        size = self.opened[source].st_size if isinstance(source, str) else 0  # a pipe has none
        with blame(label(path)), open(source, "rb") if isinstance(source, str) else source as file:
            data = b"" if size > limit else file.read(-1 if size else limit + 1)
        if max(size, len(data)) > limit:
            raise error(f"is larger than {limit >> 20:,} MB, the limit for such a file", file=label(path))
        return data

    def source(self, path: str) -> str | BinaryIO:
        """Something for a library to open by itself."""
        if path == STDIN:
            return io.BytesIO(sys.stdin.buffer.read(MAX_BYTES + 1))
        full = os.path.join(self.root, path)
        with blame(path):
            self.opened.setdefault(full, os.stat(full))
        return full


def label(path: str) -> str:
    return "standard input" if path == STDIN else path
