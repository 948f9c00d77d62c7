"""The cut-out form: rigid parts as the console's objects, with every frame's positions and matrices precomputed.

The hardware puts objects on whole pixels. So each bone is positioned from where its parent really landed, not from
where it should have, which keeps a joint within half a pixel and an eye still on its face.

An *object matrix* is the hardware's PA, PB, PC and PD. It is 8.8 fixed-point and maps the screen to the texture, so
it is the inverse of the bone's motion.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Bools, Bytes, Floats
from halfword.compiler.diagnostics import error
from halfword.compiler.geometry.boxes import Box, size_of
from halfword.compiler.graphics.art import Colours
from halfword.compiler.graphics.cells import CELL, split_cells
from halfword.compiler.graphics.cutout import MATRIX_ONE, Cutout, PosedObject
from halfword.compiler.graphics.marks import Marks
from halfword.compiler.graphics.picture import HALF_ALPHA
from halfword.compiler.graphics.sprite import Pose, Sprite, with_marks
from halfword.compiler.limits import Limits
from halfword.compiler.parts.cel import Cel, stack
from halfword.compiler.parts.resample import resampled
from halfword.compiler.rig.model import Piece, Rig
from halfword.compiler.rig.motion import REST_CLIP, Clip
from halfword.compiler.rig.screen import ScreenTransform
from halfword.compiler.rig.skeleton import NO_PARENT, transform_points
from halfword.compiler.rig.sockets import Marker
from halfword.compiler.rig.timeline import frame_times, make_timeline

_MAX_MATRIX_STEP = 16.0  # 256ths
_SPLIT_OVERLAP = 1  # pixels each way, where a large part is split, so that turning opens no crack


class CutoutObject(NamedTuple):
    """The art of one hardware object, and the bone that carries it."""

    name: str
    slot: str
    bone: int
    cel: Cel  # in screen pixels from the character's origin


class CutoutBuilder:
    """Splits a rig into hardware objects. The caller gives `objects` their colours, and `finish` poses them."""

    def __init__(self, rig: Rig, screen: ScreenTransform, fps: int, limits: Limits) -> None:
        self.rig = rig
        self.fps = fps
        self.limits = limits
        origin_x, origin_y = screen.origin
        scale = screen.scale
        offset_x = -origin_x * scale
        offset_y = -origin_y * scale
        self._rig_to_screen = screen.matrix()
        self._marker = Marker(rig, is_stiff=True)

        unsplit = [
            merged._replace(cel=_hard_edged(resampled(merged.cel, scale, (offset_x, offset_y))))
            for merged in _merge_pieces(rig)
        ]
        self._matrix_steps = _matrix_steps(unsplit, len(rig.skeleton.bones))
        clips = rig.clips or [REST_CLIP]
        every_frame = np.concatenate([self._skin_matrices(clip, frame_times(clip, fps)) for clip in clips])
        object_matrices = self._object_matrices(every_frame)

        self.objects = []
        for whole in unsplit:
            motions = _fixed_inverse(np.unique(object_matrices[:, whole.bone], axis=0))
            cels = _split_to_fit(whole.cel, motions, whole.name, limits)
            self.objects += [whole._replace(cel=cel) for cel in cels]

    def finish(self, pixels: Sequence[Bytes], bpp: int, palette: Colours) -> Cutout:
        """Pose the objects in every frame. `pixels` are their palette indices."""
        frames, tags, marks = make_timeline(self.rig, self.fps, self._pose_objects, self._marks)
        tiles = np.concatenate([split_cells(indices) for indices in pixels])
        rects = [(obj.cel.x, obj.cel.y, obj.cel.width, obj.cel.height) for obj in self.objects]
        timing = [Pose(graphic=0, objects=rects, mirror=0, duration=duration, boxes=[]) for _, duration in frames]
        sheet = with_marks(Sprite(bpp, palette, [tiles], timing, tags, []), marks)
        return Cutout(sheet, [pose for pose, _ in frames])

    def _skin_matrices(self, clip: Clip, times: Floats) -> Floats:
        """Compute a clip's skin matrices in screen pixels."""
        in_rig_space = clip.skin_matrices(self.rig.skeleton, times)
        return np.asarray(self._rig_to_screen @ in_rig_space @ np.linalg.inv(self._rig_to_screen))

    def _object_matrices(self, skin_matrices: Floats) -> Floats:
        """Convert to object matrices, (frames, bones, 2, 2). One that squeezes its art to nothing is all zero."""
        steps = self._matrix_steps[:, None, None]
        exact = _fixed_inverse(skin_matrices[..., :2, :2] * MATRIX_ONE) * MATRIX_ONE
        rounded = np.rint(exact / steps) * steps
        is_in_range = np.abs(rounded).max(axis=(-1, -2), keepdims=True) <= self.limits.max_matrix_entry
        return np.asarray(rounded * is_in_range + 0.0)  # adding 0.0 turns -0.0 into 0.0

    def _land(self, clip: Clip, times: list[float]) -> tuple[Floats, Bools, Floats]:
        """Find each bone's object matrix, whether it needs one, and the skin matrix that the hardware then shows."""
        skin_matrices = self._skin_matrices(clip, np.array(times))
        object_matrices = self._object_matrices(skin_matrices)
        is_affine = (object_matrices != np.eye(2) * MATRIX_ONE).any(axis=(2, 3))
        return object_matrices, is_affine, self._land_bones(skin_matrices, object_matrices, is_affine)

    def _marks(self, clip: Clip, times: list[float]) -> list[Marks]:
        """Sockets and hit boxes go where their bones landed, so that a held thing stays in the hand."""
        _, _, landed = self._land(clip, times)
        return self._marker.marks(clip, times, landed @ self._rig_to_screen)

    def _pose_objects(self, clip: Clip, times: list[float]) -> list[tuple[PosedObject, ...]]:
        """List the visible objects at each time, front to back."""
        object_matrices, is_affine, landed = self._land(clip, times)

        poses: list[list[PosedObject]] = [[] for _ in times]
        for number, obj in reversed(list(enumerate(self.objects))):
            size = np.array(size_of(obj.cel.box))
            affine = is_affine[:, obj.bone]
            doubled = affine & ~_fits(obj.cel, landed[:, obj.bone, :2, :2], size)
            centres = _snap_centres(transform_points(landed[:, obj.bone], _centre(obj.cel)), affine)
            positions = (centres - np.where(doubled[:, None], size, size / 2)).astype(int).tolist()
            matrices = object_matrices[:, obj.bone].reshape(-1, 4).astype(int).tolist()
            for frame, (pa, pb, pc, pd) in enumerate(matrices):
                is_singular = pa * pd == pb * pc
                if not is_singular and clip.shown_in(obj.slot, times[frame]) == obj.name:
                    x, y = positions[frame]
                    matrix = (pa, pb, pc, pd) if affine[frame] else None
                    poses[frame].append(PosedObject(number, x, y, matrix, bool(doubled[frame])))
        for pose, time in zip(poses, times, strict=True):
            depths = self.rig.depths(clip, time)
            pose.sort(key=lambda posed: -depths[self.objects[posed.number].slot])
        return [tuple(pose) for pose in poses]

    def _land_bones(self, skin_matrices: Floats, object_matrices: Floats, is_affine: Bools) -> Floats:
        """Find the skin matrices that the hardware really shows, with rounded matrices and whole-pixel positions."""
        skeleton = self.rig.skeleton
        landed = skin_matrices.copy()
        for bone, parent in enumerate(skeleton.parents):
            origin = transform_points(self._rig_to_screen, np.array(skeleton.bones[bone].origin))
            target = transform_points(skin_matrices[:, bone], origin)
            if parent != NO_PARENT:
                parent_error = landed[:, parent] - skin_matrices[:, parent]
                target += transform_points(parent_error, origin)

            cels = [obj.cel for obj in self.objects if obj.bone == bone]
            linear = _fixed_inverse(object_matrices[:, bone]) if cels else skin_matrices[:, bone, :2, :2]
            landed[:, bone, :2, :2] = linear
            landed[:, bone, :2, 2] = target - linear @ origin
            if cels:
                # The bone goes wherever its largest object snaps to.
                largest = max(cels, key=lambda cel: cel.pixel_count)
                centres = transform_points(landed[:, bone], _centre(largest))
                affine = is_affine[:, bone]
                apparent_centres = _snap_centres(centres, affine) + np.where(affine, 0.5, 0)[:, None]
                landed[:, bone, :2, 2] += apparent_centres - centres
        return landed


def _merge_pieces(rig: Rig) -> Iterator[CutoutObject]:
    """Merge neighbours on one bone into one picture, unless a clip switches them. A mesh rides its heaviest bone."""
    switched_slots = {slot for clip in rig.clips for slot in clip.switches}
    shown_names = {name for clip in rig.clips for switches in clip.switches.values() for _, name in switches}
    pieces = [piece for piece in rig.pieces if not piece.is_alternate or piece.name in shown_names]

    stacks = rig.stacks()

    def merge_key(piece: Piece) -> tuple[int, int, str | None]:
        heaviest_bone = piece.bones[piece.weights.sum(axis=0).argmax()]
        return heaviest_bone, stacks[piece.slot], piece.name if piece.slot in switched_slots else None

    for (bone, _, _), group in groupby(pieces, merge_key):
        neighbours = list(group)
        front = neighbours[-1]
        yield CutoutObject(front.name, front.slot, bone, stack([piece.cel for piece in neighbours]))


def _hard_edged(cel: Cel) -> Cel:
    cel = cel.where(cel.alpha >= HALF_ALPHA).trimmed()
    cel.alpha[cel.alpha > 0] = 255
    return cel


def _matrix_steps(objects: list[CutoutObject], bone_count: int) -> Floats:
    """Choose how coarsely each bone's matrix is rounded, so that frames can share one.

    The step is the largest power of two that moves no pixel of the bone's art by more than a quarter.
    """
    steps = np.full(bone_count, _MAX_MATRIX_STEP)
    for obj in objects:
        longer_side = max(obj.cel.width, obj.cel.height, 1)
        exponent = max(int(np.log2(MATRIX_ONE / longer_side)), 0)
        steps[obj.bone] = min(steps[obj.bone], 2**exponent)
    return steps


def _split_to_fit(cel: Cel, motions: Floats, name: str, limits: Limits) -> list[Cel]:
    """Centre art in the smallest object that holds it under each of `motions`, (n, 2, 2), or else split it in two."""
    if not cel.width:
        return []
    affine_motions = motions[(motions != np.eye(2)).any(axis=(1, 2))]
    for width, height in limits.object_sizes:
        if width < cel.width or height < cel.height:
            continue
        left = cel.x - (width - cel.width) // 2
        top = cel.y - (height - cel.height) // 2
        padded = cel.within((left, top, left + width, top + height))
        may_double = 2 * height <= limits.max_doubled_height
        room = (2 * width, 2 * height) if may_double else (width, height)
        if _fits(padded, affine_motions, np.array(room)).all():
            return [padded]
    if max(cel.width, cel.height) <= CELL:
        message = f"a clip enlarges {name!r} beyond what an object can show"
        raise error(message, 'scale it less, or set gba.form = "baked"')
    first, second = (cel.within(half).trimmed() for half in _overlapping_halves(cel.box))
    return _split_to_fit(first, motions, name, limits) + _split_to_fit(second, motions, name, limits)


def _overlapping_halves(box: Box) -> tuple[Box, Box]:
    left, top, right, bottom = box
    if bottom - top >= right - left:
        middle = (top + bottom) // 2
        return (left, top, right, middle + _SPLIT_OVERLAP), (left, middle - _SPLIT_OVERLAP, right, bottom)
    middle = (left + right) // 2
    return (left, top, middle + _SPLIT_OVERLAP, bottom), (middle - _SPLIT_OVERLAP, top, right, bottom)


def _fits(cel: Cel, motions: Floats, room: Floats) -> Bools:
    """Tell for each of `motions` whether the art, mirrored or not, stays in a box of size `room` about its centre."""
    visible = cel.alpha > 0
    rows = np.flatnonzero(visible.any(axis=1))
    lefts = visible.argmax(axis=1)[rows]
    rights = cel.width - visible[:, ::-1].argmax(axis=1)[rows]
    corners = np.concatenate([np.stack([x, y], axis=1) for x in (lefts, rights) for y in (rows, rows + 1)])
    from_centre = corners - np.array(size_of(cel.box)) / 2
    extents = np.abs(motions @ from_centre.T).max(axis=2, initial=0)
    return np.asarray((extents < room / 2 - 1e-6).all(axis=1))


def _fixed_inverse(matrices: Floats) -> Floats:
    """Invert 2 by 2 fixed-point matrices into plain ones. A singular matrix gives zero."""
    (a, b), (c, d) = np.moveaxis(matrices, (-2, -1), (0, 1))
    determinant = a * d - b * c
    determinant = np.where(np.abs(determinant) < 1e-6, np.inf, determinant)
    inverse = np.array([[d, -b], [-c, a]]) * MATRIX_ONE / determinant
    return np.asarray(np.moveaxis(inverse, (0, 1), (-2, -1)) + 0.0)


def _centre(cel: Cel) -> Floats:
    return np.array([(cel.x + cel.right) / 2, (cel.y + cel.bottom) / 2])


def _snap_centres(centres: Floats, is_affine: Bools) -> Floats:
    """Choose the pixel for an object's centre in each frame.

    A regular object is rounded to the nearest. An affine one is rounded down, because the hardware samples it at
    pixels' corners and not their middles, which shifts it by half a pixel.
    """
    return np.floor(centres + np.where(is_affine, 0, 0.5)[:, None] + 1e-6)
