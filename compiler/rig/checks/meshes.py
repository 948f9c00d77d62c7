"""Bars on how meshes deform."""

from collections.abc import Iterator

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.rig.checks.subject import Measure, Subject, peak
from halfword.compiler.rig.model import Piece, double_areas, edges_of

STRETCH = 1.926544
_STRESS = (-90, 90, 180)
_GENTLER = (
    "turn its bones less, or use larger triangles; with the distance rule, raise r to about the part's width. "
    "For a sharp bend, make it a limb"
)


def texture_stretch(subject: Subject) -> Iterator[Measure]:
    for piece in subject.rig.pieces:
        if subject.idle and not piece.rigid:
            most, frame = _stretch(piece, subject.idle_skin)
            yield Measure(f"{piece.name!r} at frame {frame}", "the stretch of an edge", most, _GENTLER, STRETCH)


def folds(subject: Subject) -> Iterator[Measure]:
    skeleton = subject.rig.skeleton
    for clip in subject.rig.clips:
        times = clip.every_frame()
        skin = clip.skin(skeleton, times)
        for piece in (piece for piece in subject.rig.pieces if not piece.rigid):
            most, frame = peak(flipped(piece, skin))
            of = f"{piece.name!r} at {times[frame]:.3g} s of {clip.name!r}"
            if most:
                first = double_areas(piece.posed(skin[[frame]])[0, piece.mesh.triangles]).argmin()
                of += f", near {piece.mesh.points[piece.mesh.triangles[first]].mean(axis=0).astype(int).tolist()}"
            yield Measure(of, "the count of flipped triangles", most, _GENTLER, 0)


def flipped(piece: Piece, skin: Floats) -> Floats:
    """How many triangles are, in each frame. A piece that is mirrored whole has none."""
    counts = []
    for part in np.array_split(skin, len(skin) * len(piece.mesh.triangles) // 500_000 + 1):
        handed = np.sign(np.linalg.det(part[:, piece.bones[0]]))[:, None]
        counts.append(np.sum(double_areas(piece.posed(part)[:, piece.mesh.triangles]) * handed < -1e-9, axis=1))
    return np.concatenate(counts).astype(float)


def stress_off_chain(subject: Subject) -> Iterator[Measure]:
    """A sleeve that hangs from its chain alone turns with it as one piece."""
    skeleton = subject.rig.skeleton
    for piece in subject.rig.shown():
        chains = {skeleton.bones[bone].chain for bone in piece.bones} - {None}
        if piece.role == "handwear" and not piece.rigid and len(chains) == 1:
            first = f"{chains.pop()}0"
            most, frame = _stretch(piece, skeleton.skin(skeleton.turned(first, _STRESS)))
            remedy = "leave the bones that are not in its chain out of its segments"
            yield Measure(
                f"{piece.name!r} with {first!r} at {_STRESS[frame]}°", "the stretch of an edge", most, remedy, 1
            )


def limb_one_bone(subject: Subject) -> Iterator[Measure]:
    for piece in subject.rig.shown():
        if own := subject.limb_bones.get(piece.name):
            others = np.not_equal(piece.bones, subject.rig.skeleton.index[own]) & piece.weights.any(axis=0)
            remedy = f"take it out of regions and meshes, or bind it to {own!r} alone"
            yield Measure(repr(piece.name), "the count of other bones that move it", others.sum(), remedy, 0)


def _stretch(piece: Piece, skin: Floats) -> tuple[float, int]:
    start, end = edges_of(piece.mesh.triangles).T
    rest, posed = (
        np.linalg.norm(at[..., start, :] - at[..., end, :], axis=-1) for at in (piece.mesh.points, piece.posed(skin))
    )
    ratio = np.maximum(posed / rest, 1e-6)
    return peak(np.maximum(ratio, 1 / ratio))
