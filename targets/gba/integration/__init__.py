"""What build systems read: the Make fragment and CMake function that ship here, and the lists that they include."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from halfword.compiler.diagnostics import error
from halfword.targets.gba.symbols import MARK

FOLDER = Path(__file__).parent
FRAGMENTS = {"make": FOLDER / "halfword.mk", "cmake": FOLDER / "halfword.cmake"}

# make has no sound escape for a backslash or for other white space than a space. A wildcard is the next best thing.
_ESCAPES = dict.fromkeys("\\\t\r\v\f", "?") | {character: "\\" + character for character in " #:*?["}
# These are parsed before variables are expanded, so a function call hides "="; ";" is parsed again afterwards.
_ESCAPES |= {"$": "$$", "=": "$(strip =)", ";": r"\\\;"}
_TARGET_ESCAPES = _ESCAPES | {"%": r"\%"}
_PREREQUISITE_ESCAPES = _ESCAPES | {"|": r"\|"}
_PLAIN_PATH = re.compile(r"[\w./-]+")


def make_list(sources: Iterable[str]) -> str:
    """`sources` are C symbols with a suffix, so they need no quoting."""
    return f"# {MARK}\nHALFWORD_FILES :=" + "".join(f" \\\n  {name}" for name in sources) + "\n"


def cmake_list(sources: Iterable[str], watched: Iterable[str]) -> str:
    """`watched` are the manifest and the folders whose contents decide what the sources are."""
    quoted = ('"' + re.sub(r"([$@])", r"\\\1", path) + '"' for path in watched if _cmake_can_watch(path))
    return f"# {MARK}\nset(HALFWORD_FILES {' '.join(sources)})\nset(HALFWORD_WATCHED {' '.join(quoted)})\n"


def _cmake_can_watch(path: str) -> bool:
    """CMake's lists and generators choke on these. A new file in such a folder is found one build later."""
    return not re.search(r'[;"|\\\n]', path) and path.count("[") == path.count("]")


def depfile(rules: Iterable[tuple[Sequence[str], Sequence[str]]]) -> str:
    """Rules of (outputs, inputs), as `gcc -MMD -MP` writes them: each input also has an empty rule."""
    rows = [f"# {MARK}"]
    all_inputs: dict[str, None] = {}
    for outputs, inputs in rules:
        targets = " ".join(map(_output, outputs))
        prerequisites = " ".join(_escape(path, _PREREQUISITE_ESCAPES) for path in inputs)
        rows.append(f"{targets}: {prerequisites}")
        all_inputs |= dict.fromkeys(inputs)
    rows += [f"{_target(path, _TARGET_ESCAPES)}:" for path in all_inputs]
    return "\n".join(rows) + "\n"


def _output(path: str) -> str:
    # Only a wildcard has escaped brackets, and what one finds is taken for a pattern rule if it has a "%".
    return _target(path, _TARGET_ESCAPES | {"[": "["} if "%" in path else _TARGET_ESCAPES)


def _target(path: str, escapes: Mapping[str, str]) -> str:
    gap = " " if path.endswith("&") else ""  # "&:" would group the targets
    return _escape(path, escapes) + gap


def _escape(path: str, escapes: Mapping[str, str]) -> str:
    """Write a path so that make reads it back, changing as little as it can, since Ninja knows fewer escapes."""
    if _PLAIN_PATH.fullmatch(path):
        return path
    if "\n" in path:
        raise error("has a line break in its name, which a depfile cannot hold", "rename it", repr(path))
    parts = [escapes.get(character, character) for character in path]
    if path[-1] in " )":  # make would strip a space, and take "a(b)" for a member of an archive
        parts[-1] = "?"
    if path[0] == "~":  # a home folder
        parts[0] = "[~]"
    return "".join(parts)
