"""Draft the bones, limbs, meshes and motion of a character from its parts alone, with a note on each guess."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from halfword.compiler.diagnostics import Faults
from halfword.compiler.parts import schema
from halfword.compiler.parts.assemble import assemble
from halfword.compiler.parts.bones import Point
from halfword.compiler.parts.model import Sources
from halfword.compiler.rig.cloth_schema import ClothRecipe
from halfword.compiler.rig.propose.clips import draft_clips
from halfword.compiler.rig.propose.console import console_keys
from halfword.compiler.rig.propose.draft import Draft, Facing, RawTable
from halfword.compiler.rig.propose.face import draft_face
from halfword.compiler.rig.propose.hanging import draft_hanging_parts
from halfword.compiler.rig.propose.held import draft_held_things
from halfword.compiler.rig.propose.limbs import draft_limbs
from halfword.compiler.rig.propose.painted_legs import painted_legs_cut, with_cut_legs
from halfword.compiler.rig.propose.riders import draft_remaining_parts
from halfword.compiler.rig.propose.springs import draft_air
from halfword.compiler.rig.propose.trunk import draft_trunk
from halfword.compiler.rig.propose.tuning import as_character, tune
from halfword.compiler.rig.propose.turn import draft_turn


def propose(
    config: schema.PartsConfig,
    sources: Sources,
    keypoints: Mapping[str, Point],
    facing: Facing | None = None,
    turn: bool = False,
    cloth: ClothRecipe | None = None,
) -> RawTable:
    """Draft the keys for a character file that has no bones or limbs. `keypoints` are in the painting's pixels."""
    faults = Faults()
    assembly = assemble(config, sources, faults)
    faults.refuse()
    if leg_cut := painted_legs_cut(assembly):
        cuts = [msgspec.convert(leg_cut, schema.Cut)]
        assembly = assemble(replace(config, assemble=replace(config.assemble, cuts=cuts)), sources, faults)
        faults.refuse()
    rig_scale = config.assemble.rig_scale

    def scaled(points: Mapping[str, Point]) -> dict[str, Point]:
        return {name: (x * rig_scale, y * rig_scale) for name, (x, y) in points.items()}

    draft = Draft(with_cut_legs(assembly), scaled(keypoints), sources.full.parents, scaled(sources.full.pivots))
    if leg_cut:
        draft.cuts.append(leg_cut)
    if facing:
        draft.facing, draft.facing_reason = facing, "--facing says so"
    draft_trunk(draft)
    draft_face(draft)
    limbs = draft_limbs(draft)
    draft_held_things(draft, limbs)
    draft_hanging_parts(draft, cloth or ClothRecipe())
    draft_remaining_parts(draft)
    draft_clips(draft, limbs, lambda faults: assemble(as_character(draft, config), sources, faults))
    draft_air(draft)
    tune(draft, config, sources)
    turn_keys = draft_turn(draft, sources) if turn else {}
    return draft.document() | turn_keys | console_keys(draft)


def merge_proposal(document: RawTable, proposal: RawTable) -> RawTable:
    """Add a proposal's keys to a character file. The file's own cuts come first, and its clips and `gba` win."""
    merged = {key: value for key, value in document.items() if key != "clips"}
    if "assemble" in proposal:
        assemble_table = merged.get("assemble", {})
        cuts = [*assemble_table.get("cuts", []), *proposal["assemble"]["cuts"]]
        merged["assemble"] = assemble_table | {"cuts": cuts}
    merged |= {key: value for key, value in proposal.items() if key != "assemble"}
    if "gba" in document:
        merged["gba"] = dict(document["gba"])
        # A measurement is taken again, since parts may have moved.
        if merged["gba"].pop("art_height", None) and (art_height := proposal.get("gba", {}).get("art_height")):
            merged["gba"]["art_height"] = art_height
    if document.get("clip_files"):
        merged.pop("clips", None)  # a drafted clip would replace the shared one of its name
    if document.get("clips"):
        merged["clips"] = merged.get("clips", {}) | document["clips"]
    return merged
