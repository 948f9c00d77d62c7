"""What build systems read: the Make fragment and CMake function that ship here, and the lists that they include."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from halfword.compiler.diagnostics import error
from halfword.targets.gba.symbols import MARK

FOLDER = Path(__file__).parent
FRAGMENTS = {"make": FOLDER / "halfword.mk", "cmake": FOLDER / "halfword.cmake"}


def make_list(sources: Iterable[str]) -> str:
    """`sources` are C symbols with a suffix, so they need no quoting."""
    return f"# {MARK}\nHALFWORD_FILES :=" + "".join(f" \\\n  {name}" for name in sources) + "\n"


def cmake_list(sources: Iterable[str], watched: Iterable[str]) -> str:
    """`watched` are the manifest and the folders whose contents decide what the sources are."""
    quoted = ('"' + re.sub(r'([\\"$;@])', r"\\\1", path) + '"' for path in watched)
    return f"# {MARK}\nset(HALFWORD_FILES {' '.join(sources)})\nset(HALFWORD_WATCHED {' '.join(quoted)})\n"


def depfile(rules: Iterable[tuple[Sequence[str], Sequence[str]]]) -> str:
    """Rules of (outputs, inputs), as `gcc -MMD -MP` writes them."""
    rows = [f"# {MARK}"]
    inputs: dict[str, None] = {}
    for outputs, needed in rules:
        rows.append(f"{' '.join(map(_for_make, outputs))}: {' '.join(map(_for_make, needed))}")
        inputs |= dict.fromkeys(needed)
    return "\n".join([*rows, *(f"{_for_make(path)}:" for path in inputs), ""])


def _for_make(path: str) -> str:
    if "\n" in path:
        raise error("has a line break in its name, which a depfile cannot hold", "rename it", repr(path))
    escaped = re.sub(r"([ \t#:*?\[\]])", r"\\\1", path.replace("$", "$$"))
    # make has no escape for these. A wildcard that matches the character is the next best thing.
    return re.sub(r"[;=%|()\\](?![ \t#:*?\[\]])|[;=%|()]", "?", escaped)
