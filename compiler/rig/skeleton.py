"""The poser: from bones and their animated values to matrices, for many frames at once.

Bones work as Spine's and glTF's do, with y up from the root and each in its parent's frame. `skin` turns that
into how each bone moves the art in rig space.
"""

from collections.abc import Iterable

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.parts.bones import Bone

PROPERTIES = ("rotate", "translatex", "translatey", "scalex", "scaley")
REST = (0.0, 0.0, 0.0, 1.0, 1.0)
_UNTURNED = ("onlyTranslation", "noRotationOrReflection")


class Skeleton:
    def __init__(self, bones: Iterable[Bone]) -> None:
        self.bones = list(bones)
        self.index = {bone.name: number for number, bone in enumerate(self.bones)}
        self.parents = [self.index[bone.parent] if bone.parent else -1 for bone in self.bones]
        x, y = self.bones[0].at
        self.upward = np.array([[1, 0, -x], [0, -1, y], [0, 0, 1]], float)  # from rig space
        at = moved(self.upward, np.array([bone.at for bone in self.bones]))
        angles = np.array([bone.angle for bone in self.bones], float)
        self.rest = transform(at[:, 0], at[:, 1], angles, 1, 1)
        self.to_bone = np.linalg.inv(self.rest) @ self.upward  # from rig space, at rest
        self.setup = np.zeros((len(at), 3))  # x, y and rotation in the parent's frame
        for number, parent in enumerate(self.parents[1:], 1):
            turn = angles[number] - angles[parent] * (self.bones[number].inherit not in _UNTURNED)
            self.setup[number] = *moved(np.linalg.inv(self.rest[parent]), at[number]), (turn + 180) % 360 - 180

    def at_rest(self, frames: int = 1) -> Floats:
        """Values to pose with: (frames, bones, PROPERTIES)."""
        return np.tile(REST, (frames, len(self.bones), 1))

    def turned(self, bone: str, angles: Iterable[float]) -> Floats:
        """A frame for each angle of one bone."""
        values = self.at_rest(len(angles := list(angles)))
        values[:, self.index[bone], 0] = angles
        return values

    def ancestors(self, bone: int) -> list[int]:
        """The nearest first."""
        found = []
        while (bone := self.parents[bone]) >= 0:
            found.append(bone)
        return found

    def skin(self, values: Floats) -> Floats:
        """(frames, bones, 3, 3), from rig space at rest to rig space."""
        return np.asarray(np.linalg.inv(self.upward) @ self.world(values) @ self.to_bone)

    def world(self, values: Floats) -> Floats:
        world = np.empty((len(values), len(self.bones), 3, 3))
        for number, parent in enumerate(self.parents):
            steps = [transform(*step) for step in self.steps(number, values, world)]
            world[:, number] = steps[0] @ steps[1] if steps[1:] else world[:, parent] @ steps[0] if number else steps[0]
        return world

    def steps(self, bone: int, values: Floats, world: Floats) -> list[Floats]:
        """A bone as (x, y, rotation, scale x, scale y) by frame: one step from its parent, or two from the origin.

        It takes two if it inherits only part of its parent's pose: the first step is that part.
        """
        turn, x, y, scale_x, scale_y = values[:, bone].T
        x, y, turn = x + self.setup[bone, 0], y + self.setup[bone, 1], turn + self.setup[bone, 2]
        if (inherit := self.bones[bone].inherit) == "normal":
            return [np.array([x, y, turn, scale_x, scale_y])]
        (a, b, left), (c, d, up), _ = np.moveaxis(world[:, self.parents[bone]], 0, 2)
        zero, one, determinant = np.zeros_like(x), np.ones_like(x), a * d - b * c
        if inherit == "onlyTranslation":
            taken = [zero, one, one]
        elif inherit == "noRotationOrReflection":
            length = np.hypot(a, c)
            taken = [np.degrees(np.arctan2(c, a)), length, np.abs(determinant) / np.maximum(length, 1e-12)]
            turn = turn - taken[0]
        else:
            along, across = np.cos(np.radians(turn)), np.sin(np.radians(turn))
            heading = np.degrees(np.arctan2(c * along + d * across, a * along + b * across))
            taken, turn = [heading, one, np.where((determinant < 0) & (inherit == "noScale"), -one, one)], zero
        return [
            np.array([a * x + b * y + left, c * x + d * y + up, *taken]),
            np.array([zero, zero, turn, scale_x, scale_y]),
        ]


def transform(x: Floats, y: Floats, degrees: Floats, scale_x: Floats | float, scale_y: Floats | float) -> Floats:
    """Scale, then turn, then move."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    rows = [[cos * scale_x, -sin * scale_y, x], [sin * scale_x, cos * scale_y, y], [0 * x, 0 * x, 0 * x + 1]]
    return np.moveaxis(np.array(rows), 2, 0)


def moved(matrices: Floats, points: Floats) -> Floats:
    """Points (n, 2) through a matrix, or through each of a stack of them."""
    offsets = matrices[..., :2, 2]
    return np.asarray(
        points @ matrices[..., :2, :2].swapaxes(-1, -2) + (offsets[..., None, :] if points.ndim > 1 else offsets)
    )
