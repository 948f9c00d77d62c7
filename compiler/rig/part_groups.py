"""The parts that a name stands for, in a clip's `draw` or in a hit box."""

from collections.abc import Mapping, Sequence

from halfword.compiler.parts.assemble import Assembly
from halfword.compiler.parts.bones import chain_links
from halfword.compiler.rig import schema
from halfword.compiler.rig.skeleton import Skeleton

PartGroups = Mapping[str, Sequence[str]]


def group_parts(
    config: schema.Character, assembly: Assembly, skeleton: Skeleton, rigid_bones: Mapping[str, str]
) -> PartGroups:
    """A name is a part; or else a bone, for the parts on it and under it; or else a limb, for its pieces."""
    parts = {part.name: [part.name] for part in assembly.parts}
    bones: dict[str, list[str]] = {}
    for part in parts:
        bone = _first_bone(config.meshes[part], assembly) if part in config.meshes else rigid_bones.get(part)
        if bone in skeleton.index:
            for number in [skeleton.index[bone], *skeleton.ancestors(skeleton.index[bone])]:
                bones.setdefault(skeleton.bones[number].name, []).append(part)
    limbs = {name: [each.part for each in limb.segments if each.part in parts] for name, limb in config.limbs.items()}
    return {name: pieces for name, pieces in limbs.items() if pieces} | bones | parts


def _first_bone(mesh: schema.MeshEntry, assembly: Assembly) -> str:
    segment = mesh.segments[0]
    if not isinstance(segment, str):
        name, _, _ = segment
        return name
    links = chain_links(assembly.bones, segment)
    return links[0].name if links else segment
