"""`verify`: have each asset's kind prove it, and go on after one fails."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from halfword.compiler.diagnostics import REBUILD, Diagnostic, HalfwordError, blame, error
from halfword.targets.gba.verify import needs
from halfword.tools import kinds
from halfword.tools.kinds.contract import Check
from halfword.tools.project.stored import Stored, find_assets


class Verdict(NamedTuple):
    checks: list[Check]
    errors: list[Diagnostic]

    @property
    def ok(self) -> bool:
        return not self.errors


def verify_folder(folder: Path, progress: Callable[[int, int], None] | None) -> Verdict:
    assets = find_assets(folder)
    needs.arm_tool("gcc"), needs.core()
    verdict = Verdict([], [])
    for done, asset in enumerate(assets):
        if progress:
            progress(done, len(assets))
        try:
            _check_sizes(asset)
            if not any(file.for_console for file in asset.record.files):
                verdict.checks.append(Check(str(asset), "nothing for the console to run", 0))
                continue
            for check in kinds.module(asset.record.kind, "verify").verify(asset):
                verdict.checks.append(check)
        except HalfwordError as caught:
            verdict.errors.extend(caught.diagnostics)
    known = {path.resolve() for asset in assets for path in asset.paths()}
    suffixes = {suffix for kind in kinds.KINDS.values() for suffix in kind.suffixes}
    for path in sorted(folder.rglob("*")):
        if path.suffix in suffixes and path.resolve() not in known:
            verdict.checks.append(Check(str(path), "not checked: it belongs to no asset here", 0))
    if verdict.ok and not any(check.count for check in verdict.checks):
        verdict.errors.append(Diagnostic("holds nothing that the console can run", file=str(folder)))
    return verdict


def _check_sizes(asset: Stored) -> None:
    for file, path in zip(asset.record.files, asset.paths(), strict=True):
        with blame(path):
            # Git may have changed a text file's line ends; its kind reads it anyway.
            if (size := path.stat().st_size) != file.size and file.for_console:
                raise error(f"is {size:,} bytes long, but was compiled as {file.size:,}", REBUILD)
