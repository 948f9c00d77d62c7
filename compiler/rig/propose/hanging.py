"""Guess chains and meshes for what hangs and sways: skirts, coats, sleeves, hair, tails and pendants."""

import numpy as np

from halfword.compiler.geometry.boxes import size_of, union
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.model import Part
from halfword.compiler.parts.roles import role_of, words_of
from halfword.compiler.rig.propose.draft import Draft
from halfword.compiler.rig.propose.measure import blobs, centre, clipped, pixels_of, spine_of, strand

_HAIR, _SLEEVE, _SKIRT = [0.6, 1.4, 2.4], [0.25, 0.9, 1.8], [0.15, 0.35, 0.7]  # degrees, link by link
_FLESH = {"body", "torso", "chest", "trunk"}  # topwear that is no cloth


def draft_hanging(draft: Draft) -> None:
    hip, chest, neck, head = (draft.at[name] for name in ("hip", "chest", "neck", "head"))
    face = union(part.cel.box for part in draft.assembly.parts if role_of(part.tag).kind in ("face", "head"))
    tall = size_of(face)[1] or draft.height / 7

    for part in draft.parts("bottomwear"):
        chains = _across(draft, "skirt", "hip", clipped(part.cel, top=hip[1]), 3, _SKIRT)
        _hang(draft, part, "hip", hip[1], chains, [["chest", neck, chest]] * (part.cel.y < chest[1]))
    for part in draft.parts("topwear"):
        if part.cel.box[3] > hip[1] + 0.25 * (hip[1] - neck[1]) and not _FLESH.intersection(words_of(part.tag)):
            chains = _across(draft, "coat", "hip", clipped(part.cel, top=hip[1]), 2, _SKIRT)
            _hang(
                draft,
                part,
                "chest",
                neck[1],
                chains,
                [["chest", neck, chest], ["hip", draft.point(np.add(chest, hip) / 2), hip]],
            )
    for part in draft.parts("handwear"):
        _sleeves(draft, part)
    for part in draft.parts("front hair"):
        lowest, start = head[1] + 0.4 * tall, part.cel.y + 0.35 * min(size_of(part.cel.box)[1], 1.2 * tall)
        chains = _across(draft, "fringe", "head", clipped(part.cel, top=start, bottom=lowest), 3, _HAIR)
        for lock in blobs(clipped(part.cel, top=lowest)):
            chains += _chain(draft, "lock", "head", lock, _HAIR)
        _hang(draft, part, "head", (part.cel.y + start) / 2, chains)
    for part in draft.parts("back hair"):
        if part.cel.box[3] <= neck[1] + 0.1 * tall:
            bone = draft.bone(
                "bun", "head", pixels_of(part.cel).mean(axis=0), f"{part.name!r} ends above the shoulders."
            )
            draft.rigid(part, bone)
            draft.sway({"bone": bone, "prop": "rotate", "amp": _HAIR[0]}, 0.47)
        else:
            start = max(head[1] - 0.4 * tall, part.cel.y)
            chains = _across(draft, "hair", "head", clipped(part.cel, top=start), 2, _HAIR)
            _hang(draft, part, "head", (part.cel.y + start) / 2, chains)
    for part in draft.parts("headwear", "earwear"):
        _ornament(draft, part, centre(face)[1] if size_of(face)[1] else head[1])
    for part in draft.parts("cape"):
        _hang(
            draft,
            part,
            "chest",
            part.cel.y,
            _across(draft, "cape", "chest", clipped(part.cel, top=chest[1]), 2, _SLEEVE),
        )
    for part in draft.parts("tail"):
        if len(points := spine_of(part.cel, hip).points) >= 8:
            line = points[np.linspace(0, len(points) - 1, 4).astype(int)]
            draft.mesh(part, [_swaying(draft, "tail", "hip", list(line), _HAIR)], "It bends along its chain.")


def _sleeves(draft: Draft, part: Part) -> None:
    found, (x, _) = blobs(part.cel), draft.at["chest"]
    if (
        len(found) == 1
        and min(x - part.cel.x, part.cel.box[2] - x) > 0.3 * size_of(part.cel.box)[0]
        and not role_of(part.tag).side
    ):
        draft.rigid(part, "hip", "One piece across the body: the hands are taken to be clasped.")
    elif chains := [
        name
        for blob in found
        for name in _chain(draft, "sleeve_r" if centre(blob.box)[0] < x else "sleeve_l", "chest", blob, _SLEEVE)
    ]:
        draft.mesh(part, chains, "Each sleeve follows only its chain.")
    else:
        draft.rigid(part, "chest")


def _ornament(draft: Draft, part: Part, eye_level: float) -> None:
    """A pendant is a tall, narrow piece: all of an earring, or what hangs from headwear past the eyes."""
    worn = role_of(part.tag).kind
    hanging = blobs(part.cel if worn == "earwear" else clipped(part.cel, top=eye_level))
    pendants = [blob for blob in hanging if size_of(blob.box)[1] > 1.5 * size_of(blob.box)[0]]
    at = (centre(part.cel.box)[0], (part.cel.y + min([part.cel.box[3], *(blob.y for blob in pendants)])) / 2)
    bone = draft.bone(worn, "head", at, f"It carries {part.name!r}.")
    _hang(draft, part, bone, at[1], [name for blob in pendants for name in _chain(draft, "pendant", bone, blob, _HAIR)])


def _hang(
    draft: Draft, part: Part, bone: str, y: float, chains: list[str], more: list[list[object]] | None = None
) -> None:
    """Held by a bone along the row `y`."""
    if not chains:
        draft.rigid(part, bone)
        return
    row = clipped(part.cel, top=y, bottom=y + 1)
    left, _, right, _ = row.box if row.count else part.cel.box
    held = [bone, draft.point((left, y)), draft.point((right, y))]
    draft.mesh(part, [held, *(more or []), *chains], f"Held by {bone}, and swayed by its chains.")


def _across(draft: Draft, name: str, parent: str, cel: Cel, count: int, amps: list[float]) -> list[str]:
    """A chain down each of several strips."""
    edges = np.linspace(cel.box[0], cel.box[2], count + 1)
    strips = zip(("_r", "_c", "_l") if count == 3 else ("_r", "_l"), edges, edges[1:], strict=False)
    return [
        one
        for side, left, right in strips
        for one in _chain(draft, name + side, parent, clipped(cel, left, right=right), amps)
    ]


def _chain(draft: Draft, name: str, parent: str, cel: Cel, amps: list[float]) -> list[str]:
    return [_swaying(draft, name, parent, line, amps)] if cel.count and (line := strand(cel)) else []


def _swaying(draft: Draft, name: str, parent: str, line: list[np.ndarray], amps: list[float]) -> str:
    name = draft.chain(name, parent, line, "Three links, down the middle of the art.")
    draft.sway(
        {"chain": name, "amps": amps, "lag": 0.07 if amps is _SKIRT else 0.1}, 0.45 + len(draft.tracks) % 3 * 0.02
    )
    return name
