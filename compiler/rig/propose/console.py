"""Draft the `[gba]` table, which pixel art and figures of many parts need."""

from halfword.compiler.rig.propose.draft import Draft, RawTable
from halfword.compiler.rig.screen import MAX_SMALL_HEIGHT

_MAX_CUTOUT_PIECES = 20


def console_keys(draft: Draft) -> RawTable:
    """Keep pixel art at its own size, and bake it, since the hardware would turn it raggedly. Bake many parts too."""
    if 4 <= draft.height <= MAX_SMALL_HEIGHT and all(part.cel.is_hard_edged for part in draft.assembly.parts):
        note = "Pixel art keeps its size, and turns more cleanly when baked. A cut-out takes less ROM."
        return {"gba": {"note": note, "height": draft.height, "form": "baked"}}
    pieces = sum(bone in draft.origins for bone in draft.regions.values()) + len(draft.limb_segments())
    if pieces > _MAX_CUTOUT_PIECES and not draft.meshes:
        note = f"As a cut-out, its {pieces} parts could be too many for one scanline."
        return {"gba": {"note": note, "form": "baked"}}
    return {}
