"""Read a compiled level back."""

from pathlib import Path

from halfword.compiler.diagnostics import blame, error
from halfword.compiler.lines.model import WORLDS, Bank
from halfword.formats import lnd
from halfword.tools.project.stored import Stored


def bank_of(asset: Stored) -> Bank:
    with blame(asset.path("bank")):
        return lnd.parse(asset.read("bank"))


def world_number(name: str | None, asset: Stored | None = None, path: Path | None = None) -> int:
    """The world asked for by name; else the one that `path` is an index of; else alpha."""
    if name is None:
        roles = [file.role for file in asset.record.files if path and file.name == path.name] if asset else []
        return int(any(role.startswith(WORLDS[1]) for role in roles))
    if name not in WORLDS:
        raise error(f"there is no world {name!r}", f"use {' or '.join(WORLDS)}")
    if asset and WORLDS.index(name) > 0 and asset.record.facts.get("worlds") == 1:
        raise error(f"has no world {name}", file=str(asset))
    return WORLDS.index(name)
