"""Write TOML for people to edit: an entry to a line, under its comment. tomlkit spells the keys and values."""

import textwrap
from collections.abc import Callable
from typing import Any

import tomlkit

_LINE_WIDTH = 116
_MAX_INLINE_WIDTH = _LINE_WIDTH - 20  # which leaves room for a key
_INDENT = "  "
_CLIPS = "clips"  # the table of a character file whose entries are laid out as timelines

IsComment = Callable[[str, str, object], bool]  # given a top-level table's name, and a key and value within it


def lay_out(document: dict[str, Any], is_comment: IsComment) -> str:
    """Write a document as TOML. A table's `note`, or a key's `KEY_note`, becomes a comment above it."""
    return "\n".join(_table_lines(document, [], is_comment)).strip() + "\n"


def _table_lines(table: dict[str, Any], path: list[str], is_comment: IsComment) -> list[str]:
    top_level_name = path[0] if path else ""
    notes = {key: value for key, value in table.items() if is_comment(top_level_name, key, value)}
    entries = {key: value for key, value in table.items() if key not in notes and value is not None}
    # Its subtables are all inline or all under headings, which keeps their order.
    use_headings = not path or any(_needs_heading(value) for value in entries.values() if isinstance(value, dict))
    if top_level_name == _CLIPS and len(path) == 2:
        return ["", *_comment_lines(notes.get("note")), _heading(path), *_clip_lines(entries, path)]

    lines = []
    subtable_lines = []
    for key, value in entries.items():
        if isinstance(value, dict) and use_headings:
            subtable_lines += _table_lines(value, [*path, key], is_comment)
            continue
        is_array = _is_array_of_tables(value)
        if is_array and not path:
            lines.append("")
        lines += _comment_lines(notes.get(f"{key}_note"))
        lines += _array_lines(key, value) if is_array else [f"{_key(key)} = {_inline(value)}"]

    if subtable_lines and not lines and "note" not in notes:
        return subtable_lines  # their headings imply this table's
    heading = [_heading(path)] if path else []
    return ["", *_comment_lines(notes.get("note")), *heading, *lines, *subtable_lines]


def _clip_lines(clip: dict[str, Any], path: list[str]) -> list[str]:
    """Write a clip with one property of one bone to a line, under a heading for all its keys."""
    lines = [f"{_key(key)} = {_inline(value)}" for key, value in clip.items() if key != "keys"]
    bones = clip.get("keys")
    if not bones:
        return lines
    if not (isinstance(bones, dict) and all(isinstance(table, dict) for table in bones.values())):
        return [*lines, f"keys = {_inline(bones)}"]  # it is faulty, and is kept for the error to name
    lines.append(_heading([*path, "keys"]))
    for bone, properties in bones.items():
        lines += [f"{_key(bone)}.{_key(prop)} = {_inline(keys)}" for prop, keys in properties.items()]
    return lines


def _heading(path: list[str]) -> str:
    return f"[{'.'.join(map(_key, path))}]"


def _needs_heading(table: dict[str, Any]) -> bool:
    return "note" in table or len(_inline(table)) > _MAX_INLINE_WIDTH


def _is_array_of_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def _array_lines(key: str, tables: list[dict[str, Any]]) -> list[str]:
    lines = [f"{_key(key)} = ["]
    for table in tables:
        lines += _comment_lines(table.get("note"), _INDENT)
        lines.append(f"{_INDENT}{_inline(table)},")
    return [*lines, "]"]


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        entries = {key: entry for key, entry in value.items() if key != "note" and entry is not None}
        return "{ " + ", ".join(f"{_key(key)} = {_inline(entry)}" for key, entry in entries.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return str(tomlkit.item(value).as_string())


def _key(key: str) -> str:
    return tomlkit.key(key).as_string()


def _comment_lines(note: object, indent: str = "") -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in str(note or ""))
    prefix = f"{indent}# "
    return textwrap.wrap(printable, _LINE_WIDTH, initial_indent=prefix, subsequent_indent=prefix)
