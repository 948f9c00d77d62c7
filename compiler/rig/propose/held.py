"""Give each held thing to the hand that it touches."""

from collections.abc import Sequence

import numpy as np

from halfword.compiler.parts.roles import words_of
from halfword.compiler.rig.propose.draft import Draft, HeldThing
from halfword.compiler.rig.propose.limb_layers import ARM
from halfword.compiler.rig.propose.limbs import DraftedLimb
from halfword.compiler.rig.propose.measure import pixel_centres


def draft_held_things(draft: Draft, limbs: Sequence[DraftedLimb]) -> None:
    """Bind what is held to the nearest hand, and list it in `draft.held`, shields last."""
    arms = [limb for limb in limbs if limb.type is ARM]
    if not arms:
        return
    for part in sorted(draft.unbound_parts("held"), key=lambda part: "shield" in words_of(part.tag)):
        pixels = pixel_centres(part.cel)
        arm = min(arms, key=lambda arm: np.hypot(*(pixels - arm.tip).T).min())
        draft.add_region(part, arm.last_bone, "In the hand that is nearest to it.")
        draft.held.append(HeldThing(part, arm.last_bone, arm.upper_bone))
