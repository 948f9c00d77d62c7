"""Bars on whether the character holds together: in its file, around a loop, at rest, in a blink, and at its joints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from halfword.compiler.arrays import Bytes
from halfword.compiler.geometry.boxes import Box, area, centres, grown
from halfword.compiler.parts.cel import SOLID, count, difference, stack
from halfword.compiler.parts.joints import Joint
from halfword.compiler.parts.painting import VISIBLE
from halfword.compiler.rig.checks.subject import ROUNDING, Measure, Subject, travel
from halfword.compiler.rig.model import Piece, rigid_piece
from halfword.compiler.rig.render import Renderer, premultiply
from halfword.compiler.rig.skeleton import Skeleton


def gate(subject: Subject) -> Iterator[Measure]:
    first = "".join(f" ({fault})" for fault in subject.export_faults[:3])
    yield Measure(
        "the exported skeleton", f"the count of faults{first}", len(subject.export_faults), "mend what they name", 0
    )


def loop(subject: Subject) -> Iterator[Measure]:
    rig = subject.rig
    for clip in (clip for clip in rig.clips if clip.loop):
        skin = clip.skin(rig.skeleton, np.array([0, clip.duration]))
        jump, name = max((travel(piece.posed(skin)).max(), piece.name) for piece in rig.pieces)
        remedy = "end each list of keys on its first value or before the clip's end, or set loop = false"
        open_ended = [
            ".".join(key) for key, channel in clip.channels.items() if channel.values[0] != channel.values[-1]
        ]
        of = f"{name!r} in {clip.name!r}" + f", by {', '.join(open_ended[:4])}" * bool(open_ended)
        yield Measure(of, "its jump in pixels from the last frame to the first", jump, remedy, ROUNDING)


def at_rest(subject: Subject) -> Iterator[Measure]:
    """At full size, where nothing but a fault can differ from the flat stack of the parts."""
    rig, box, renderer = subject.rig, subject.assembly.box, Renderer()
    skin = rig.skeleton.skin(rig.skeleton.at_rest())
    drawn = [(piece, piece.posed(skin)[0]) for piece in rig.shown()]
    flat = premultiply(stack([part.cel for part in subject.assembly.parts]).rgba)
    gaps = difference(renderer.premultiplied(drawn, box), flat, 4)
    worst = "the figure"
    if gaps.max() > VISIBLE:
        alone = (
            (difference(renderer.premultiplied([one], one[0].cel.box), premultiply(one[0].cel.rgba), 4), one[0])
            for one in drawn
        )
        worst = repr(max(alone, key=lambda pair: count(pair[0] > VISIBLE))[1].name)
    remedy = "its mesh leaves art out: lower stray, or raise margin"
    yield from _seam_bar(f"{worst} at rest", gaps, area(box), _allowed(subject.assembly.unit), remedy)


def blink(subject: Subject) -> Iterator[Measure]:
    if not (idle := subject.idle) or idle.shut is None:
        return
    rig, renderer = subject.rig, Renderer()
    staring = replace(idle, channels={key: idle.channels[key] for key in idle.sines})
    (shut,), (opened,) = (rig.frames(clip, [idle.shut]) for clip in (idle, staring))
    for eye in (drawn for drawn in opened if drawn[0].role == "eyewhite"):
        box = renderer.box_around([[eye]])
        before, after = (renderer.premultiplied(frame, box)[..., 3] for frame in (opened, shut))
        uncovered, remedy = count((before > 192) & (after <= 128)), "paint the face in behind the eye"
        yield Measure(f"{eye[0].name!r} at {idle.shut:g} s", "the count of pixels uncovered", uncovered, remedy, 0)


def over_range(subject: Subject) -> Iterator[Measure]:
    for joint in subject.assembly.joints:
        pieces = {piece.name: piece for piece in subject.rig.pieces}
        pair = pieces[joint.upper], pieces[joint.lower]
        yield from joint_seams(joint, pair, subject.rig.skeleton, area(subject.assembly.box), subject.assembly.unit)


def angles_of(limits: Sequence[float]) -> list[float]:
    return [limits[0], (limits[0] + limits[1]) / 2, limits[1]]


def joint_seams(
    joint: Joint, pair: tuple[Piece, Piece], skeleton: Skeleton, pixels: int, unit: float
) -> Iterator[Measure]:
    """Back the bent joint with its own art at rest. Wherever that shows through, there is a gap."""
    (upper, lower), renderer = pair, Renderer()
    box: Box = grown(joint.cap_box, 2)
    x, y = centres(box)
    art = stack([lower.cel, upper.cel], box)
    # A soft edge would show through itself, and that is no gap.
    disc = art.where((np.hypot(x - joint.at[0], y - joint.at[1]) <= joint.radius - 1) & (art.alpha >= SOLID))
    backing = rigid_piece("", "", "", disc, skeleton.parents[skeleton.index[joint.bone]])
    angles = angles_of(joint.range) if joint.range else []
    skin = skeleton.skin(skeleton.turned(joint.bone, angles))
    remedy = "narrow its range, move the bone to the middle of the limb, or give it a cap image"
    remedy += ' or cap_shape = "disc"' * (joint.cap_shape != "disc")
    for number, angle in enumerate(angles):
        drawn = [(piece, piece.posed(skin)[number]) for piece in (backing, lower, upper)]
        gaps = difference(renderer.premultiplied(drawn, box), renderer.premultiplied(drawn[1:], box), 4)
        most = 0 if joint.cap_shape == "disc" else _allowed(unit)
        yield from _seam_bar(f"{joint.name!r} of {joint.lower!r} at {angle:g}°", gaps, pixels, most, remedy)


def _allowed(unit: float) -> int:
    return max(round(50 * unit**2), 2)


def _seam_bar(of: str, gaps: Bytes, pixels: int, most: int, remedy: str) -> Iterator[Measure]:
    yield Measure(of, f"the count of pixels that are off by over {VISIBLE}", count(gaps > VISIBLE), remedy, most)
    yield Measure(of, "the mean difference", gaps.sum() / pixels, remedy, 1)
