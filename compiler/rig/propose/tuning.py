"""Try a draft against the checks, and adjust its guesses until it passes them."""

import msgspec

from halfword.compiler.diagnostics import Faults, error
from halfword.compiler.parts.assemble import assemble
from halfword.compiler.parts.model import Sources
from halfword.compiler.parts.schema import PartsConfig
from halfword.compiler.rig.bind import bind
from halfword.compiler.rig.checks import liveliness, seams
from halfword.compiler.rig.checks.declarations import measure_declared_tilts
from halfword.compiler.rig.checks.measurement import all_pass
from halfword.compiler.rig.checks.meshes import count_flipped
from halfword.compiler.rig.checks.subject import Subject
from halfword.compiler.rig.propose.draft import Draft
from halfword.compiler.rig.schema import Character

_MAX_ROUNDS = 8
_SWAY_GROWTH = 1.3  # in each round
_MAX_SWAY = 9  # degrees, for one link


def tune(draft: Draft, config: PartsConfig, sources: Sources) -> None:
    """Make what folds rigid, sway sleeves and skirts until that shows, and take the range from a joint with a gap."""
    assembly = None  # tuning changes nothing that it depends on
    for _ in range(_MAX_ROUNDS):
        character = as_character(draft, config)
        faults = Faults()
        assembly = assembly or assemble(character, sources, faults)
        subject = Subject(character, assembly, bind(character, assembly, faults), export_faults=[])
        faults.refuse()
        has_changed = _stiffen_folding_meshes(draft, subject) or _strengthen_weak_sway(draft, subject)
        if not has_changed:
            break
    _drop_failing_ranges(draft, subject)
    _drop_needless_tilts(draft, subject)


def as_character(draft: Draft, config: PartsConfig) -> Character:
    """Convert the draft as it stands, with the keys for its art."""
    original = msgspec.to_builtins(config)
    document = original | draft.document()
    document["assemble"] = original["assemble"] | {"cuts": [*original["assemble"]["cuts"], *draft.cuts]}
    # Leave out the notes, whose values are not bones.
    document["regions"] = {part: bone for part, bone in draft.regions.items() if bone in draft.origins}
    document["rest"] = draft.rest
    try:
        return msgspec.convert(document, Character)
    except msgspec.ValidationError as caught:
        help = "move its parts nearer to (0, 0), or shorten their names"
        raise error(f"no file can be drafted for it: {caught}", help) from None


def _stiffen_folding_meshes(draft: Draft, subject: Subject) -> bool:
    """Turn each mesh that a clip folds into a region, and tell whether there was any."""
    skeleton = subject.rig.skeleton
    has_changed = False
    for clip in subject.rig.clips:
        skin_matrices = clip.skin_matrices(skeleton, clip.game_times())
        for piece in subject.rig.pieces:
            if piece.slot in draft.meshes and count_flipped(piece, skin_matrices).any():
                del draft.meshes[piece.slot]
                draft.regions[piece.slot] = skeleton.bones[piece.bones[0]].name
                draft.regions[f"{piece.slot}_note"] = f"Rigid, because a mesh folded in {clip.name!r}."
                has_changed = True
    return has_changed


def _strengthen_weak_sway(draft: Draft, subject: Subject) -> bool:
    """Raise the amplitudes of the chains in each sleeve or skirt that hardly moves, and tell whether any rose."""
    weak_segments = []
    for piece in liveliness.swaying_pieces(subject):
        if piece.name in draft.meshes and not all_pass(liveliness.measure_sway(subject, piece)):
            weak_segments += draft.meshes[piece.name]["segments"]
    has_changed = False
    for track in draft.tracks:
        if track.get("chain") in weak_segments and track["amps"][-1] * _SWAY_GROWTH <= _MAX_SWAY:
            track["amps"] = [round(amplitude * _SWAY_GROWTH, 2) for amplitude in track["amps"]]
            has_changed = True
    return has_changed


def _drop_needless_tilts(draft: Draft, subject: Subject) -> None:
    """Take out of `may_tilt` each bone that has no footwear, or that turns no more than any foot may."""
    for clip in subject.rig.clips:
        for bone, tilt in measure_declared_tilts(subject, clip).items():
            if not tilt.passes:
                table = draft.clips[clip.name]
                del table["may_tilt"][bone]
                if not table["may_tilt"]:
                    del table["may_tilt"]


def _drop_failing_ranges(draft: Draft, subject: Subject) -> None:
    """Take the range from each joint that opens a gap.

    Two limbs in one layer were tried apart, and the line between them may fall otherwise when they are cut.
    """
    joints_with_gaps = {joint.name for joint, gaps in seams.measure_joints(subject) if not all_pass(gaps)}
    for segment in draft.limb_segments():
        if segment.get("joint") in joints_with_gaps:
            del segment["range"]
            segment["note"] = "It has no range, because bending opens a gap here: move the joint, then give it one."
