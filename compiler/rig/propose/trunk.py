"""Guess the root, hip, chest, neck and head, the bones of the face, and which bone carries anything left over."""

import math

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.geometry.boxes import Box, size_of, union
from halfword.compiler.parts.bones import ROOT, Point
from halfword.compiler.parts.cel import stack
from halfword.compiler.parts.model import Part
from halfword.compiler.parts.roles import HEAD_ROLES, role_of
from halfword.compiler.rig.propose.draft import Draft
from halfword.compiler.rig.propose.measure import blobs, box_centre, centre_x, centroid, midline_of
from halfword.compiler.rig.screen import DEFAULT_HEIGHT

_BONE_FOR_ROLE = {
    **dict.fromkeys(HEAD_ROLES, "head"),
    "neck": "neck",
    **dict.fromkeys(("topwear", "neckwear", "wings", "cape"), "chest"),
    **dict.fromkeys(("hips", "bottomwear", "tail"), "hip"),
    **dict.fromkeys(("leg", "shin", "footwear"), ROOT),
}

_HEAD_ABOVE_CHIN = 0.1  # face heights
_NECK_BELOW_CHIN = 0.15
_HIP_ABOVE_HEM = 0.15  # body heights
# Fractions of the figure's height from its top, for when the art gives no clue.
_DEFAULT_HEAD = 0.2
_DEFAULT_NECK = 0.25
_DEFAULT_WAIST = 0.32  # under a skirt that starts high
_DEFAULT_HIP = 0.55

_BREATH = 0.0125  # of the distance from the neck to the hip
_MIN_BREATH = 0.35  # pixels on the console, where less would never be seen
_BROW_DROP = 1.2  # pixels, at the reference height


def draft_trunk(draft: Draft) -> None:
    """Add the bones from the root to the head, and the idle's breathing."""
    _, _, _, ground = draft.box
    bodies = draft.unbound_parts("topwear")
    body = _box_around(bodies) if bodies else None
    head, neck, head_reason = _guess_head_and_neck(draft, body)
    neck = draft.keypoints.get("neck", neck)
    neck_note = "From the keypoints." if "neck" in draft.keypoints else "Just under the head."
    _, neck_y = neck
    hip, hip_note = _guess_hip(draft, centre_x(body or draft.box), neck_y)
    hip_x, hip_y = hip

    root_note = "On the ground under the hip. A game places the character by this point."
    draft.add_bone(ROOT, "", (hip_x, ground), root_note)
    draft.add_bone("hip", ROOT, hip, hip_note)
    draft.add_bone("chest", "hip", np.add(hip, neck) / 2, "Halfway from the hip to the neck.")
    draft.add_bone("neck", "chest", neck, neck_note)
    draft.add_bone("head", "neck", head, f"It nods about a point {head_reason}.")
    _add_breathing(draft, trunk_length=abs(hip_y - neck_y))


def draft_face(draft: Draft) -> None:
    """Give the eyes, brows and mouth their own bones, and add a blink."""
    eyes = _add_sided_bones(draft, "eyewhite", "eye", "The centre of {part!r}. It blinks.")
    if eyes:
        for part in draft.unbound_parts("irides", "eyelash"):
            draft.add_region(part, _nearest_bone(draft, eyes, box_centre(part.cel.box)))
    brows = _add_sided_bones(draft, "eyebrow", "brow", "{part!r}, sided by where it is.")
    for part in draft.unbound_parts("mouth"):
        largest = max(blobs(part.cel), key=lambda blob: blob.pixel_count)
        mouth = draft.add_bone("mouth", "head", centroid(largest), f"The middle of {part.name!r}.")
        draft.add_region(part, mouth)

    if eyes:
        draft.blink = {"t": 2, "eyes": eyes, "squash": 0.12}
        if brows:
            draft.blink |= {"brows": brows, "brow_drop": round(_BROW_DROP * draft.assembly.figure_scale, 2)}


def draft_remaining_parts(draft: Draft) -> None:
    """Bind every part that is still unbound rigidly, by its role or else by where it is."""
    _, chin_y = draft.origins["head"]
    for part in list(draft.unbound):
        role = role_of(part.tag).kind
        middle = centroid(part.cel)
        if role in _BONE_FOR_ROLE:
            draft.add_region(part, _BONE_FOR_ROLE[role])
        else:
            # The head's bone is at the chin, and all that is above it belongs with it.
            _, y = middle
            bone = "head" if y < chin_y else _nearest_bone(draft, ["hip", "chest"], middle)
            draft.add_region(part, bone, "Its name does not say what it is, so it is on the nearest bone of the trunk.")


def _box_around(parts: list[Part]) -> Box:
    return union(part.cel.box for part in parts)


def _nearest_bone(draft: Draft, bones: list[str], point: Floats) -> str:
    return min(bones, key=lambda name: math.dist(draft.origins[name], point))


def _add_sided_bones(draft: Draft, role: str, stem: str, note: str) -> list[str]:
    """Put each part with a role on its own bone under the head. Of a pair, the picture's left is the figure's right."""
    parts = draft.unbound_parts(role)
    suffixes = ["_r", "_l"] if len(parts) == 2 else [""] * len(parts)
    bones = []
    for part, suffix in zip(parts, suffixes, strict=True):
        bone = draft.add_bone(stem + suffix, "head", box_centre(part.cel.box), note.format(part=part.name))
        draft.add_region(part, bone)
        bones.append(bone)
    return bones


def _add_breathing(draft: Draft, trunk_length: float) -> None:
    console_pixel = max(draft.height / DEFAULT_HEIGHT, 1)
    breath = round(max(_BREATH * trunk_length, _MIN_BREATH * console_pixel), 2)
    draft.add_track(bone="chest", prop="translatey", amp=breath, base=breath, phase=0.25, note="Breathing.")
    if draft.height <= 2 * DEFAULT_HEIGHT and all(part.cel.is_hard_edged for part in draft.unbound):
        return  # a turn of a degree would only put notches in pixel art
    draft.add_track(bone="chest", prop="scalex", amp=0.004, base=1.004, phase=0.25)
    draft.add_track(bone="neck", prop="rotate", amp=0.35, phase=0.33)
    draft.add_track(bone="head", prop="rotate", amp=0.9, phase=0.37)


def _guess_head_and_neck(draft: Draft, body: Box | None) -> tuple[Point, Point, str]:
    """Guess the origins of the head and the neck, and say why."""
    _, figure_top, _, ground = draft.box
    faces = draft.unbound_parts("face") or draft.unbound_parts("head")
    if not faces:
        x = centre_x(body or draft.box)
        head = x, figure_top + _DEFAULT_HEAD * draft.height
        neck = x, figure_top + _DEFAULT_NECK * draft.height
        return head, neck, "a fifth of the way down: no layer is called head or face"

    face = _box_around([*faces, *draft.unbound_parts("jaw")])
    _, _, _, chin = face
    _, face_height = size_of(face)
    lowest_neck: float = ground
    if body:
        _, body_top, _, body_bottom = body
        lowest_neck = max(chin, body_top + (body_bottom - body_top) / 4)
    head = centre_x(face), chin - _HEAD_ABOVE_CHIN * face_height
    neck = centre_x(face), min(chin + _NECK_BELOW_CHIN * face_height, lowest_neck)
    return head, neck, f"at the chin of {faces[0].name!r}"


def _guess_hip(draft: Draft, body_x: float, neck_y: float) -> tuple[Point, str]:
    """Guess the hip's origin from the best clue that there is, and say why."""
    if keypoints := [draft.keypoints[name] for name in ("hip_r", "hip_l") if name in draft.keypoints]:
        x, y = np.mean(keypoints, axis=0).tolist()
        return (x, y), "Between the keypoints of the hips."
    if skirts := draft.unbound_parts("bottomwear"):
        return _guess_hip_from_skirts(draft, skirts, body_x)
    if hips := draft.unbound_parts("hips"):
        x, y = box_centre(hips[0].cel.box).tolist()
        return (x, y), f"The middle of {hips[0].name!r}."
    if legs := draft.unbound_parts("leg"):
        legs_top = min(leg.cel.y for leg in legs)
        if legs_top > neck_y:
            return (body_x, legs_top), f"The top of {legs[0].name!r}."
    if bodies := draft.unbound_parts("topwear"):
        _, body_top, _, hem = _box_around(bodies)
        return (body_x, hem - _HIP_ABOVE_HEM * (hem - body_top)), f"Near the bottom of {bodies[0].name!r}."
    _, figure_top, _, ground = draft.box
    y = max(figure_top + _DEFAULT_HIP * draft.height, (neck_y + ground) / 2)
    return (body_x, y), "A guess: no layer is called body, legs or skirt."


def _guess_hip_from_skirts(draft: Draft, skirts: list[Part], body_x: float) -> tuple[Point, str]:
    name = skirts[0].name
    _, figure_top, _, _ = draft.box
    quarter_down = figure_top + draft.height / 4
    half_down = figure_top + draft.height / 2
    midline = midline_of(stack([skirt.cel for skirt in skirts]))
    row_y = midline.points[:, 1]
    if row_y[0] > quarter_down:
        x, y = midline.points[min(midline.pivot, 2)].tolist()
        return (x, y), f"The top of {name!r}."

    waist_rows = np.flatnonzero((row_y > quarter_down) & (row_y < half_down))
    if len(waist_rows):
        narrowest = waist_rows[midline.widths[waist_rows].argmin()]
        if waist_rows[0] < narrowest < waist_rows[-1]:
            x, y = midline.points[narrowest].tolist()
            return (x, y), f"The narrowest row of {name!r}, which starts too high to be at the waist."
    note = f"{_DEFAULT_WAIST} of the way down: {name!r} starts high, and has no waist."
    return (body_x, figure_top + _DEFAULT_WAIST * draft.height), note
