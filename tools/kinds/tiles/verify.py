"""Prove a background on the emulator: every pixel of it, from screenshots."""

from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.graphics.art import fingerprint_of
from halfword.targets.gba.verify.graphics import Background, compare, photograph_background
from halfword.tools.kinds.contract import Check
from halfword.tools.kinds.tiles.settings import Facts
from halfword.tools.kinds.tiles.stored import palette_of, picture_files, picture_of
from halfword.tools.project.reader import Reader
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    facts = asset.facts(Facts)
    for file in picture_files(asset):
        path = asset.folder / file.name
        _, about, expected, tileset = picture_of(asset, file)
        background = Background(
            mode=facts.mode,
            tiles=asset.read("tiles") if tileset else b"",
            cells=Reader()(str(path)),
            palette=asset.read("palette") if facts.bpp < 16 else b"",
            tile_count=len(tileset.tiles) if tileset else 0,
            columns=about.columns,
            rows=about.rows,
            bpp=facts.bpp,
            first_tile=facts.first_tile,
            first_bank=facts.first_bank,
            tiles_packed=bool(tileset) and asset.file("tiles").facts.get("compression", "none") != "none",
            cells_packed=about.compression != "none",
            screenblocks=about.layout == "screenblocks",
        )
        with blame(path):
            drawn = photograph_background(background, expected.shape)
            compare(drawn, expected)
            if fingerprint_of(drawn, int(palette_of(asset)[0]) if facts.bpp < 16 else 0) != about.fingerprint:
                raise error("the console draws another picture than the one that was compiled", REBUILD)
        yield Check(str(path), "pixels", drawn.size)
