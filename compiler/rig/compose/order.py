"""The order in which a composition's parts are drawn."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from halfword.compiler.diagnostics import Faults, abridged, error
from halfword.compiler.rig.motion import DrawOrder


def order_at_rest(entries: Sequence[str] | None, slots: Mapping[str, list[str]], faults: Faults) -> DrawOrder:
    """Check `order`, and list every part from the back. An id stands for its `slots` that are not listed by name."""
    if entries is None:
        entries = list(slots)
    every_slot = [slot for own in slots.values() for slot in own]
    groups = {slot: [slot] for slot in every_slot}
    groups |= {id: [slot for slot in own if slot not in entries] for id, own in slots.items()}
    order: list[str] = []
    for number, entry in enumerate(entries):
        with faults.at(f"order[{number}]"):
            group = faults.pick(groups, entry, "part" if ":" in entry else "character")
            if entry in entries[:number]:
                raise error(f"{entry!r} is listed twice", "list each once")
            order += group
    missing = [slot for slot in every_slot if slot not in order]
    if missing:
        help = "list each part, or its character's id, which stands for the parts that are not listed"
        faults.add("order", f"it leaves out {abridged(map(repr, missing))}", help)
    return (*order, *missing)


def rearranged(order: DrawOrder, before: Sequence[str], after: Sequence[str]) -> DrawOrder:
    """Make one member's change of order, from `before` to `after`, among everyone's parts.

    Only the parts that it moves are moved, each to just in front of the member's part that is now behind it. So a
    rider's far leg stays behind the mount, whatever the arms do.
    """
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    staying = [slot for start, _, size in blocks for slot in before[start : start + size]]
    moved = set(before) - set(staying)
    result = [slot for slot in order if slot not in moved]
    for number, slot in enumerate(after):
        if slot in moved:
            position = result.index(after[number - 1]) + 1 if number else min(map(result.index, staying))
            result.insert(position, slot)
    return tuple(result)
