"""Prove a sprite or a rig on the emulator, through its header: every frame, several at once, and every tag's timing."""

from collections.abc import Iterator

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.compiler.graphics.cutout import sheet_of
from halfword.targets.gba.products.sprite import CompiledRig, CompiledSprite, Recolour
from halfword.targets.gba.products.sprite.build import frame_fingerprint
from halfword.targets.gba.products.sprite.stored import recoloured
from halfword.targets.gba.verify.headers import AssetHeaders, Initialiser
from halfword.targets.gba.verify.screenshots import compare
from halfword.targets.gba.verify.sprites import LinkedSprite, check_crowds, check_tags, screenshot_frames, time_rig
from halfword.targets.product import Check
from halfword.targets.stored import StoredAsset


def verify_sprite(product: CompiledSprite, asset: StoredAsset) -> Iterator[Check]:
    """Compare screenshots with the files and with the source's fingerprints, play every tag, and time a rig."""
    path = asset.path(product.frames)
    with blame(path):
        sprite = link_sprite(product, asset)
        yield Check(path, "frames", _check_frames(sprite, product.fingerprints))
        if crowd_count := check_crowds(sprite):
            yield Check(path, "crowds of several figures", crowd_count)
        else:
            yield Check(path, "no crowds of several figures: its frames are empty, or fill a scanline", 0)
        yield Check(path, "ticks of animation", check_tags(sprite))
        if sprite.is_rig:
            cycles = time_rig(sprite)
            yield Check.timed(path, "display frames played", len(cycles), cycles)
    for recolour in product.recolours:
        path = asset.path(recolour.palette)
        with blame(path):
            sprite = link_sprite(product, asset, recolour)
            yield Check(path, "frames", _check_frames(sprite, recolour.fingerprints))


def link_sprite(product: CompiledSprite, asset: StoredAsset, recolour: Recolour | None = None) -> LinkedSprite:
    """Compile the hw_sprite that the asset's header initialises, for the sprite or one of its recolourings."""
    art = product.read(asset)
    name = asset.record.name
    if recolour:
        art = recoloured(sheet_of(art), asset, recolour.palette)
        name = f"{name}.{recolour.name}"
    sheet = sheet_of(art)
    headers = AssetHeaders(asset)
    macro = product.initialiser_name(name, headers.symbol)
    initialiser = Initialiser(macro, {"colour_count": len(sheet.palette)})
    constants = {"BPP": sheet.bpp, "FRAMES": len(sheet.poses), "PEAK_VRAM": sheet.peak_bytes}
    [struct] = headers.link("hw_sprite", [initialiser], constants)
    return LinkedSprite(struct, isinstance(product, CompiledRig), art)


def _check_frames(sprite: LinkedSprite, fingerprints: list[str]) -> int:
    """Compare every frame, mirrored and not. Return how many pictures that is."""
    frames = screenshot_frames(sprite)
    for number, (shown, mirrored) in enumerate(frames):
        expected, x, y = sprite.art.picture(number)
        compare(shown, expected, f"frame {number}: ")
        compare(mirrored, expected[:, ::-1], f"frame {number}, mirrored: ")
        if frame_fingerprint(shown, x, y) != fingerprints[number]:
            raise error(f"frame {number}: the console draws another picture than the one that was compiled", REBUILD)
    return 2 * len(frames)
