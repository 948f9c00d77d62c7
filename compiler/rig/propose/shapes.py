"""Guess from their shapes what the parts on a sheet are."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from halfword.compiler.geometry.boxes import size_of
from halfword.compiler.parts.cel import Cel
from halfword.compiler.rig.propose.measure import spine_of

_WIDE, _TALL = 0.55, 1.3  # heights over widths


def guess_names(cels: Sequence[Cel]) -> list[str]:
    """Tall twins are limbs. Of the two largest others, the more upright is the body; a wide one is a jaw."""
    names = [f"part {number + 1}" for number in range(len(cels))]
    tallness = [height / width for width, height in (size_of(cel.box) for cel in cels)]
    tall = [number for number in range(len(cels)) if tallness[number] > _TALL]
    twins = {number for a, b in combinations(tall, 2) if _alike(cels[a], cels[b]) for number in (a, b)}
    rest = sorted((number for number in range(len(cels)) if number not in twins), key=lambda n: -cels[n].count)
    wide = [number for number in rest[1:3] if tallness[number] < _WIDE][:1]
    if len(cels) < 3 or len(trunk := [number for number in rest if number not in wide][:2]) < 2:
        return names
    head, body = sorted(trunk, key=tallness.__getitem__)
    for number, name in zip([head, body, *wide], ("head", "body", "jaw"), strict=False):
        names[number] = name
    limbs = sorted((number for number in tall if number not in trunk), key=lambda n: _footedness(cels[n]))[:4]
    for kind, found in (("arm", limbs[: len(limbs) // 2]), ("leg", limbs[len(limbs) // 2 :])):
        found.sort(key=lambda n: -cels[n].rgba[cels[n].art][:, :3].mean())  # the far one is drawn darker
        for number, side in zip(found, ("near ", "far ") if len(found) == 2 else ("",), strict=False):
            names[number] = side + kind
    return names


def _alike(a: Cel, b: Cel) -> bool:
    return bool(np.allclose((*size_of(a.box), a.count), (*size_of(b.box), b.count), rtol=0.2))


def _footedness(cel: Cel) -> float:
    widths = spine_of(cel).widths
    return float(widths[-max(len(widths) // 6, 1) :].mean() / widths[: max(len(widths) // 3, 1)].mean())
