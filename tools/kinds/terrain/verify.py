"""Prove a terrain on the emulator: its background, its lines, and every tile of its table."""

import zlib
from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.formats import land
from halfword.targets.gba.verify.terrain import read_table
from halfword.tools import kinds
from halfword.tools.kinds.contract import Check
from halfword.tools.kinds.terrain.stored import has_background, table_of
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    if has_background(asset):
        yield from kinds.module("tiles", "verify").verify(asset)
    if asset.path("bank"):
        yield from kinds.module("level", "verify").verify(asset)
    if path := asset.path("land"):
        with blame(path):
            seen = read_table(asset.read("land"), table_of(asset).lands.shape)
            if f"{zlib.crc32(land.write(seen)):08x}" != asset.file("land").facts.get("fingerprint"):
                raise error("the console reads another table than the one that was compiled", REBUILD)
        yield Check(str(path), "tiles of land", seen.lands.size)
