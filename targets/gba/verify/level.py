"""Prove a level's files: the console's answers against brute force, and its movement against the desktop's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Ints
from halfword.compiler.diagnostics import error
from halfword.compiler.lines.grid import boxes_near_lines
from halfword.compiler.lines.model import Bank
from halfword.compiler.maps.objects import PlacedObject
from halfword.formats.lnd import MAX_LINES
from halfword.formats.objects import TYPES, field_words
from halfword.targets.gba.verify import probe
from halfword.targets.gba.verify.rom import Payload

ACTOR_BOX = (25, 41)  # pixels; the size at which queries are timed
_WALK_WORDS = (
    "cycles",
    "start",
    "x",
    "y",
    "touched",
    "ray's hit",
    "ray's line",
    "floor's hit",
    "floor's line",
)
_START = _WALK_WORDS.index("start")
_CYCLES = _WALK_WORDS.index("cycles")
_WILD_EVERY = 4  # walks; a wild one is unlike a game's, so it is not timed
_CRAMPED_EVERY = 7  # queries; a cramped one has room for 0 to 3 lines
_ANSWER_HEADER = 3  # words: the cycles, the count of lines, and whether it wrote past its room
_FAR = 2**31 - 1
_EXTREME_BOXES = (
    (-_FAR - 1, -_FAR - 1, _FAR, _FAR),
    (-9, -9, -1, -1),
    (65536, 0, _FAR, _FAR),
    (0, 65536, _FAR, _FAR),
    (0, 0, 0, _FAR),
    (0, 0, _FAR, 0),
    (_FAR, _FAR, -_FAR, -_FAR),  # these three are inside out
    (99, 0, 98, _FAR),
    (0, 99, _FAR, 98),
)


class Cycles(NamedTuple):
    """How many calls were checked, and what they cost."""

    checked: int  # calls whose results were compared
    timed: Ints  # the cycles of those that are typical of a game


def check_queries(
    job: probe.ProbeJob,
    bank_data: bytes,
    index_data: bytes,
    bank: Bank,
    world: int,
    timed: Ints,
    flags: tuple[str, ...] = (),
) -> Cycles:
    """Run the `timed` boxes and thousands more through a tree or grid. Raise at the first wrong answer."""
    boxes = np.concatenate([timed, _hard_boxes(bank, world)])
    room = np.full(len(boxes), MAX_LINES)
    cramped = np.arange(len(timed), len(boxes), _CRAMPED_EVERY)
    room[cramped] = np.arange(len(cramped)) % 4
    payload = Payload()
    offsets = (
        payload.add(bank_data),
        payload.add(index_data),
        payload.add_words(np.column_stack([boxes, room])),
    )
    payload.add_words([job, *offsets, len(boxes)])
    words = probe.on_console(payload, flags)

    cycles = []
    position = 0
    for box, max_count, found in zip(boxes.tolist(), room.tolist(), bank.search(world, boxes.tolist()), strict=True):
        spent, count, overran = words[position : position + _ANSWER_HEADER].tolist()
        position += _ANSWER_HEADER
        written = sorted(words[position : position + min(count, max_count)].tolist())
        position += len(written)
        expected = found.tolist()
        if overran:
            raise error(f"for box {tuple(box)} the console wrote more than the {max_count} indices allowed")
        filled_its_room = len(set(written) & set(expected)) == max_count
        if count != len(expected) or not (written == expected or filled_its_room):
            raise error(
                f"for box {tuple(box)} the console finds {count} lines, {written[:12]}, "
                f"but the bank has {len(expected)} there, {expected[:12]}",
                "the file does not belong with this bank: compile the level again",
            )
        cycles.append(spent)
    return Cycles(len(boxes), np.array(cycles[: len(timed)]))


def check_walks(bank_data: bytes, grid_data: bytes, starts: Ints, frames: int, compiler: str) -> Cycles:
    """Walk an actor from each start, on the console and on this machine. Raise if they ever differ."""
    wild = np.arange(len(starts)) % _WILD_EVERY == _WILD_EVERY - 1
    payload = Payload()
    offsets = (
        payload.add(bank_data),
        payload.add(grid_data),
        payload.add_words(np.column_stack([starts, wild])),
    )
    payload.add_words([probe.ProbeJob.WALKS, *offsets, len(starts), frames])
    console = probe.on_console(payload).reshape(-1, len(_WALK_WORDS))
    desktop = probe.on_desktop(payload, compiler).reshape(-1, len(_WALK_WORDS))
    shared_steps = min(len(console), len(desktop))
    differs = console[:shared_steps] != desktop[:shared_steps]
    differs[:, _CYCLES] = False  # only the console counts them
    if differs.any():
        step, word = np.argwhere(differs)[0]
        raise error(
            f"walking from {tuple(starts[console[step, _START]].tolist())}, the console's {_WALK_WORDS[word]} "
            f"is {console[step, word]} where this machine's is {desktop[step, word]}"
        )
    if len(console) != len(desktop):
        raise error(f"the console walked {len(console):,} steps, and this machine {len(desktop):,}")
    return Cycles(len(console), console[~wild[console[:, _START]], _CYCLES])


def check_objects(data: bytes, table: Sequence[PlacedObject]) -> int:
    """Have the runtime look up every object and field by name. Return how many objects there are."""
    first: dict[str, int] = {}
    expected = []
    for number, placed in enumerate(table):
        first.setdefault(placed.name, number)
        expected += [*placed.box, *placed.pivot, first.setdefault(placed.class_name, number)]
        by_name = {field.name: field for field in reversed(placed.fields)}
        for _, kind, value, *_ in (by_name[field.name] for field in placed.fields):
            if kind == "text":
                first_byte = (str(value).encode() + b"\0")[0]
                expected += [TYPES.index(kind), first_byte]
            else:
                expected += [TYPES.index(kind), field_words(kind, value)[0]]
    payload = Payload()
    payload.add_words([probe.ProbeJob.OBJECTS, payload.add(data)])
    if probe.on_console(payload).tolist() != expected:
        raise error("the console reads other objects from it than it holds")
    return len(table)


def _hard_boxes(bank: Bank, world: int) -> Ints:
    """Make boxes of each line's ends and their neighbours, then boxes of every size, inside the level and out."""
    ends = bank.lines[bank.indices(world) - 1, :4].reshape(-1, 1, 2)
    neighbours = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    points = np.unique((ends + neighbours).reshape(-1, 2), axis=0)
    random = np.random.default_rng(0)
    near = boxes_near_lines(bank, world, (1, 1), 1000)[:, :2]
    anywhere = random.integers(-64, bank.lines[:, :4].max(initial=0) + 64, (500, 2))
    centres = np.concatenate([near, anywhere])
    reach = (2 ** random.uniform(0, 8, (len(centres), 4))).astype(int) - 1
    return np.concatenate([np.tile(points, 2), np.tile(centres, 2) + reach * [-1, -1, 1, 1], _EXTREME_BOXES])
