"""Check a character's constraints, and choose those that act in each clip."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.diagnostics import Faults, error
from halfword.compiler.rig import schema
from halfword.compiler.rig.ik import IkConstraint
from halfword.compiler.rig.motion import Channel, ChannelKey, Clip, make_channel
from halfword.compiler.rig.skeleton import PROPERTIES, Skeleton

_ON_TARGET = 0.01  # pixels
_BENDS = {"counter-clockwise": 1, "clockwise": -1}
_SCALES = [PROPERTIES.index("scalex"), PROPERTIES.index("scaley")]


def make_constraints(entries: Sequence[schema.IkEntry], skeleton: Skeleton, faults: Faults) -> list[IkConstraint]:
    """Make the valid entries of `constraints`, in order."""
    constraints: dict[str, IkConstraint] = {}
    for number, entry in enumerate(entries):
        with faults.at(f"constraints[{number}]"):
            if entry.name in constraints:
                raise error(f".name: there is already a constraint {entry.name!r}", "rename one")
            _check_bones(entry, skeleton, faults)
            bend = _BENDS[entry.bend]
            constraints[entry.name] = IkConstraint(
                entry.name, tuple(entry.bones), entry.target, bend, entry.mix, entry.compress
            )
    return list(constraints.values())


def not_overruled(constraints: Sequence[IkConstraint], clip: Clip) -> list[IkConstraint]:
    """Leave out each constraint whose bones the clip turns by its own keys."""
    turned = {bone for bone, prop in clip.channels if prop == "rotate"}
    return [constraint for constraint in constraints if turned.isdisjoint(constraint.bones)]


def constrained(clip: Clip, constraints: Sequence[IkConstraint], skeleton: Skeleton, faults: Faults) -> Clip:
    """Give a clip its constraints. A limb that is on its target throughout is left as it was drawn."""
    if not constraints:
        return clip
    values = clip.values(skeleton, clip.game_times())
    acting = []
    for constraint in constraints:
        if constraint.misses(skeleton, values).max() <= _ON_TARGET:
            continue
        first = constraint.bones[0]
        scale_x, scale_y = np.abs(values[:, skeleton.index[first], _SCALES]).T
        if len(constraint.bones) == 2 and not np.allclose(scale_x, scale_y):
            message = f"scales {first!r} unevenly, so constraint {constraint.name!r} cannot be solved"
            faults.add(f"clips.{clip.name}", message, "scale it equally in x and y, or key its rotation instead")
        constraint.apply(skeleton, values)
        acting.append(constraint)
    return replace(clip, constraints=tuple(acting))


def solved_channels(clip: Clip, skeleton: Skeleton, times: Floats) -> dict[ChannelKey, Channel]:
    """Sample what a clip's constraints do, as channels of straight lines."""
    values = clip.values(skeleton, times)
    straight = np.full((len(times) - 1, 4), np.nan)
    channels = {}
    for bone, prop in clip.driven():
        samples = values[:, skeleton.index[bone], PROPERTIES.index(prop)]
        channels[bone, prop] = make_channel(times, np.unwrap(samples, period=360), straight)
    return channels


def _check_bones(entry: schema.IkEntry, skeleton: Skeleton, faults: Faults) -> None:
    numbers = [faults.pick(skeleton.index, name, "bone", ".bones") for name in entry.bones]
    target = faults.pick(skeleton.index, entry.target, "bone", ".target")
    bones = [skeleton.bones[number] for number in numbers]
    first, last = bones[0], bones[-1]
    if not first.parent:
        raise error(".bones: the root cannot be turned by a constraint", "start from a bone under it")
    if len(bones) == 2 and last.parent != first.name:
        raise error(f".bones: {last.name!r} is not a child of {first.name!r}", "list a parent, then its child")
    if not last.tip:
        raise error(f".bones: {last.name!r} has no tip to reach with", "give that bone a tip")
    for bone in bones:
        if bone.inherit != "normal":
            raise error(f".bones: {bone.name!r} has inherit = {bone.inherit!r}", "remove that key from the bone")
    if numbers[0] in [target, *skeleton.ancestors(target)]:
        raise error(f".target: {entry.target!r} moves with {first.name!r}", "hang the target from another bone")
    if entry.compress and len(bones) == 2:
        raise error(".compress: is for a single bone; two bend instead", "remove it")
