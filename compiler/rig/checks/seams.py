"""Check that no gap shows in the character: at rest, in a blink, or at a bent joint."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from halfword.compiler.arrays import Bytes
from halfword.compiler.geometry.boxes import area, centres, grown
from halfword.compiler.parts.assemble import Assembly
from halfword.compiler.parts.cel import SOLID_ALPHA, colour_difference, count_nonzero, stack
from halfword.compiler.parts.joints import Joint
from halfword.compiler.parts.painting import VISIBLE_DIFFERENCE
from halfword.compiler.rig.checks.measurement import Measurement
from halfword.compiler.rig.checks.subject import Subject
from halfword.compiler.rig.model import Piece, PosedPiece, pose_pieces, rigid_piece
from halfword.compiler.rig.render import Renderer, premultiply
from halfword.compiler.rig.skeleton import Skeleton

_MAX_BAD_PIXELS = 50  # at the reference height
_MAX_MEAN_DIFFERENCE = 1
_COVERED_ALPHA = 192  # a blink makes a hole where alpha falls from above this...
_UNCOVERED_ALPHA = 128  # ...to this or less


def seams_at_rest(subject: Subject) -> Iterator[Measurement]:
    """Compare the rendered rest pose with the flat stack of the parts. At full size, only a fault makes them differ."""
    assembly = subject.assembly
    skeleton = subject.rig.skeleton
    renderer = Renderer()
    (frame,) = pose_pieces(subject.rig.default_pieces(), skeleton.skin_matrices(skeleton.rest_values()))
    flat = premultiply(stack([part.cel for part in assembly.parts]).rgba)
    differences = colour_difference(renderer.draw_premultiplied(frame, assembly.box), flat, channels=4)

    def bad_pixels_alone(posed: PosedPiece) -> int:
        cel = posed.piece.cel
        rendered = renderer.draw_premultiplied([posed], cel.box)
        return count_nonzero(colour_difference(rendered, premultiply(cel.rgba), channels=4) > VISIBLE_DIFFERENCE)

    culprit = "the figure"
    if differences.max() > VISIBLE_DIFFERENCE:
        culprit = repr(max(frame, key=bad_pixels_alone).piece.name)
    remedy = "its mesh leaves art out: lower stray, or raise margin"
    yield from _measure_seam(f"{culprit} at rest", differences, assembly, _max_bad_pixels(assembly), remedy)


def blink_holes(subject: Subject) -> Iterator[Measurement]:
    """Count the pixels that each eye covers when it is open, and nothing covers when it is shut."""
    idle = subject.idle
    if not idle or idle.eyes_shut_time is None:
        return
    time = idle.eyes_shut_time
    # A channel of one key is the rest pose's.
    others = {key: channel for key, channel in idle.channels.items() if key in idle.sines or len(channel.times) == 1}
    without_blink = replace(idle, switches={}, channels=others)
    (shut_frame,) = subject.rig.frames(idle, [time])
    (open_frame,) = subject.rig.frames(without_blink, [time])
    renderer = Renderer()
    for eye in open_frame:
        if eye.piece.role != "eyewhite":
            continue
        box = renderer.box_around([[eye]])
        open_alpha = renderer.draw_premultiplied(open_frame, box)[..., 3]
        shut_alpha = renderer.draw_premultiplied(shut_frame, box)[..., 3]
        uncovered = count_nonzero((open_alpha > _COVERED_ALPHA) & (shut_alpha <= _UNCOVERED_ALPHA))
        target = f"{eye.piece.name!r} at {time:g} s"
        remedy = "paint the face in behind the eye"
        yield Measurement(target, "the count of pixels uncovered", uncovered, remedy, maximum=0)


def seams_over_range(subject: Subject) -> Iterator[Measurement]:
    """Measure the gap in every joint that has a range."""
    for _, measurements in measure_joints(subject):
        yield from measurements


def measure_joints(subject: Subject) -> Iterator[tuple[Joint, list[Measurement]]]:
    """Yield each joint with the measurements of its gap."""
    pieces = {piece.name: piece for piece in subject.rig.pieces}
    for joint in subject.assembly.joints:
        upper = pieces[joint.upper]
        lower = pieces[joint.lower]
        yield joint, list(joint_seams(joint, upper, lower, subject.rig.skeleton, subject.assembly))


def ends_and_middle(angle_range: tuple[float, float]) -> list[float]:
    """List the three angles at which a joint is checked."""
    low, high = angle_range
    return [low, (low + high) / 2, high]


def joint_seams(
    joint: Joint, upper: Piece, lower: Piece, skeleton: Skeleton, assembly: Assembly
) -> Iterator[Measurement]:
    """Bend a joint in front of a disc of its own art at rest. Wherever that disc shows through, there is a gap."""
    if not joint.range:
        return
    box = grown(joint.cap_box, 2)
    x, y = centres(box)
    joint_x, joint_y = joint.at
    art = stack([lower.cel, upper.cel], box)
    in_disc = np.hypot(x - joint_x, y - joint_y) <= joint.radius - 1
    # A soft edge would show through itself, and that is no gap.
    disc = art.where(in_disc & (art.alpha >= SOLID_ALPHA))
    backing = rigid_piece(name="", role="", cel=disc, bone=skeleton.parents[skeleton.index[joint.bone]])

    remedy = "narrow its range, move the bone to the middle of the limb, or give it a cap image"
    max_bad_pixels = 0
    if joint.cap_shape != "disc":
        remedy += ' or cap_shape = "disc"'
        max_bad_pixels = _max_bad_pixels(assembly)

    renderer = Renderer()
    angles = ends_and_middle(joint.range)
    frames = pose_pieces([backing, lower, upper], skeleton.skin_matrices(skeleton.rotation_values(joint.bone, angles)))
    for angle, (posed_backing, *limb) in zip(angles, frames, strict=True):
        backed = renderer.draw_premultiplied([posed_backing, *limb], box)
        differences = colour_difference(backed, renderer.draw_premultiplied(limb, box), channels=4)
        target = f"{joint.name!r} of {joint.lower!r} at {angle:g}°"
        yield from _measure_seam(target, differences, assembly, max_bad_pixels, remedy)


def _max_bad_pixels(assembly: Assembly) -> int:
    return max(round(_MAX_BAD_PIXELS * assembly.figure_scale**2), 2)


def _measure_seam(
    target: str, differences: Bytes, assembly: Assembly, max_bad_pixels: int, remedy: str
) -> Iterator[Measurement]:
    bad_pixels = count_nonzero(differences > VISIBLE_DIFFERENCE)
    quantity = f"the count of pixels that are off by over {VISIBLE_DIFFERENCE}"
    yield Measurement(target, quantity, bad_pixels, remedy, maximum=max_bad_pixels)
    mean_over_figure = differences.sum() / area(assembly.box)
    yield Measurement(target, "the mean difference", mean_over_figure, remedy, maximum=_MAX_MEAN_DIFFERENCE)
