"""Bars on what must not move: the face on its head, and the feet."""

from collections.abc import Iterator

import numpy as np

from halfword.compiler.rig.checks.subject import ROUNDING, Measure, Subject, peak, travel
from halfword.compiler.rig.idle import RATE
from halfword.compiler.rig.skeleton import moved

LEVEL = 10  # degrees


def still_regions(subject: Subject) -> Iterator[Measure]:
    skin = subject.idle_skin
    for piece in subject.idling("face", "head", "footwear"):
        points, what = piece.posed(skin), "its motion on screen"
        remedy = "hang it from a bone that the idle leaves still"
        if piece.role != "footwear":
            head = subject.rig.skeleton.index.get("head", piece.bones[0])
            points, what = moved(np.linalg.pinv(skin[:, head]).astype(float), points), "its motion on the head"
            remedy = "make it a region on the head's bone"
        most, frame = peak(travel(points))
        yield Measure(f"{piece.name!r} at frame {frame}", what, most, remedy, ROUNDING)


def level_feet(subject: Subject) -> Iterator[Measure]:
    """A clip that turns the foot itself means to, and is left alone."""
    skeleton = subject.rig.skeleton
    for piece in (piece for piece in subject.rig.shown() if piece.role == "footwear"):
        own, *above = (skeleton.bones[n].name for n in (piece.bones[0], *skeleton.ancestors(piece.bones[0])))
        for clip in subject.rig.clips:
            if (own, "rotate") not in clip.channels and any((name, "rotate") in clip.channels for name in above):
                skin = clip.skin(skeleton, clip.times(RATE))[:, piece.bones[0]]
                most, frame = peak(np.abs(np.degrees(np.arctan2(skin[:, 1, 0], skin[:, 0, 0]))))
                remedy = f'give bone {own!r} inherit = "noRotationOrReflection"'
                yield Measure(f"{piece.name!r} at frame {frame} of {clip.name!r}", "its turn", most, remedy, LEVEL)
