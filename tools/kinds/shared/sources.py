"""Find an asset's source again, for a preview. Outputs hold no paths, only a file's name and length."""

import glob
import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from halfword.tools.project.reader import STDIN, Reader
from halfword.tools.project.stamps import MANIFEST

if TYPE_CHECKING:
    from halfword.tools.project.stored import Stored

_DEPTH = 4


def source_name(path: str, read: Reader) -> str:
    """What to record of a file that has been read."""
    return "" if path == STDIN else f"{os.path.basename(path)}:{read.size(path)}".encode(errors="replace").decode()


def recorded(asset: "Stored", key: str) -> list[str]:
    names = asset.record.facts.get(key)
    return list(map(str, names)) if isinstance(names, list) else []


def find_source(asset: "Stored", recorded_name: str, near: Sequence[Path] = ()) -> Path | None:
    """Among `near`; then below the current folder, the asset's and its project's; then beside the asset's."""
    if not (name := Path(recorded_name.rpartition(":")[0]).name):
        return None
    folder = asset.folder.resolve()
    roots = [Path(), asset.folder, *(parent for parent in folder.parents if (parent / MANIFEST).exists())]
    patterns = ["*/" * depth + glob.escape(name) for depth in range(_DEPTH + 1)]
    searches = [(root, pattern) for pattern in patterns for root in roots] + [(folder.parent, p) for p in patterns[:2]]
    found = chain(near, chain.from_iterable(sorted(root.glob(pattern)) for root, pattern in searches))
    return next(
        (p for p in found if p.name == name and p.is_file() and f"{name}:{p.stat().st_size}" == recorded_name), None
    )
