"""A build's output folder: change only what differs, and delete only what Halfword wrote.

What Halfword wrote is known from the files, not from the cache: an asset's record lists its files, and a
generated source starts with a mark.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from halfword.compiler.diagnostics import error
from halfword.formats.asset import SUFFIX
from halfword.targets.gba.symbols import MARK
from halfword.tools import kinds
from halfword.tools.project import stamps
from halfword.tools.project.compile import Asset, recorded_files
from halfword.tools.project.snapshot import Project
from halfword.tools.project.sources import LINKED
from halfword.tools.project.writer import STAGED, holds, write_files


class OutFolder:
    def __init__(self, project: Project, out: str, dry: bool) -> None:
        self.project, self.dry = project, dry
        self._out, self._path = out, Path(project.full(out))
        self.changed: list[str] = []  # written or removed, below the output folder

    def state(self, name: str) -> str:
        return str(self._path / stamps.STATE / name)

    def save_state(self, files: Mapping[str, bytes]) -> None:
        if not self.dry:
            write_files({Path(self.state(name)): data for name, data in files.items()})

    def put_asset(self, folder: str, asset: Asset, generated: Mapping[str, bytes]) -> dict[str, stamps.Stamp]:
        """Returns the files' stamps, by their paths from the manifest."""
        self._check_ours(generated)
        files = {**generated, **{f"{folder}/{name}": data for name, data in asset.files.items()}}
        return self._put(files, asset.leftovers(self._path / folder), asset.inputs.values())

    def put_generated(self, files: Mapping[str, bytes]) -> dict[str, stamps.Stamp]:
        self._check_ours(files)
        return self._put(files, [], [])

    def sweep(self, assets: set[str], wanted: set[str]) -> None:
        """Remove other assets than these, generated files that are not `wanted`, and what a killed build staged."""
        folders = [folder for kind in kinds.KINDS.values() for folder in _children(self._path / kind.table)]
        gone = [folder for folder in folders if f"{folder.parent.name}/{folder.name}" not in assets]
        # Where case does not count, a renamed asset's old folder is its new one.
        kept = {folder.casefold(): self._path / folder for folder in assets}
        gone = [f for f in gone if not _same(f, kept.get(f"{f.parent.name}/{f.name}".casefold()))]
        unwanted = [path for folder in gone for path in recorded_files(folder / f"{folder.name}{SUFFIX}")]
        wanted = (
            {path.casefold() for path in wanted}
            if _same(self._path / stamps.STATE, self._path / stamps.STATE.upper())
            else wanted
        )
        for path in (*_children(self._path), *_children(self._path / LINKED)):
            name = self._from_manifest(path.relative_to(self._path).as_posix())
            if name not in wanted and name.casefold() not in wanted and _is_generated(path):
                unwanted.append(path)
        for folder in (*folders, self._path, self._path / LINKED, self._path / stamps.STATE):
            unwanted += [path for path in _children(folder) if path.name.endswith(STAGED) and not self.dry]
        self._put({}, unwanted, [])
        for folder in [] if self.dry else [*gone, *{folder.parent for folder in gone}, self._path / LINKED]:
            with suppress(OSError):
                folder.rmdir()

    def _put(
        self, files: Mapping[str, bytes], remove: list[Path], inputs: Iterable[os.stat_result]
    ) -> dict[str, stamps.Stamp]:
        different = {name: data for name, data in files.items() if not holds(self._path / name, data)}
        if not self.dry:
            write_files({self._path / name: data for name, data in different.items()}, inputs, remove)
        self.changed += [*different, *(path.relative_to(self._path).as_posix() for path in remove)]
        return {self._from_manifest(name): stamps.stamp(str(self._path / name)) for name in files}

    def _from_manifest(self, name: str) -> str:
        return posixpath.join(self._out, name)

    def _check_ours(self, names: Iterable[str]) -> None:
        for path in (self._path / name for name in names):
            if path.is_file() and path.stat().st_size and not _is_generated(path):
                raise error("is in the way of an output, and Halfword did not write it", "move or delete it", str(path))


def _children(folder: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from sorted(folder.iterdir())


def _same(one: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and one.samefile(other)
    return False


def _is_generated(path: Path) -> bool:
    with suppress(OSError):
        if path.suffix in (".c", ".h", ".s", ".d", ".mk", ".cmake") and path.is_file():
            with path.open("rb") as file:
                return MARK.encode() in file.readline(100)
    return False
