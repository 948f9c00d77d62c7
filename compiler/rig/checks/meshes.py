"""Check how meshes deform."""

from collections.abc import Iterator

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.rig.checks.measurement import Measurement, worst_frame
from halfword.compiler.rig.checks.subject import Subject
from halfword.compiler.rig.model import Piece, double_areas

_MAX_STRETCH = 1.926544  # an edge's posed length over its length at rest, or the inverse
_STRESS_ANGLES = (-90, 90, 180)
_BATCH_TRIANGLES = 500_000  # posed at a time, to bound the memory
_BEND_LESS = (
    "turn its bones less, or use larger triangles; with the distance rule, raise r to about the part's width. "
    "For a sharp bend, make it a limb"
)


def texture_stretch(subject: Subject) -> Iterator[Measurement]:
    """Measure how far the idle stretches or squashes any edge of each mesh."""
    for piece in subject.rig.pieces:
        if subject.idle and not piece.rigid:
            stretch, frame = worst_frame(edge_stretches(piece, subject.idle_matrices))
            target = f"{piece.name!r} at frame {frame}"
            yield Measurement(target, "the stretch of an edge", stretch, _BEND_LESS, maximum=_MAX_STRETCH)


def folds(subject: Subject) -> Iterator[Measurement]:
    """Count the triangles of each mesh that each clip turns inside out. A declared fold has no limit."""
    reasons = {(fold.part, fold.animation): fold.why for fold in subject.config.may_fold}
    for clip in subject.rig.clips:
        times = clip.game_times()
        skin_matrices = clip.skin_matrices(subject.rig.skeleton, times)
        for piece in subject.rig.pieces:
            if piece.rigid:
                continue
            flipped, frame = worst_frame(count_flipped(piece, skin_matrices))
            target = f"{piece.name!r} at {times[frame]:.3g} s of {clip.name!r}"
            if flipped:
                (vertices,) = piece.posed(skin_matrices[[frame]])
                worst_triangle = double_areas(vertices[piece.mesh.triangles]).argmin()
                target += f", near {piece.mesh.corners[worst_triangle].mean(axis=0).astype(int).tolist()}"
            why = reasons.get((piece.slot, clip.name), "")
            remedy = f"{_BEND_LESS}. If the fold is meant, declare it in may_fold"
            maximum = None if why else 0
            yield Measurement(target, "the count of flipped triangles", flipped, remedy, maximum=maximum, declared=why)


def count_flipped(piece: Piece, skin_matrices: Floats) -> Floats:
    """Count a piece's inside-out triangles in each frame. A piece that is mirrored whole has none."""
    triangles = piece.mesh.triangles
    batch_count = len(skin_matrices) * len(triangles) // _BATCH_TRIANGLES + 1
    counts = []
    for batch in np.array_split(skin_matrices, batch_count):
        handedness = np.sign(np.linalg.det(batch[:, piece.bones[0]]))[:, None]
        areas = double_areas(piece.posed(batch)[:, triangles]) * handedness
        counts.append(np.sum(areas < -1e-9, axis=1))
    return np.concatenate(counts).astype(float)


def stress_off_chain(subject: Subject) -> Iterator[Measurement]:
    """Swing each sleeve that has one chain by its first link. It should turn as one piece, with no stretch."""
    skeleton = subject.rig.skeleton
    for piece in subject.rig.default_pieces():
        chains = {skeleton.bones[bone].chain for bone in piece.bones} - {None}
        if piece.role == "handwear" and not piece.rigid and len(chains) == 1:
            first_link = f"{chains.pop()}0"
            skin_matrices = skeleton.skin_matrices(skeleton.rotation_values(first_link, _STRESS_ANGLES))
            stretch, frame = worst_frame(edge_stretches(piece, skin_matrices))
            target = f"{piece.name!r} with {first_link!r} at {_STRESS_ANGLES[frame]}°"
            remedy = "leave the bones that are not in its chain out of its segments"
            yield Measurement(target, "the stretch of an edge", stretch, remedy, maximum=1)


def limb_one_bone(subject: Subject) -> Iterator[Measurement]:
    """Count the bones that move each piece of a limb, besides its segment's."""
    for piece in subject.rig.default_pieces():
        if bone := subject.limb_bones.get(piece.name):
            is_other_bone = np.not_equal(piece.bones, subject.rig.skeleton.index[bone])
            count = (is_other_bone & piece.weights.any(axis=0)).sum()
            remedy = f"take it out of regions and meshes, or bind it to {bone!r} alone"
            yield Measurement(repr(piece.name), "the count of other bones that move it", count, remedy, maximum=0)


def edge_stretches(piece: Piece, skin_matrices: Floats) -> Floats:
    """Measure each edge's posed length over its length at rest, or the inverse if that is more: (frames, edges)."""
    starts, ends = piece.mesh.edges().T

    def edge_lengths(vertices: Floats) -> Floats:
        return np.asarray(np.linalg.norm(vertices[..., starts, :] - vertices[..., ends, :], axis=-1))

    ratios = np.maximum(edge_lengths(piece.posed(skin_matrices)) / edge_lengths(piece.mesh.vertices), 1e-6)
    return np.asarray(np.maximum(ratios, 1 / ratios))
