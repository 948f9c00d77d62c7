"""Compiled assets on disk, found by their records."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from halfword.compiler.diagnostics import blame, error, try_each
from halfword.formats import asset as asset_format
from halfword.tools import kinds
from halfword.tools.project.reader import Reader


@dataclass(frozen=True)
class Stored:
    folder: Path
    record: asset_format.Record

    def path(self, role: str) -> Path | None:
        return next((self.folder / file.name for file in self.record.files if file.role == role), None)

    def read(self, role: str) -> bytes:
        if not (path := self.path(role)):
            raise error(f"was compiled without its {role}, which this needs", file=str(self))
        return Reader()(str(path))

    def paths(self) -> list[Path]:
        return [self.folder / file.name for file in self.record.files]

    def __str__(self) -> str:
        return str(self.folder / self.record.name)


def find_assets(folder: Path) -> list[Stored]:
    """Every asset in and below `folder`."""
    if not folder.is_dir():
        raise error("is not a folder", file=str(folder))
    found = try_each(_load, sorted(folder.rglob(f"*{asset_format.SUFFIX}")))
    found += _classic(sorted(folder.rglob("*.lnd")), found)
    if not found:
        raise error("holds no compiled assets", "compile some into it first", str(folder))
    return found


def asset_of(path: Path) -> Stored:
    """The asset that a file is part of."""
    with blame(path):
        path.stat()
    if path.name.endswith(asset_format.SUFFIX):
        return _load(path)
    # An asset's files start with its name, so only those records can list this one.
    records = sorted(path.parent.glob(f"*{asset_format.SUFFIX}"))
    found = [_load(r) for r in records if path.name.startswith(r.name.removesuffix(asset_format.SUFFIX))]
    for asset in [*found, *_classic(sorted(path.parent.glob("*.lnd")), found)]:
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


def _classic(banks: list[Path], recorded: list[Stored]) -> Iterator[Stored]:
    """Banks and trees as `nancy` leaves them, with no record."""
    known = {path for asset in recorded for path in asset.paths()}
    for bank in banks:
        if bank not in known:
            yield Stored(bank.parent, kinds.module("level", "classic").record_for(bank, known))
