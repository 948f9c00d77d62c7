"""Bones that are probably in the wrong place."""

from halfword.compiler.diagnostics import Diagnostic
from halfword.compiler.parts.assemble import Assembly
from halfword.compiler.parts.cel import grown, size_of
from halfword.compiler.rig.model import Rig


def lint(rig: Rig, assembly: Assembly) -> list[Diagnostic]:
    found, bones, slack = [], assembly.bones, max(round(8 * assembly.unit), 2)
    for number, bone in enumerate(rig.skeleton.bones):
        x, y = map(round, bone.at)
        own = [piece for piece in rig.shown() if number in piece.bones]
        if bone.chain and own and not any(piece.cel.within(grown((x, y, x, y), slack)).art.any() for piece in own):
            message = f"link {bone.name!r} at {list(bone.at)} is off the art of {own[0].name!r}"
            found.append(Diagnostic(message, "move that point of its chain onto the part"))
    if hip := bones.get("hip"):
        if "chest" in bones and hip.at[1] < bones["chest"].at[1]:
            found.append(Diagnostic("the hip is above the chest", "move one of them; y runs down"))
        elif hip.at[1] < assembly.box[1] + size_of(assembly.box)[1] / 4:
            found.append(Diagnostic("the hip is in the top quarter of the figure", "move it down to the waist"))
    return found
