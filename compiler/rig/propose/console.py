"""Draft the `[gba]` table, which only pixel art needs."""

from halfword.compiler.geometry.boxes import size_of
from halfword.compiler.parts.assemble import Assembly
from halfword.compiler.rig.propose.draft import RawTable
from halfword.compiler.rig.screen import MAX_SMALL_HEIGHT


def console_keys(assembly: Assembly) -> RawTable:
    """Keep pixel art at its own size, and bake it, since the hardware would turn it raggedly."""
    _, height = size_of(assembly.box)
    if not 4 <= height <= MAX_SMALL_HEIGHT or not all(part.cel.is_hard_edged for part in assembly.parts):
        return {}
    note = "Pixel art keeps its size, and turns more cleanly when baked. A cut-out takes less ROM."
    return {"gba": {"note": note, "height": height, "form": "baked"}}
