"""Guess arms and legs: which layers make each, and their bones."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from halfword.compiler.geometry.boxes import size_of
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.model import Part
from halfword.compiler.parts.roles import role_of, words_of
from halfword.compiler.rig.propose.draft import Draft, Entry
from halfword.compiler.rig.propose.joints import sound_joints
from halfword.compiler.rig.propose.measure import blobs, centre, clipped, overlap_of, spine_of


class Kind(NamedTuple):
    roles: tuple[str, str, str]  # of the layers: the upper or whole, the lower, and the end
    bones: tuple[str, str, str]
    keypoints: tuple[str, str, str]
    parent: str


ARM = Kind(("arm", "forearm", "hand"), ("arm", "forearm", "hand"), ("shoulder", "elbow", "wrist"), "chest")
LEG = Kind(("leg", "shin", "footwear"), ("thigh", "shin", "foot"), ("hip", "knee", "ankle"), "hip")
_PAIRS = {"legs", "legwear", "trousers", "pants"}


class Limb(NamedTuple):
    kind: Kind
    upper: str  # bones
    lower: str | None
    bend: float  # how far the lower may turn
    art: Cel


class _Found(NamedTuple):
    part: Part
    cel: Cel  # its share of the part


def draft_limbs(draft: Draft) -> list[Limb]:
    limbs = []
    for kind in (ARM, LEG):
        roles = [kind.roles[0], *["handwear"] * (kind is ARM and any("elbow" in name for name in draft.keypoints))]
        uppers = [one for part in draft.parts(*roles) for one in _apart(part, kind, draft)]
        uppers.sort(key=lambda one: centre(one.cel.box)[0])
        sides = ["_r", "_l"] if len(uppers) == 2 else [f"_{role_of(one.part.tag).side}".rstrip("_") for one in uppers]
        lowers, ends = (_matched(draft, draft.parts(role), uppers, sides) for role in kind.roles[1:])
        for upper, side, lower, end in zip(uppers, sides, lowers, ends, strict=True):
            limbs.append(_limb(draft, kind, side, upper, lower, end, uppers))
    return limbs


def _apart(part: Part, kind: Kind, draft: Draft) -> list[_Found]:
    """Each limb in a layer. Two legs may be joined at the top; a pair that cannot be told apart is no limb."""
    if len(found := blobs(part.cel, 0.3)) == 2:
        return [_Found(part, cel) for cel in found]
    if kind is LEG and not role_of(part.tag).side and len(draft.parts("leg")) == 1:
        knees = [draft.keypoints[name][0] for name in ("knee_r", "knee_l") if name in draft.keypoints]
        below = blobs(clipped(part.cel, top=part.cel.box[3] - 0.4 * size_of(part.cel.box)[1]), 0.3)
        if len(knees) == 2 or len(below) == 2:
            middle = sum(knees) / 2 if len(knees) == 2 else (below[0].box[2] + below[1].box[0]) / 2
            halves = clipped(part.cel, right=middle), clipped(part.cel, middle)
            return [_Found(part, half) for half in halves if half.count]
        if _PAIRS.intersection(words_of(part.tag)):
            return []
    return [_Found(part, part.cel)]


def _matched(draft: Draft, parts: list[Part], uppers: list[_Found], sides: list[str]) -> list[Part | None]:
    """For each limb, its own of these parts. One layer that holds both is cut down the middle."""
    if len(parts) == 1 and len(uppers) == 2 and parts[0].name not in draft.assembly.alternates:
        whole, found = parts[0], blobs(parts[0].cel, 0.3)
        _, top, right, bottom = whole.cel.box
        ends = [spine_of(upper.cel).points[-1, 0] for upper in uppers]
        middle = round((found[0].box[2] + found[1].box[0]) / 2 if len(found) == 2 else sum(ends) / 2)
        halves = clipped(whole.cel, right=middle), clipped(whole.cel, middle)
        if min(half.art.sum() for half in halves) > whole.cel.count / 5 and not whole.hidden:
            name, polygon = (
                draft.part_name(f"{whole.name}{sides[1]}"),
                [[middle, top], [right, top], [right, bottom], [middle, bottom]],
            )
            draft.cuts.append(
                {"from": whole.name, "into": name, "polygon": polygon, "note": "One layer holds both of a pair."}
            )
            pair = [replace(whole, cel=halves[0]), replace(whole, name=name, cel=halves[1])]
            draft.free.remove(whole)
            draft.free += pair
            return [*pair]
    own: list[Part | None] = [None] * len(uppers)
    gaps = sorted(
        (
            role_of(part.tag).side != role_of(upper.part.tag).side,
            float(np.hypot(*(centre(part.cel.box) - centre(upper.cel.box)))),
            n,
            m,
        )
        for n, upper in enumerate(uppers)
        for m, part in enumerate(parts)
    )
    for *_, n, m in gaps:
        if own[n] is None and parts[m] not in own:
            own[n] = parts[m]
    return own


def _limb(
    draft: Draft, kind: Kind, side: str, upper: _Found, lower: Part | None, end: Part | None, uppers: list[_Found]
) -> Limb:
    towards = draft.at["neck"] if kind is ARM else None
    spine = spine_of(upper.cel, towards)
    given = [draft.keypoints.get(name + side) for name in kind.keypoints]
    start = np.array(given[0]) if given[0] else spine.points[spine.pivot]
    last = spine_of(lower.cel, None if towards is None else start).points if lower else spine.points
    tip = np.array(given[2]) if given[2] else last[-1 - min(spine.pivot, len(last) // 4)]
    if end and not given[2] and (shared := overlap_of(lower.cel if lower else upper.cel, end.cel)) is not None:
        tip = shared
    note = "From the keypoints." if given[0] else f"In the top of {upper.part.name!r}."
    names = [draft.bone(kind.bones[0] + side, kind.parent, start, note)]

    bend, shares = 90.0, sum(other.part is upper.part for other in uppers) > 1
    if lower:
        joint = np.array(given[1]) if given[1] else overlap_of(upper.cel, lower.cel)
        at = spine.points[-1] if joint is None else joint
        names.append(draft.bone(kind.bones[1] + side, names[0], at, f"Where {lower.name!r} meets {upper.part.name!r}."))
        draft.rigid(lower, names[1])
    elif upper.part.name not in draft.assembly.alternates:
        for at, segment in sound_joints(draft, replace(upper.part, cel=upper.cel), start, tip, given[1]):
            note = "From the keypoints." if given[1] else "Near the middle, where bending opened no gap."
            names.append(draft.bone(kind.bones[1] + side, names[0], at, note, tip=draft.point(tip)))
            bend, cut = segment["range"][1], {"bone": names[1], "joint": kind.keypoints[1] + side} | segment
            break
    if len(names) > 1 and not lower:
        _add_limb(draft, upper.part, names, [{"bone": names[0]}, cut], side * shares)
    elif shares:
        draft.bones[-1 - bool(lower)] |= {"tip": draft.point(tip)} if draft.point(tip) != draft.at[names[0]] else {}
        _add_limb(draft, upper.part, names[:1], [{"bone": names[0]}], side)
    else:
        draft.rigid(
            upper.part, names[0], "" if lower else "It is not cut: no joint was found that bends without a gap."
        )
    if end:
        level = {"inherit": "noRotationOrReflection"} if kind is LEG else {}
        note = f"Where {end.name!r} joins on." + " It stays level." * bool(level)
        draft.rigid(end, draft.bone(kind.bones[2] + side, names[-1], tip, note, **level))
    return Limb(kind, names[0], names[1] if names[1:] else None, bend, end.cel if end else upper.cel)


def _add_limb(draft: Draft, part: Part, bones: list[str], segments: list[Entry], side: str) -> None:
    if part in draft.free:
        draft.free.remove(part)
    names = [draft.part_name(f"{part.name}{side} {half}") for half in ("upper", "lower")]
    entries = [{"part": name, "from": part.name} | segment for name, segment in zip(names, segments, strict=False)]
    draft.tables["limbs"][bones[0]] = {
        "segments": entries,
        "note": f"Cut from {part.name!r}, with a cap to fill the joint.",
    }
