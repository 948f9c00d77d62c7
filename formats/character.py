"""The character file, in TOML or JSON. A draft's notes become comments in TOML."""

from typing import Any

from halfword.compiler.diagnostics import Diagnostic, Faults
from halfword.compiler.rig.keys import Character
from halfword.formats import json_text, toml_text
from halfword.formats.keys import Checker

MAX_BYTES = 4 << 20
_NOT_COVERED = {
    "cloth and other physics": ("physics", "cloth", "constraints"),
    "head turns": ("turn", "head_turn", "headturn", "turns"),
    "ribs": ("ribs", "rib"),
    "scenes of several characters": ("scene", "scenes", "characters"),
}
_ROW = 116  # columns


class _Checker(Checker):
    def other_key(self, where: str, key: str, known: list[str]) -> None:
        if feature := next((name for name, keys in _NOT_COVERED.items() if key.lower() in keys), None):
            message = f"{where}.{key}: Halfword does not do {feature}".removeprefix(".")
            self.faults.append(Diagnostic(message, f"remove it, or keep it as x-{key}, which is ignored"))
        elif not (is_note(key) or key.startswith("x-")):
            super().other_key(where, key, known)


def is_note(key: str) -> bool:
    return key == "note" or key.endswith("_note")


def parse(data: bytes, path: str, faults: Faults) -> Character:
    """Unknown keys are gathered in `faults`. A value that does not fit raises them all."""
    return convert(toml_text.parse_either(data, path), faults)


def convert(document: dict[str, Any], faults: Faults) -> Character:
    for table in ("regions", "meshes", "limbs", "clips", "alternates"):
        # Where keys are names, a note is told from a part or clip of that name by what it holds.
        if isinstance(entries := document.get(table), dict):
            document = document | {table: {k: v for k, v in entries.items() if not _is_remark(table, k, v, document)}}
    return _Checker().document(document, Character, faults)


def _is_remark(table: str, key: str, value: object, document: dict[str, Any]) -> bool:
    if not (isinstance(value, str) and (is_note(key) or key.startswith("x-"))):
        return False
    bones = document.get("bones") if table == "regions" else None
    named = [bone.get("name") for bone in bones if isinstance(bone, dict)] if isinstance(bones, list) else []
    return value not in ["root", *named]


def write(document: dict[str, Any], path: str) -> bytes:
    """An entry's `note`, or a key's `KEY_note`, goes above it."""
    if path.lower().endswith(".json"):
        return json_text.write(document, indent=2)
    return ("\n".join(_table(document, [])).strip() + "\n").encode()


def _table(table: dict[str, Any], path: list[str]) -> list[str]:
    """tomlkit spells the keys and values. The layout is ours: an entry a row, with its comment."""
    import tomlkit

    def inline(value: Any) -> str:
        if isinstance(value, dict):
            return (
                "{ "
                + ", ".join(f"{name(k)} = {inline(v)}" for k, v in value.items() if k != "note" and v is not None)
                + " }"
            )
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(inline, value)) + "]"
        return str(tomlkit.item(value).as_string())

    def name(key: str) -> str:
        return tomlkit.key(key).as_string()

    entries = {k: v for k, v in table.items() if not _is_remark(path[0] if path else "", k, v, {"bones": None})}
    entries, rows, below = {key: value for key, value in entries.items() if value is not None}, [], []
    # Tables go all inline or all below, which keeps their order.
    inner = [value for value in entries.values() if isinstance(value, dict)]
    apart = not path or any("note" in value or len(inline(value)) > _ROW - 20 for value in inner)
    for key, value in entries.items():
        note = _comment(table.get(f"{key}_note") if f"{key}_note" not in entries else None, "")
        if isinstance(value, dict) and apart:
            below += _table(value, [*path, name(key)])
        elif isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
            rows += [*[""] * (not path), *note, f"{name(key)} = ["]
            for entry in value:
                rows += [*_comment(entry.get("note"), "  "), f"  {inline(entry)},"]
            rows.append("]")
        else:
            rows += [*note, f"{name(key)} = {inline(value)}"]
    note = _comment(table.get("note") if "note" not in entries else None, "")
    return ["", *note, *([f"[{'.'.join(path)}]"] if path else [])] * bool(rows or note) + rows + below


def _comment(text: str | None, indent: str) -> list[str]:
    import textwrap

    plain = "".join(letter if letter.isprintable() else " " for letter in text or "")
    return textwrap.wrap(plain, _ROW, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# ")
