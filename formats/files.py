"""How the reader of a format opens the other files that its own refers to."""

from collections.abc import Callable
from typing import Protocol, TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Files(Protocol):
    """Opens files by their paths."""

    def __call__(self, path: str, /) -> bytes:
        """Return a file's bytes."""

    def exists(self, path: str, /) -> bool:
        """Tell whether there is such a file."""

    def parsed(self, path: str, parse: Callable[[bytes, *Arguments], T], /, *arguments: *Arguments) -> T:
        """Return `parse(bytes, *arguments)`. The result may be shared with other readers, so it must not be changed."""
