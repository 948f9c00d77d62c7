"""Check what must not move: the face on its head, and the feet."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from halfword.compiler.rig.checks.measurement import ROUNDING_ERROR, Measurement, travel, worst_frame
from halfword.compiler.rig.checks.subject import Subject
from halfword.compiler.rig.skeleton import transform_points


def still_regions(subject: Subject) -> Iterator[Measurement]:
    """Measure how far the idle moves the feet on screen, and the face in the head's frame."""
    skin_matrices = subject.idle_matrices
    for turned in subject.pieces_in_idle("face", "head", "footwear"):
        piece = replace(turned, bones=subject.rig.written_bones(turned))  # a head turn is meant to move the face
        vertices = piece.posed(skin_matrices)
        if piece.role == "footwear":
            quantity = "its motion on screen"
            remedy = "hang it from a bone that the idle leaves still"
        else:
            head = subject.rig.skeleton.index.get("head", piece.bones[0])
            undo_head = np.linalg.pinv(skin_matrices[:, head]).astype(float)
            vertices = transform_points(undo_head, vertices)
            quantity = "its motion on the head"
            remedy = "make it a region on the head's bone"
        motion, frame = worst_frame(travel(vertices))
        yield Measurement(f"{piece.name!r} at frame {frame}", quantity, motion, remedy, maximum=ROUNDING_ERROR)
