"""Check that each declared fold and tilt happens, so that none is left to hide a later mistake.

Both are measured in rig space and at rates of their own, so the console's height, form and fps change nothing here.
"""

from collections.abc import Iterator

from halfword.compiler.rig.checks.feet import MAX_TILT, foot_tilts
from halfword.compiler.rig.checks.measurement import Measurement
from halfword.compiler.rig.checks.meshes import count_flipped
from halfword.compiler.rig.checks.subject import Subject
from halfword.compiler.rig.motion import Clip

_LEAST_DECLARED_TILT = MAX_TILT + 0.0001  # the next figure up, as a measurement is rounded


def declarations_are_needed(subject: Subject) -> Iterator[Measurement]:
    """Measure the fault that each declaration allows. A shared clip's may be there for another character's sake."""
    rig = subject.rig
    clips = {clip.name: clip for clip in rig.clips}
    for fold in subject.config.may_fold:
        clip = clips[fold.animation]
        skin_matrices = clip.skin_matrices(rig.skeleton, clip.game_times())
        meshes = [piece for piece in rig.pieces if piece.slot == fold.part and not piece.rigid]
        flipped = max((count_flipped(piece, skin_matrices).max() for piece in meshes), default=0)
        target = f"may_fold of {fold.part!r} in {clip.name!r}"
        remedy = "nothing folds there, so remove the declaration"
        yield Measurement(target, "the count of flipped triangles", flipped, remedy, minimum=1)
    for clip in rig.clips:
        if clip.name in subject.config.clips:
            yield from measure_declared_tilts(subject, clip).values()


def measure_declared_tilts(subject: Subject, clip: Clip) -> dict[str, Measurement]:
    """Measure how far the feet tilt on each bone of a clip's `may_tilt`."""
    if not clip.may_tilt:
        return {}
    tilts = {bone: tilt for _, bone, tilt in foot_tilts(subject, clip)}
    measurements = {}
    for bone in clip.may_tilt:
        target = f"may_tilt of {bone!r} in {clip.name!r}"
        reason = f"any foot may turn {MAX_TILT} degrees" if bone in tilts else "the clip turns no footwear on that bone"
        remedy = f"{reason}, so remove the declaration"
        turn = tilts.get(bone, 0)
        measurements[bone] = Measurement(target, "its foot's turn", turn, remedy, minimum=_LEAST_DECLARED_TILT)
    return measurements
