"""Prove a sprite on the emulator: every frame, mirrored and not, and every tag's timing."""

from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.targets.gba.verify.graphics import check_tags, compare, photograph_frames
from halfword.tools import kinds
from halfword.tools.kinds.contract import Check
from halfword.tools.kinds.sprite.build import frame_fingerprint
from halfword.tools.kinds.sprite.settings import Names
from halfword.tools.kinds.sprite.stored import sprite_of
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    sprite, path, proofs = sprite_of(asset), str(asset.path("frames")), asset.facts(Names).fingerprints
    files = asset.read("frames"), asset.read("tiles"), asset.read("palette")
    with blame(path):
        for number, (drawn, mirrored) in enumerate(photograph_frames(files, sprite)):
            expected, x, y = sprite.picture(number)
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
