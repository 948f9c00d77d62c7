"""`inspect`: hand a binary to the kind that makes it, and show JSON outputs directly."""

from pathlib import Path
from typing import Any

from halfword.compiler.diagnostics import error
from halfword.formats import json_text
from halfword.tools import kinds
from halfword.tools.kinds.contract import Options
from halfword.tools.project.reader import Reader
from halfword.tools.project.stored import asset_of

_RAW = (".tiles", ".map", ".pal", ".bitmap")  # only their record says what these are


def describe(path: Path, style: str, options: Options) -> str:
    if path.suffix == ".json":
        document = json_text.parse(Reader()(str(path)), dict[str, Any], "one of Halfword's JSON outputs")
        described = {"json": document, "text": "".join(_summary(*item) for item in document.items())}.get(style)
    else:
        described = kinds.module(_kind_of(path), "describe").describe(path, style, options)
    if described is None:
        raise error(f"cannot be shown as {style}", "every output has text and json; a .tree has dot, a .lnd lns")
    return described if isinstance(described, str) else json_text.write(described, indent=2).decode()


def _kind_of(path: Path) -> str:
    makers = [name for name, kind in kinds.KINDS.items() if path.suffix in kind.suffixes]
    if makers:
        return asset_of(path).record.kind if path.suffix in _RAW else makers[0]
    suffixes = ", ".join(dict.fromkeys(suffix for kind in kinds.KINDS.values() for suffix in kind.suffixes))
    raise error("is not one of Halfword's outputs", f"their names end in {suffixes} or .json")


def _summary(key: str, value: object, indent: str = "") -> str:
    if isinstance(value, dict):
        return f"{indent}{key}:\n" + "".join(_summary(*item, indent + "  ") for item in value.items())
    if isinstance(value, list) and len(value) > 12:
        return f"{indent}{key}: {len(value):,} entries\n"
    if isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        rows = (", ".join(f"{k} {v}" for k, v in e.items()) if isinstance(e, dict) else e for e in value)
        return f"{indent}{key}:\n" + "".join(f"{indent}  {row}\n" for row in rows)
    return f"{indent}{key}: {value}\n"
