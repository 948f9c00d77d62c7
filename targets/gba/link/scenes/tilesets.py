"""Decide which backgrounds share tiles, which are streamed and which are compressed, and make their linked copies."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from halfword.compiler.diagnostics import HalfwordError
from halfword.compiler.graphics.cells import tile_bytes
from halfword.compiler.graphics.palettes import IndexedCells
from halfword.compiler.options import Compression
from halfword.compiler.scenes import tilesets
from halfword.compiler.scenes.palettes import Pattern
from halfword.compiler.scenes.tilesets import Artwork, SharedTiles
from halfword.formats.tileset import HardwareTileset
from halfword.targets.gba.link.scenes import backgrounds
from halfword.targets.gba.link.scenes.assets import Assets
from halfword.targets.gba.link.scenes.colours import Colouring
from halfword.targets.gba.link.scenes.members import Group
from halfword.targets.gba.products.background import Streaming, TiledBackground, layout_rules, stored
from halfword.targets.gba.products.background.store import Storage, store_tileset
from halfword.targets.product import Built

Shapes = Mapping[str, Sequence[tuple[int, int]]]  # the rows and columns of each asset's maps, once they are padded

_MAX_PACKED_BYTES = 24 << 10  # of tiles in one scene. Unpacking more would make loading it take over two frames


class Pool(NamedTuple):
    """Tiles that are loaded as one, and the backgrounds that draw with them."""

    assets: tuple[str, ...]
    scenes: Sequence[str]
    bpp: int
    tile_count: int  # in VRAM
    streaming: Streaming | None = None
    compression: Compression = "none"

    @property
    def size(self) -> int:
        """Return its bytes of VRAM."""
        return self.tile_count * tile_bytes(self.bpp)


class Tilesets:
    """Works on the backgrounds' pixels. What it finds is remembered, so that most builds read none."""

    def __init__(self, assets: Assets, colourings: Mapping[str, Colouring], shapes: Shapes) -> None:
        self._assets = assets
        self._colourings = colourings
        self._shapes = shapes
        self._artwork = cache(self._read_artwork)
        self._joint = cache(self._share_banks)
        self._coloured = cache(self._colour)
        self._shared = cache(self._share_tiles)
        self._stream = cache(self._store_stream)

    def joint_pattern(self, partners: Sequence[str]) -> Pattern:
        """Return the banks of some 4 bpp backgrounds, packed together."""

        def compute() -> list[int]:
            cells = list(self._joint(tuple(partners)).values())
            return tilesets.pattern_of(tilesets.joined(cells))

        return self._assets.memo(f"banks {self._assets.key(partners)}", list[int], compute)

    def pools(self, group: Group, streamed: Sequence[str]) -> Iterator[Pool]:
        """Put each of a group's backgrounds in the first pool that it has tiles in common with, and room in."""
        pools: list[Pool] = []
        for asset in self._assets.only("background", group.assets):
            needs = self._assets.background(asset)
            if needs.is_bitmap:
                continue
            if asset in streamed or needs.choices.stream or self._count([asset]) > self._limit(asset):
                streaming = self.streaming(asset)
                yield Pool((asset,), group.scenes, needs.bpp, streaming.slots, streaming)
                continue
            alone = self._count([asset])
            for number, pool in enumerate(pools):
                if self._can_share(pool.assets[0], asset):
                    count = self._count([*pool.assets, asset])
                    if count < pool.tile_count + alone and count <= self._limit(asset):
                        pools[number] = pool._replace(assets=(*pool.assets, asset), tile_count=count)
                        break
            else:
                pools.append(Pool((asset,), group.scenes, needs.bpp, alone))
        yield from pools

    def slots_saved_by_streaming(self, asset: str) -> int:
        """Count the tiles of VRAM that a background would no longer need. It is 0 if it must not be streamed."""
        needs = self._assets.background(asset)
        if needs.mode != "regular" or not needs.choices.allows_streaming:
            return 0
        try:
            return max(self._count([asset]) - self.streaming(asset).slots, 0)
        except HalfwordError:
            return 0

    def streaming(self, asset: str) -> Streaming:
        """Return what it would take to stream a background."""

        def compute() -> Streaming:
            product = self._stream(asset).product
            assert isinstance(product, TiledBackground)
            assert product.streaming
            return product.streaming

        return self._assets.memo(f"stream {self._key([asset])}", Streaming, compute)

    def with_compression(self, pools: Sequence[Pool]) -> list[Pool]:
        """Compress the pools that the user has said nothing of, while their scenes still load quickly."""
        packed_bytes: dict[str, int] = {}
        decided = []
        for pool in pools:
            compression = self._assets.background(pool.assets[0]).choices.compression
            if not compression:
                has_time = all(packed_bytes.get(scene, 0) + pool.size <= _MAX_PACKED_BYTES for scene in pool.scenes)
                compression = "smallest" if has_time and not pool.streaming else "none"
            if compression != "none":
                packed_bytes |= {scene: packed_bytes.get(scene, 0) + pool.size for scene in pool.scenes}
            decided.append(pool._replace(compression=compression))
        return decided

    def copy_key(self, asset: str, pool: Pool) -> str:
        """Return text that changes whenever a background's linked copy might."""
        return f"{self._key(pool.assets)} {asset} {pool.streaming} {pool.compression}"

    def linked_copy(self, asset: str, pool: Pool) -> Built:
        """Store a background with its pool's tiles."""
        if pool.streaming:
            return self._stream(asset)
        return self._store(asset, pool.assets, Storage(compression=pool.compression))

    def _key(self, assets: Sequence[str]) -> str:
        parts = []
        for asset in assets:
            colouring = self._colourings[asset]
            parts.append(f"{self._assets.key([asset, *colouring.partners])} {colouring.indices} {self._shapes[asset]}")
        return " ".join(parts)

    def _limit(self, asset: str) -> int:
        needs = self._assets.background(asset)
        return layout_rules.max_tiles(needs.bpp, needs.mode == "affine")

    def _can_share(self, *assets: str) -> bool:
        first, second = map(self._assets.background, assets)
        if first.choices.keeps_tiles or second.choices.keeps_tiles:
            return False
        return (first.mode, first.bpp, first.choices.compression) == (
            second.mode,
            second.bpp,
            second.choices.compression,
        )

    def _count(self, assets: Sequence[str]) -> int:
        needs = self._assets.background(assets[0])
        if needs.choices.keeps_tiles:
            return needs.tile_count
        return self._assets.memo(f"tiles {self._key(assets)}", int, lambda: len(self._shared(tuple(assets)).tiles))

    def _read_artwork(self, asset: str) -> Artwork:
        return backgrounds.read_artwork(self._assets.open(asset))

    def _share_banks(self, partners: tuple[str, ...]) -> dict[str, IndexedCells]:
        shared = tilesets.share_banks([self._artwork(asset).cells for asset in partners])
        return dict(zip(partners, shared, strict=True))

    def _colour(self, asset: str) -> Artwork:
        """Return a background with its final indices, and any padding."""
        colouring = self._colourings[asset]
        artwork = self._artwork(asset)
        cells = self._joint(tuple(colouring.partners))[asset] if colouring.partners else artwork.cells
        if colouring.indices is not None:
            cells = tilesets.reindexed(cells, colouring.indices, self._assets.background(asset).bpp)
        return artwork._replace(cells=cells).padded(self._shapes[asset])

    def _share_tiles(self, assets: tuple[str, ...]) -> SharedTiles:
        can_flip = self._assets.background(assets[0]).mode == "regular"
        return tilesets.share_tiles([self._coloured(asset).cells for asset in assets], can_flip)

    def _store_stream(self, asset: str) -> Built:
        slots = self._assets.background(asset).choices.slots
        return self._store(asset, (asset,), Storage(stream=True, slots=slots))

    def _store(self, asset: str, pool: tuple[str, ...], storage: Storage) -> Built:
        source = self._assets.open(asset)
        needs = self._assets.background(asset)
        choices = needs.choices
        if choices.keeps_tiles:
            tileset = stored.read_tileset(source.required(TiledBackground), source)
        else:
            shared = self._shared(pool)
            position = pool.index(asset)
            maps = backgrounds.artwork_maps(self._coloured(asset), shared.numbers[position], shared.flips[position])
            palette = tilesets.palette_of(self._colourings[asset].pattern, needs.backdrop)
            tileset = HardwareTileset(needs.bpp, shared.tiles, palette, maps)

        pictures = []
        in_place = []
        for picture, entries in zip(
            backgrounds.repadded_pictures(source, self._shapes[asset]), tileset.maps, strict=True
        ):
            pictures.append(
                replace(picture, layout=backgrounds.choose_layout(entries, picture, choices, storage.stream))
            )
            if needs.mode == "regular" and not backgrounds.is_loaded_whole((picture.rows, picture.columns), choices):
                in_place.append(picture.file)
        product, outputs = store_tileset(tileset, source.record.name, pictures, storage._replace(in_place=in_place))
        return Built(outputs, product)
