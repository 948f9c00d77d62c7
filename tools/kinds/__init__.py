"""Asset kinds. Each is a folder here with a line in KINDS, and its modules are imported when needed.

settings.py   `Settings`, a msgspec Struct based on `AssetSettings`
expand.py     `expand(settings, read)`, if one entry can stand for several assets
build.py      `build(settings, read) -> Built`
describe.py   `describe(path, style, options)`, for `inspect`
preview.py    `preview(asset, path, options) -> Image`, and `views(asset, inputs)` for the report
verify.py     `verify(asset) -> Iterator[Check]`
demo.py       `add_to_demo(asset, demo)`, for `rom`

Only settings.py and build.py are required.
"""

import importlib.util
from types import ModuleType
from typing import NamedTuple

from halfword.compiler.diagnostics import error


class Kind(NamedTuple):
    table: str  # its name in the manifest, and its folder in the build
    suffixes: tuple[str, ...]  # of the binaries that it makes. `inspect` gives a shared one to the first kind here
    expands: bool = False  # it has expand.py


KINDS = {
    "level": Kind("levels", (".lnd", ".tree", ".grid", ".objects"), expands=True),
    "tiles": Kind("tiles", (".tiles", ".map", ".pal", ".bitmap"), expands=True),
    "sprite": Kind("sprites", (".sprite", ".tiles", ".pal")),
    "outline": Kind("outlines", (".poly",)),
    "character": Kind("characters", (".rig", ".tiles", ".pal", ".poly")),
    "terrain": Kind("terrains", (".land", ".tiles", ".map", ".pal", ".bitmap", ".lnd", ".grid")),
}


def module(kind: str, name: str) -> ModuleType:
    if not has(kind, name):
        raise error(f"a {kind} asset has no {name}")
    return importlib.import_module(f"{__name__}.{kind}.{name}")


def has(kind: str, name: str) -> bool:
    return importlib.util.find_spec(f"{__name__}.{kind}.{name}") is not None
