"""A skeleton as plain nodes, each a move, a turn and a scale, and clips as straight lines between samples of them.

That is all glTF has. A bone that inherits only part of its parent's pose hangs from the top node instead, under a
node of its own that follows that part.
"""

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.rig.model import Rig
from halfword.compiler.rig.motion import Clip
from halfword.compiler.rig.skeleton import moved, transform

TOLERANCE = 0.04  # pixels
_INSTANT = 2e-5  # seconds: how long a step takes. A float holds a minute to a fifth of this


class Nodes:
    def __init__(self, rig: Rig) -> None:
        self.skeleton = rig.skeleton
        self.names, self.parents = ["skeleton"], [-1]
        self.of_bones: list[int] = []
        for bone, parent in zip(rig.skeleton.bones, rig.skeleton.parents, strict=True):
            above = self.of_bones[parent] if parent >= 0 else 0
            if bone.inherit != "normal":
                above = self._add(f"{bone.name} frame", 0)
            self.of_bones.append(self._add(bone.name, above))
        # The corners of all that each bone moves, in its own frame: nothing that it moves can be further off.
        self._reach = np.zeros((len(self.of_bones), 4, 2))
        for number in range(len(self.of_bones)):
            if points := [piece.mesh.points for piece in rig.pieces if number in piece.bones]:
                local = moved(rig.skeleton.to_bone[number], np.concatenate(points))
                (x0, y0), (x1, y1) = local.min(axis=0), local.max(axis=0)
                self._reach[number] = (x0, y0), (x0, y1), (x1, y0), (x1, y1)

    def posed(self, values: Floats) -> Floats:
        """(nodes, 5, frames): x, y, rotation and the two scales."""
        world = self.skeleton.world(values)
        steps = [step for bone in range(len(self.of_bones)) for step in self.skeleton.steps(bone, values, world)]
        return np.array([np.tile([[0], [0], [0], [1], [1]], len(values)), *steps])

    def sampled(self, clip: Clip) -> tuple[Floats, Floats]:
        """Times and poses. An interval is halved until a straight line across it is within the tolerance."""
        steps = [one.times[1:][one.stepped] - _INSTANT for one in clip.channels.values()]
        times = np.concatenate([clip.key_times(), clip.times(30), *steps])
        times = np.sort(times)[np.diff(np.sort(times), prepend=-1) > _INSTANT / 2]
        while True:
            poses, gaps = self.posed(clip.values(self.skeleton, times)), np.diff(times)
            change = np.diff(poses)
            change[:, 2] = (change[:, 2] + 180) % 360 - 180  # a player turns the short way
            off = np.zeros(len(gaps))
            for share in (0.25, 0.5, 0.75):
                wanted = self.skeleton.world(clip.values(self.skeleton, times[:-1] + gaps * share))
                error = moved(self._world(poses[..., :-1] + change * share) - wanted, self._reach)
                off = np.maximum(off, np.linalg.norm(error, axis=-1).max(axis=(1, 2)))
            if not (coarse := (off > TOLERANCE) & (gaps > 3 * _INSTANT)).any():
                return times, poses
            times = np.sort(np.concatenate([times, (times[:-1] + gaps / 2)[coarse]]))

    def _add(self, name: str, parent: int) -> int:
        self.names.append(name)
        self.parents.append(parent)
        return len(self.names) - 1

    def _world(self, poses: Floats) -> Floats:
        world = [transform(*poses[0])]
        for pose, parent in zip(poses[1:], self.parents[1:], strict=True):
            world.append(world[parent] @ transform(*pose))
        return np.stack([world[node] for node in self.of_bones], axis=1)
