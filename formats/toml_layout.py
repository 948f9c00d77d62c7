"""TOML for people to edit: an entry a row, under its comment. tomlkit spells the keys and values."""

import textwrap
from collections.abc import Callable
from typing import Any

import tomlkit

_ROW = 116  # columns

IsNote = Callable[[str, str, object], bool]  # of a top-level table's name, and a key and value within it


def lay_out(document: dict[str, Any], is_note: IsNote) -> str:
    """A table's `note`, or a key's `KEY_note`, becomes a comment above it."""
    return "\n".join(_table(document, [], is_note)).strip() + "\n"


def _table(table: dict[str, Any], path: list[str], is_note: IsNote) -> list[str]:
    notes = {key: value for key, value in table.items() if is_note(path[0] if path else "", key, value)}
    entries = {key: value for key, value in table.items() if key not in notes and value is not None}
    # Tables go all inline or all below, which keeps their order.
    inner = [value for value in entries.values() if isinstance(value, dict)]
    apart = not path or any("note" in value or len(_inline(value)) > _ROW - 20 for value in inner)
    rows, below = [], []
    for key, value in entries.items():
        comment = _comment(notes.get(f"{key}_note"), "")
        if isinstance(value, dict) and apart:
            below += _table(value, [*path, key], is_note)
        elif isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value):
            rows += [*([] if path else [""]), *comment, f"{_key(key)} = ["]
            for entry in value:
                rows += [*_comment(entry.get("note"), "  "), f"  {_inline(entry)},"]
            rows.append("]")
        else:
            rows += [*comment, f"{_key(key)} = {_inline(value)}"]
    if below and not (rows or "note" in notes):
        return below
    heading = [f"[{'.'.join(map(_key, path))}]"] if path else []
    return ["", *_comment(notes.get("note"), ""), *heading, *rows, *below]


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        kept = {key: entry for key, entry in value.items() if key != "note" and entry is not None}
        return "{ " + ", ".join(f"{_key(key)} = {_inline(entry)}" for key, entry in kept.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return str(tomlkit.item(value).as_string())


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _comment(text: object, indent: str) -> list[str]:
    plain = "".join(letter if letter.isprintable() else " " for letter in str(text or ""))
    return textwrap.wrap(plain, _ROW, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")
