"""A character for the console: a cut-out or baked frames, within the hardware's limits."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from halfword.compiler.diagnostics import Diagnostic, error, refuse
from halfword.compiler.graphics.art import Art, art_from_rgba, join_cells
from halfword.compiler.graphics.cutout import MAX_MATRICES, SCANLINE_CYCLES, Cutout, busiest_row, sheet_of
from halfword.compiler.graphics.sprite import MAX_BYTES, MAX_OBJECTS, Sprite, make_sprite
from halfword.compiler.parts.cel import Box
from halfword.compiler.rig import keys
from halfword.compiler.rig.bake import bake
from halfword.compiler.rig.console import screen_for
from halfword.compiler.rig.cutout import Puppet
from halfword.compiler.rig.model import Rig
from halfword.formats import graphics
from halfword.formats import rig as rig_format
from halfword.formats.asset import Fact
from halfword.targets.gba.symbols import numbered_constants, symbol
from halfword.tools.kinds.contract import Built, Output
from halfword.tools.kinds.shared.art import report_loss
from halfword.tools.kinds.sprite import build as sprites
from halfword.tools.kinds.sprite.settings import Settings as SpriteSettings

_SMALLER = "lower gba.height"


def for_console(name: str, rig: Rig, figure: Box, chosen: keys.Console) -> Built:
    screen, bending = screen_for(rig, figure, chosen.height), [piece.name for piece in rig.pieces if not piece.rigid]
    form = chosen.form.replace("-", "") if chosen.form else "baked" if bending else "cutout"
    facts: dict[str, Fact] = {"form": form, "height": round((figure[3] - figure[1]) * screen.scale)}
    puppet = Puppet(rig, screen, chosen.fps) if form == "cutout" else None
    baked = None if puppet else bake(rig, screen, chosen.fps)
    warnings, outputs = [], []
    if puppet and bending:
        warnings.append(
            Diagnostic(
                f"a cut-out cannot bend, so {', '.join(map(repr, bending))} will be stiff", 'set gba.form = "baked"'
            )
        )

    # Pixel art keeps its colours if 8 bpp can hold them. Scaled art has new ones anyway, and takes one bank.
    bpp: Literal[4, 8] | None = chosen.bpp or (None if rig.is_pixel_art(screen.scale) else 4)
    settings = SpriteSettings(name=name, sources=[], bpp=bpp, lossy=True)
    arts: Sequence[Art] = (
        [art_from_rgba(one.cel.rgba) for one in puppet.objects]
        if puppet
        else [f.art for f in baked.frames]
        if baked
        else []
    )
    depth, coloured = sprites.colour_frames(arts, [name] * len(arts), settings)
    report_loss(coloured, coloured.indexed.colours, facts, [])
    pixels = [join_cells(coloured.indexed.pixels[grid]).astype(np.uint8) for grid in coloured.grids]
    drawn: Sprite | Cutout
    if puppet:
        drawn = puppet.finish(pixels, depth, coloured.indexed.palette)
    else:
        assert baked
        if not any(art.any() for art in pixels):
            raise error("gba.height: at this height, no pixel is half opaque", "raise it, or make the art more solid")
        drawn = make_sprite(baked, pixels, depth, coloured.indexed.palette, uniform=False)
    sheet = sheet_of(drawn)
    facts |= {"bpp": depth, "frames": len(sheet.poses)} | _within_limits(drawn)
    layout, tiles = rig_format.write(drawn, chosen.compression)
    outputs += [
        Output(f"{name}.rig", "frames", layout),
        Output(f"{name}.tiles", "tiles", tiles, {"compression": chosen.compression}),
        Output(f"{name}.pal", "palette", graphics.write_palette(sheet.palette)),
    ]
    if not puppet if chosen.outlines is None else chosen.outlines:
        traced = _hit_shapes(name, drawn)
        outputs, warnings = outputs + traced.outputs, [*warnings, *traced.warnings]
    facts |= {"tag_names": [tag.name for tag in sheet.tags], "box_names": []}
    facts["fingerprints"] = [sprites.frame_fingerprint(*drawn.picture(n)) for n in range(len(sheet.poses))]
    stem = symbol(name)
    declared = f"#define {stem.upper()}_RIG HW_RIG({stem}_rig, {stem}_tiles, {stem}_pal, {len(sheet.palette)})"
    return Built(
        outputs, facts, warnings, [declared, *numbered_constants(f"{stem}_CLIP", [t.name for t in sheet.tags])]
    )


def _hit_shapes(name: str, drawn: Sprite | Cutout) -> Built:
    from halfword.compiler.graphics.frames import Frame
    from halfword.tools.kinds.outline.build import from_frames
    from halfword.tools.kinds.outline.settings import Settings

    pictures = map(drawn.picture, range(len(sheet_of(drawn).poses)))
    frames = [Frame(Art(colours), str(n), None, (-x, -y)) for n, (colours, x, y) in enumerate(pictures)]
    traced = from_frames(
        frames, [f"frame {one.name}" for one in frames], Settings(name=name, sources=[], emit=("poly",))
    )
    return traced._replace(warnings=[])  # a coarser fit to a figure that was just scaled is no news


def _within_limits(drawn: Sprite | Cutout) -> dict[str, Fact]:
    """The most that any frame takes. Raises if the hardware has less."""
    sheet = sheet_of(drawn)
    if isinstance(drawn, Cutout):
        rows = [drawn.rows(frame) for frame in range(len(drawn.poses))]
        matrices = [len({one.matrix for one in pose} - {None}) for pose in drawn.poses]
    else:
        rows = [[(y, height, width) for _, y, width, height in pose.objects] for pose in sheet.poses]
        matrices = [0]
    other = f'{_SMALLER}, or set gba.form = "baked"' if isinstance(drawn, Cutout) else _SMALLER
    needs = {
        "objects": ([len(pose.objects) for pose in sheet.poses], MAX_OBJECTS, "objects"),
        "matrices": (matrices, MAX_MATRICES, "matrices"),
        "vram": (
            [len(sheet.graphics[pose.graphic]) * 8 * sheet.bpp for pose in sheet.poses],
            MAX_BYTES,
            "bytes of sprite VRAM",
        ),
        "scanline": ([busiest_row(frame)[0] for frame in rows], SCANLINE_CYCLES, "sprite cycles on one scanline"),
    }
    faults = []
    for counts, most, what in needs.values():
        if (count := max(counts)) > most:
            tag = next(tag for tag in sheet.tags if counts.index(count) in tag.frames)
            where = f"frame {tag.frames.index(counts.index(count))} of {tag.name!r}"
            faults.append(Diagnostic(f"gba: {where} needs {count:,} {what}; the hardware has {most:,}", other))
    refuse(faults)
    return {f"peak_{key}": max(counts) for key, (counts, _, _) in needs.items()}
