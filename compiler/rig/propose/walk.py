"""Draft a walk for a figure with legs."""

import math

from halfword.compiler.geometry.boxes import size_of
from halfword.compiler.rig.propose.draft import Draft, Entry
from halfword.compiler.rig.propose.limbs import ARM, LEG, Limb
from halfword.compiler.rig.propose.measure import spine_of

_SECONDS = 0.8
# Degrees, facing right, at each quarter: the heel lands, the leg carries, the toe leaves, the leg swings through.
_THIGH, _SHIN, _ARM, _FOREARM = (26, 0, -24, 12), (-6, -4, -14, -58), (-22, 0, 22, 0), (8, 16, 32, 16)


def draft_walk(draft: Draft, limbs: list[Limb]) -> None:
    legs, arms = ([limb for limb in limbs if limb.kind is kind] for kind in (LEG, ARM))
    if len(legs) < 2:
        return
    # Toes point the way that it faces. A figure seen from the front walks to the right.
    toes = sum(
        line[-1 - len(line) // 10, 0] - line[len(line) // 3, 0] for leg in legs for line in [spine_of(leg.art).points]
    )
    forward = -1 if toes < -0.05 * sum(size_of(leg.art.box)[0] for leg in legs) else 1
    keys: Entry = {}
    for pair, upper, lower in ((legs, _THIGH, _SHIN), (arms, _ARM, _FOREARM)):
        for number, limb in enumerate(pair):
            keys[limb.upper] = {"rotate": _cycle(upper, forward, number)}
            if limb.lower:
                keys[limb.lower] = {"rotate": _cycle(lower, forward * min(limb.bend / max(map(abs, lower)), 1), number)}
    drop = (draft.box[3] - draft.at[legs[0].upper][1]) * (1 - math.cos(math.radians(_THIGH[0] - 4)))
    keys["hip"] = {"translatey": _cycle((-1, 0, -1, 0), drop, 0)}
    note = f"A walk to the {'right' if forward > 0 else 'left'}. Keys are [seconds, value]."
    draft.tables["clips"]["walk"] = {"duration": _SECONDS, "curve": "smooth", "keys": keys, "note": note}


def _cycle(values: tuple[int, ...], factor: float, half_cycles: int) -> list[list[float]]:
    rounded = (round(values[(step + 2 * half_cycles) % 4] * factor, 1) for step in range(4))
    return [
        [round(step * _SECONDS / 4, 1), int(value) if value % 1 == 0 else value] for step, value in enumerate(rounded)
    ]
