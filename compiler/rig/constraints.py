"""Check a character's constraints, and choose those that act in each clip."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import asdict

from halfword.compiler.arrays import Floats
from halfword.compiler.diagnostics import Faults, error
from halfword.compiler.rig import schema
from halfword.compiler.rig.ik import IkConstraint
from halfword.compiler.rig.motion import Channel, ChannelKey, Clip, Constraint, make_channel
from halfword.compiler.rig.physics import MAX_BATCHES, batches, bones_read, with_recorded_springs
from halfword.compiler.rig.skeleton import PROPERTIES, SCALES, Skeleton
from halfword.compiler.rig.spring import Spring
from halfword.compiler.rig.transform import TransformConstraint

_ON_TARGET = 0.01  # pixels
_BENDS = {"counter-clockwise": 1, "clockwise": -1}


def make_constraints(entries: Sequence[schema.ConstraintEntry], skeleton: Skeleton, faults: Faults) -> list[Constraint]:
    """Make the valid entries of `constraints`, in order."""
    constraints: dict[tuple[type, str], Constraint] = {}
    for number, entry in enumerate(entries):
        with faults.at(f"constraints[{number}]"):
            key = type(entry), entry.name
            if key in constraints:
                raise error(f".name: there is already a constraint {entry.name!r} of this type", "rename one")
            if isinstance(entry, schema.IkEntry):
                constraints[key] = _make_ik(entry, skeleton, faults)
            elif isinstance(entry, schema.TransformEntry):
                constraints[key] = _make_transform(entry, skeleton, faults)
            else:
                constraints[key] = _make_spring(entry, skeleton, faults)
    made = list(constraints.values())
    depth = len(batches(made, skeleton))
    if depth > MAX_BATCHES:
        message = f"the springs hang {depth} deep, each under the one before; the limit is {MAX_BATCHES}"
        faults.add("constraints", message, "use fewer links in a chain, and one fps for all")
        return []
    return made


def not_overruled(constraints: Sequence[Constraint], clip: Clip) -> list[Constraint]:
    """Leave out each inverse kinematics whose bones the clip turns by its own keys."""
    turned = {bone for bone, prop in clip.channels if prop == "rotate"}
    return [each for each in constraints if not isinstance(each, IkConstraint) or turned.isdisjoint(each.bones)]


def constrained(clip: Clip, constraints: Sequence[Constraint], skeleton: Skeleton, faults: Faults) -> Clip:
    """Give a clip its constraints. A limb that is on its target throughout is left as it was drawn."""
    if not constraints:
        return clip
    values = clip.values(skeleton, clip.game_times())
    acting = []
    swung: set[str] = set()  # the bones that springs will move, once they are recorded
    for constraint in constraints:
        is_swung = isinstance(constraint, Spring) or not swung.isdisjoint(bones_read(constraint, skeleton))
        if isinstance(constraint, IkConstraint):
            if not is_swung and constraint.misses(skeleton, values).max() <= _ON_TARGET:
                continue
            first = constraint.bones[0]
            scale_x, scale_y = np.abs(values[:, skeleton.index[first], SCALES]).T
            if len(constraint.bones) == 2 and not np.allclose(scale_x, scale_y):
                message = f"scales {first!r} unevenly, so constraint {constraint.name!r} cannot be solved"
                faults.add(f"clips.{clip.name}", message, "scale it equally in x and y, or key its rotation instead")
        if not isinstance(constraint, Spring):
            constraint.apply(skeleton, values)
        if is_swung:
            swung.update(constraint.bones)
        acting.append(constraint)
    return replace(clip, constraints=tuple(acting))


def without_constraint(clip: Clip, left_out: Constraint, skeleton: Skeleton) -> Clip:
    """Return a clip without one of its `constraints`, and with its springs run again."""
    others = tuple(constraint for constraint in clip.constraints if constraint is not left_out)
    return with_recorded_springs(replace(clip, constraints=others), skeleton)


def solved_channels(clip: Clip, skeleton: Skeleton, times: Floats) -> dict[ChannelKey, Channel]:
    """Sample what a clip's constraints do, as channels of straight lines."""
    values = clip.values(skeleton, times)
    straight = np.full((len(times) - 1, 4), np.nan)
    channels = {}
    for bone, prop in clip.driven():
        samples = values[:, skeleton.index[bone], PROPERTIES.index(prop)]
        if prop == "rotate":
            samples = np.unwrap(samples, period=360)
        channels[bone, prop] = make_channel(times, samples, straight)
    return channels


def _make_ik(entry: schema.IkEntry, skeleton: Skeleton, faults: Faults) -> IkConstraint:
    bones = [skeleton.bones[faults.pick(skeleton.index, name, "bone", ".bones")] for name in entry.bones]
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
    _check_target(entry, skeleton, faults)
    if entry.compress and len(bones) == 2:
        raise error(".compress: is for a single bone; two bend instead", "remove it")
    return IkConstraint(entry.name, tuple(entry.bones), entry.target, _BENDS[entry.bend], entry.mix, entry.compress)


def _make_transform(entry: schema.TransformEntry, skeleton: Skeleton, faults: Faults) -> TransformConstraint:
    for name in entry.bones:
        faults.pick(skeleton.index, name, "bone", ".bones")
    _check_target(entry, skeleton, faults)
    shares = (entry.rotate, entry.x, entry.y, entry.scalex, entry.scaley)
    if not any(shares):
        raise error("takes no share of anything", "give it rotate, x, y, scalex or scaley, such as rotate = 0.5")
    return TransformConstraint(entry.name, tuple(dict.fromkeys(entry.bones)), entry.target, shares)


def _make_spring(entry: schema.PhysicsEntry, skeleton: Skeleton, faults: Faults) -> Spring:
    number = faults.pick(skeleton.index, entry.bone, "bone", ".bone")
    spring = Spring(**asdict(entry))
    if not skeleton.bones[number].parent:
        raise error(".bone: the root cannot be on a spring", "use a bone under it")
    if not spring.driven():
        raise error("moves nothing", "give it rotate = 1 to swing, or x = 1 and y = 1 to lag behind")
    if spring.rotate and not skeleton.length(number):
        raise error(f".bone: {entry.bone!r} has no tip to swing", "give that bone a tip")
    bound = 2 * (1 + spring.step_damping)
    if not 0 < spring.step_stiffness < bound:
        message = f"is unstable: strength * dt² / mass is {spring.step_stiffness:.4g}"
        most = bound * spring.mass * spring.fps**2
        help = f"keep strength above 0 and below {most:.6g}, or raise mass or fps"
        raise error(f"{message}; it must be above 0 and below 2 * (1 + damping), which is {bound:.4g}", help)
    return spring


def _check_target(entry: schema.IkEntry | schema.TransformEntry, skeleton: Skeleton, faults: Faults) -> None:
    target = faults.pick(skeleton.index, entry.target, "bone", ".target")
    for name in entry.bones:
        if skeleton.index[name] in [target, *skeleton.ancestors(target)]:
            raise error(f".target: {entry.target!r} moves with {name!r}", "hang the target from another bone")
