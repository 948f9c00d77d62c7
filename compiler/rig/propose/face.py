"""Guess the bones of the eyes, brows and mouth, and a blink that swaps the eyes' art or else squashes it."""

import math

from halfword.compiler.geometry.boxes import side_by_side, size_of, union
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.layer_names import is_shut
from halfword.compiler.parts.model import Part
from halfword.compiler.parts.roles import EYE_ROLES
from halfword.compiler.rig.propose.draft import Draft, RawTable, tidy_point
from halfword.compiler.rig.propose.measure import blobs, box_centre, centroid

_BLINK_TIME = 2  # seconds into the idle
_SQUASH = 0.12
_BROW_DROP = 1.2  # pixels, at the reference height
_MIN_EYE_FRACTION = 0.2  # of the larger eye's area
_MIN_LID_WIDTH = 0.6  # of the open eyes', for closed art to stand in for them all


def draft_face(draft: Draft) -> None:
    """Give the eyes, brows and mouth their own bones, and add a blink."""
    swaps = _closed_art(draft)
    eyes = _add_eye_bones(draft)
    brows = _add_sided_bones(draft, draft.unbound_parts("eyebrow"), "brow", "{part!r}, sided by where it is.")
    for part in draft.unbound_parts("mouth"):
        largest = max(blobs(part.cel), key=lambda blob: blob.pixel_count)
        mouth = draft.add_bone("mouth", draft.face_bone, centroid(largest), f"The middle of {part.name!r}.")
        draft.add_region(part, mouth)

    if swaps:
        draft.blink = {"t": _BLINK_TIME, "show": swaps}
    elif eyes:
        draft.blink = {"t": _BLINK_TIME, "eyes": eyes, "squash": _SQUASH}
    if draft.blink and brows:
        draft.blink |= {"brows": brows, "brow_drop": round(_BROW_DROP * draft.assembly.figure_scale, 2)}


def _closed_art(draft: Draft) -> RawTable:
    """Say what each part shows while the eyes are shut, if there is art for that."""
    eye_parts = draft.unbound_parts(*EYE_ROLES)
    closed: dict[str, Part] = {}
    for part in [*eye_parts, *draft.unbound_parts("head", "face")]:
        for alternate in draft.assembly.alternates.get(part.name, ()):
            if is_shut(alternate.name):
                closed.setdefault(part.name, alternate)
    open_width, _ = size_of(union(part.cel.box for part in eye_parts))
    closed_width, _ = size_of(union(part.cel.box for part in closed.values()))
    if not closed or closed_width < _MIN_LID_WIDTH * open_width:
        return {}
    return {part.name: "" for part in eye_parts} | {name: alternate.name for name, alternate in closed.items()}


def _add_eye_bones(draft: Draft) -> list[str]:
    """Give each eye a bone; or both one, along the line between them, if any layer holds both."""
    parts = draft.unbound_parts(*EYE_ROLES)
    whites = draft.unbound_parts("eyewhite")
    if not whites:
        return []
    if pairs := [pair for part in [*whites, *parts] if (pair := _both_eyes(part.cel))]:
        left, right = (box_centre(cel.box) for cel in pairs[0])
        note = "Between the eyes, and along their line. They blink."
        bones = [draft.add_bone("eyes", draft.face_bone, (left + right) / 2, note, tip=tidy_point(right))]
    else:
        apart: list[Part] = []
        for part in sorted(whites, key=lambda part: -part.cel.pixel_count):
            if all(side_by_side(part.cel.box, other.cel.box) for other in apart):
                apart.append(part)
        whites = [part for part in whites if part in apart]
        bones = _add_sided_bones(draft, whites, "eye", "The centre of {part!r}. It blinks.")
    for part in draft.unbound_parts(*EYE_ROLES):
        centre = box_centre(part.cel.box)
        draft.add_region(part, min(bones, key=lambda bone: math.dist(draft.origins[bone], centre)))
    return bones


def _both_eyes(cel: Cel) -> list[Cel]:
    eyes = blobs(cel, _MIN_EYE_FRACTION)
    return eyes if len(eyes) == 2 and side_by_side(eyes[0].box, eyes[1].box) else []


def _add_sided_bones(draft: Draft, parts: list[Part], stem: str, note: str) -> list[str]:
    """Put each part on its own bone. Of a pair, the picture's left is the figure's right."""
    suffixes = ["_r", "_l"] if len(parts) == 2 else [""] * len(parts)
    bones = []
    for part, suffix in zip(parts, suffixes, strict=True):
        bone = draft.add_bone(stem + suffix, draft.face_bone, box_centre(part.cel.box), note.format(part=part.name))
        draft.add_region(part, bone)
        bones.append(bone)
    return bones
