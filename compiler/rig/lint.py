"""Bones that are probably in the wrong place."""

from halfword.compiler.diagnostics import Diagnostic
from halfword.compiler.geometry.boxes import grown, size_of
from halfword.compiler.parts.assemble import Assembly
from halfword.compiler.rig.model import Rig


def lint(rig: Rig, assembly: Assembly) -> list[Diagnostic]:
    found, bones, slack = [], assembly.bones, max(round(8 * assembly.unit), 2)
    for number, bone in enumerate(rig.skeleton.bones):
        x, y = map(round, bone.at)
        own = [piece for piece in rig.shown() if number in piece.bones]
        if bone.chain and own and not any(piece.cel.within(grown((x, y, x, y), slack)).art.any() for piece in own):
            message = f"link {bone.name!r} at {list(bone.at)} is off the art of {own[0].name!r}"
            found.append(Diagnostic(message, "move that point of its chain onto the part"))
    left, top, right, bottom = grown(assembly.box, size_of(assembly.box)[1] // 4 + 2)
    far = [one for one in bones.values() if one.parent and not (left < one.at[0] < right and top < one.at[1] < bottom)]
    for bone in far[:1]:
        message = f"bone {bone.name!r} at {list(bone.at)} is far from the figure, whose box is {list(assembly.box)}"
        found.append(Diagnostic(message, "coordinates are the art's pixels times assemble.rig_scale, y down"))
    if hip := bones.get("hip"):
        if "chest" in bones and hip.at[1] < bones["chest"].at[1]:
            found.append(Diagnostic("the hip is above the chest", "move one of them; y runs down"))
        elif hip.at[1] < assembly.box[1] + size_of(assembly.box)[1] / 4:
            found.append(Diagnostic("the hip is in the top quarter of the figure", "move it down to the waist"))
    return found
