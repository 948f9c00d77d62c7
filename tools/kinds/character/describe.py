"""A character's console files as text or JSON."""

from pathlib import Path

from halfword.compiler.graphics.cutout import Cutout, sheet_of
from halfword.tools.kinds.character.stored import drawn_of
from halfword.tools.kinds.contract import Options
from halfword.tools.kinds.sprite.describe import describe_sprite, tag_rows
from halfword.tools.project.stored import asset_of


def describe(path: Path, style: str, options: Options) -> object:
    drawn = drawn_of(asset_of(path))
    if path.suffix != ".rig" or not isinstance(drawn, Cutout):
        return describe_sprite(sheet_of(drawn), path, style)
    sheet, objects = drawn.sheet, drawn.sheet.poses[0].objects
    frames = list(zip((pose.duration for pose in sheet.poses), drawn.poses, strict=True))
    if style == "json":
        posed = [{"duration": ms, "objects": [one._asdict() for one in pose]} for ms, pose in frames]
        return {"bpp": sheet.bpp, "objects": objects, "frames": posed, "tags": [tag._asdict() for tag in sheet.tags]}
    rows = [f"a cut-out of {len(objects)} objects and {len(frames)} frames, in {sheet.peak_bytes:,} bytes of VRAM"]
    rows += [f"object {number}: {width}x{height}" for number, (_, _, width, height) in enumerate(objects)]
    for number, (ms, pose) in enumerate(frames):
        rows.append(f"frame {number}: {ms} ms")
        for one in pose:
            turned = f", matrix {' '.join(map(str, one.matrix))}{', doubled' * one.doubled}" if one.matrix else ""
            rows.append(f"  object {one.number} at ({one.x}, {one.y}){turned}")
    return "\n".join([*rows, *tag_rows(sheet), ""]) if style == "text" else None
