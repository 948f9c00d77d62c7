"""Prove a sprite on the emulator: every frame, mirrored and not, and every tag's timing."""

from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.graphics.cutout import Cutout, sheet_of
from halfword.compiler.graphics.sprite import Sprite
from halfword.targets.gba.verify.graphics import SpriteFiles, check_tags, compare, photograph_frames
from halfword.tools import kinds
from halfword.tools.kinds.contract import Check
from halfword.tools.kinds.sprite.build import frame_fingerprint
from halfword.tools.kinds.sprite.settings import Names
from halfword.tools.kinds.sprite.stored import sprite_of
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    return verify_frames(asset, sprite_of(asset))


def files_of(asset: Stored) -> SpriteFiles:
    return asset.read("frames"), asset.read("tiles"), asset.read("palette")


def verify_frames(asset: Stored, stored: Sprite | Cutout) -> Iterator[Check]:
    """For characters too."""
    sprite, path, proofs = sheet_of(stored), str(asset.path("frames")), asset.facts(Names).fingerprints
    files = files_of(asset)
    with blame(path):
        for number, (drawn, mirrored) in enumerate(photograph_frames(files, stored)):
            expected, x, y = stored.picture(number)
            compare(drawn, expected, f"frame {number}: ")
            compare(mirrored, expected[:, ::-1], f"frame {number}, mirrored: ")
            if frame_fingerprint(drawn, x, y) != proofs[number]:
                raise error(
                    f"frame {number}: the console draws another picture than the one that was compiled", REBUILD
                )
        yield Check(path, "frames", 2 * len(sprite.poses))
        yield Check(path, "ticks of animation", check_tags(files, sprite))
    if asset.path("outlines"):
        yield from kinds.module("outline", "verify").verify(asset)
