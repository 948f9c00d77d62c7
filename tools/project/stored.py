"""Compiled assets on disk, found by their records."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from halfword.compiler.diagnostics import REBUILD, blame, error, try_each
from halfword.formats import asset as asset_format
from halfword.tools import kinds
from halfword.tools.project.reader import Reader

T = TypeVar("T")


@dataclass(frozen=True)
class Stored:
    folder: Path
    record: asset_format.Record

    def path(self, role: str) -> Path | None:
        return next((self.folder / file.name for file in self.record.files if file.role == role), None)

    def file(self, role: str) -> asset_format.File:
        for file in self.record.files:
            if file.role == role:
                return file
        raise error(f"was compiled without its {role}, which this needs", file=str(self))

    def read(self, role: str) -> bytes:
        return Reader()(str(self.folder / self.file(role).name))

    def unpacked(self, file: asset_format.File) -> bytes:
        from halfword.formats.compression import TYPES, decompress

        method = file.facts.get("compression", "none")
        with blame(self.folder / file.name):
            return decompress(Reader()(str(self.folder / file.name)), str(method) if method in list(TYPES) else "none")

    def facts(self, shape: type[T], file: asset_format.File | None = None) -> T:
        """The record's facts, or one file's, as a type that checks them."""
        try:
            return msgspec.convert((file or self.record).facts, shape)
        except msgspec.ValidationError as caught:
            raise error(f"its record is wrong: {caught}", REBUILD, str(self)) from None

    def paths(self) -> list[Path]:
        return [self.folder / file.name for file in self.record.files]

    def __str__(self) -> str:
        return str(self.folder / self.record.name)


def find_assets(folder: Path) -> list[Stored]:
    """Every asset in and below `folder`."""
    if not folder.is_dir():
        raise error("is not a folder", file=str(folder))
    found = try_each(_load, sorted(folder.rglob(f"*{asset_format.SUFFIX}")))
    found += _classic(folder.rglob("*"), found)
    if not found:
        raise error("holds no compiled assets", "compile some into it first", str(folder))
    return found


def asset_of(path: Path) -> Stored:
    """The asset that a file is part of."""
    with blame(path):
        path.stat()
    if path.name.endswith(asset_format.SUFFIX):
        return _load(path)
    # Nearly all of an asset's files start with its name, so only those records need be read.
    records = sorted(path.parent.glob(f"*{asset_format.SUFFIX}"))
    named = [r for r in records if path.name.startswith(r.name.removesuffix(asset_format.SUFFIX))]
    found = [_load(record) for record in named or records]
    for asset in [*found, *_classic(path.parent.iterdir(), found)]:
        if path in asset.paths():
            return asset
    raise error(
        f"is not one of Halfword's outputs: no NAME{asset_format.SUFFIX} beside it lists it",
        "name a compiled file, such as a .lnd",
        str(path),
    )


def _load(path: Path) -> Stored:
    with blame(path):
        record = asset_format.parse(Reader()(str(path)))
        if record.kind not in kinds.KINDS:
            raise error(f"is a {record.kind!r} asset, a kind that this Halfword does not know")
    return Stored(path.parent, record)


def _classic(paths: Iterable[Path], recorded: list[Stored]) -> list[Stored]:
    """Banks and trees as `nancy` leaves them, with no record."""
    loose = sorted(set(paths) - {path for asset in recorded for path in asset.paths()})
    banks, indexes = ([path for path in loose if path.suffix in wanted] for wanted in ([".lnd"], [".tree", ".grid"]))
    return [Stored(*found) for found in kinds.module("level", "classic").records_for(banks, indexes)] if banks else []
