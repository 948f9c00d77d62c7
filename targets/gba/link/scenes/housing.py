"""Decide how each of a scene's cast is kept in VRAM, and where.

A sprite has a slot for each instance, into which frames are uploaded as they are shown. Or it is resident: all of its
frames are loaded with the scene, which takes more room and no time.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from halfword.formats.graphics import OAM_TILE_BYTES
from halfword.targets.gba.hardware import GBA, VBLANK_CYCLES
from halfword.targets.gba.link.scenes.needs import SpriteNeeds
from halfword.targets.gba.link.scenes.vblank import slot_cycles

TILE_COUNT = GBA.sprite_vram // OAM_TILE_BYTES

_CHEAP_UPLOADS = 2500  # cycles in one frame, which are not worth any VRAM to save
_DEAR_UPLOADS = VBLANK_CYCLES // 3  # and those that are worth all of it
_SMALL_TILES = 32  # for each instance: between the two, only sprites this small are made resident


class Housing(NamedTuple):
    """How one sprite is kept in VRAM."""

    slot_count: int  # 0 if it is resident
    tile_count: int  # in a slot, or in all of its frames
    upload_cycles: int  # if every slot changes in one frame

    @property
    def tiles(self) -> int:
        """Count all of its tiles."""
        return max(self.slot_count, 1) * self.tile_count


class Placed(NamedTuple):
    """Where one sprite is kept."""

    housing: Housing
    first_tile: int
    first_slot: int


def smallest_housing(needs: SpriteNeeds, count: int) -> Housing:
    """House so many instances in the least VRAM. Instances on one frame share a slot."""
    slot_count = min(count, needs.graphic_count)
    if not needs.is_packed and needs.total_tiles <= slot_count * needs.peak_tiles:
        return _resident(needs)
    return Housing(slot_count, needs.peak_tiles, slot_cycles(needs, count, slot_count))


def house_cast(
    counts: Mapping[str, int], needs: Mapping[str, SpriteNeeds], kept: Sequence[str], room: int
) -> dict[str, Housing]:
    """House each sprite, and then spend what is left of `room` tiles on saving uploads, best value first."""
    housings = {asset: smallest_housing(needs[asset], count) for asset, count in counts.items()}

    def extra_tiles(asset: str) -> int:
        return needs[asset].total_tiles - housings[asset].tiles

    def upload_cycles() -> int:
        return sum(housing.upload_cycles for housing in housings.values())

    spare = room - sum(housing.tiles + 1 for housing in housings.values() if housing.tiles)  # one may go to alignment
    candidates = [asset for asset in housings if housings[asset].slot_count and not needs[asset].is_packed]
    candidates = [asset for asset in candidates if asset not in kept]  # a kept one must be the same in every scene
    is_busy = upload_cycles() > _CHEAP_UPLOADS
    for asset in sorted(candidates, key=lambda asset: extra_tiles(asset) / housings[asset].upload_cycles):
        is_small = needs[asset].total_tiles <= _SMALL_TILES * counts[asset]
        is_worth_it = (is_busy and is_small) or upload_cycles() > _DEAR_UPLOADS
        if is_worth_it and extra_tiles(asset) <= spare:
            spare -= extra_tiles(asset)
            housings[asset] = _resident(needs[asset])
    return housings


def place_cast(housings: Mapping[str, Housing], needs: Mapping[str, SpriteNeeds]) -> dict[str, Placed]:
    """Place the sprites in order from the end of VRAM, since a bitmap takes its start. Tiles may come out negative."""
    placed = {}
    end = TILE_COUNT
    first_slot = 0
    for asset, housing in housings.items():
        end -= housing.tiles
        if needs[asset].bpp == 8:
            end -= end % 2
        placed[asset] = Placed(housing, min(end, TILE_COUNT - 1), first_slot)
        first_slot += housing.slot_count
    return placed


def _resident(needs: SpriteNeeds) -> Housing:
    return Housing(0, needs.total_tiles, 0)
