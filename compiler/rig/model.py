"""A character that can be posed: pieces of art on meshes, bound to a skeleton, and the clips that move it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Floats, Ints
from halfword.compiler.parts.cel import Cel
from halfword.compiler.rig.motion import Clip
from halfword.compiler.rig.skeleton import Skeleton, moved

PAD = 4  # transparent pixels around a piece's picture


class Mesh(NamedTuple):
    points: Floats  # (n, 2) in rig space; the outline's come first, in order
    triangles: Ints  # (m, 3), counter-clockwise as seen on screen
    hull: int  # how many points the outline has

    @classmethod
    def of(cls, points: Floats, triangles: Ints, outline: Sequence[int]) -> "Mesh":
        """With the outline's points first, and without those that no triangle has."""
        order = np.concatenate([outline, np.setdiff1d(triangles, outline)])
        number = np.zeros(len(points), int)
        number[order] = np.arange(len(order))
        return cls(points[order], number[triangles], len(outline))


@dataclass(frozen=True, eq=False)
class Piece:
    name: str
    slot: str  # the part that it is, or is an alternate of
    role: str
    cel: Cel  # padded
    mesh: Mesh
    bones: list[int]  # the first is its slot's
    weights: Floats  # (points, bones); each row adds up to 1
    rigid: bool = False

    def posed(self, skin: Floats) -> Floats:
        """Its points, (frames, n, 2)."""
        through = (moved(skin[:, bone], self.mesh.points) * self.weights[:, [n]] for n, bone in enumerate(self.bones))
        return np.asarray(sum(through))


@dataclass(frozen=True)
class Rig:
    skeleton: Skeleton
    pieces: list[Piece]  # back to front, each part followed by its alternates
    clips: list[Clip]

    def shown(self, clip: Clip | None = None, time: float = 0) -> list[Piece]:
        return [one for one in self.pieces if one.name == (clip.showing(one.slot, time) if clip else one.slot)]

    def is_pixel_art(self, scale: float) -> bool:
        """Hard-edged, and at its own size or a multiple: then no colour may be mixed that the artist did not use."""
        return scale % 1 == 0 and all(piece.cel.is_hard for piece in self.pieces)

    def frames(self, clip: Clip, times: Sequence[float] | Floats) -> list[list[tuple[Piece, Floats]]]:
        """At each time, the pieces that show and their points."""
        skin = clip.skin(self.skeleton, np.asarray(times, float))
        posed = {piece: piece.posed(skin) for piece in self.pieces}
        return [[(one, posed[one][n]) for one in self.shown(clip, time)] for n, time in enumerate(times)]


def rigid_piece(name: str, slot: str, role: str, cel: Cel, bone: int) -> Piece:
    """Two triangles over all of a cel."""
    left, top, right, bottom = cel.box
    points = np.array([(left, top), (left, bottom), (right, bottom), (right, top)], float)
    return Piece(
        name, slot, role, cel, Mesh(points, np.array([(0, 1, 2), (2, 3, 0)]), 4), [bone], np.ones((4, 1)), True
    )


def double_areas(corners: Floats) -> Floats:
    """Of triangles (..., 3, 2): positive when counter-clockwise on screen."""
    one, other = corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]
    return np.asarray(one[..., 1] * other[..., 0] - one[..., 0] * other[..., 1])


def edges_of(triangles: Ints) -> Ints:
    """Each once, (n, 2)."""
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1), axis=0)


def homogeneous(points: Floats) -> Floats:
    return np.concatenate([points, np.ones_like(points[..., :1])], axis=-1)
