"""Compare the console's answers to queries of boxes with those of brute force."""

from collections.abc import Iterable

import numpy as np

from halfword.compiler.arrays import Ints
from halfword.compiler.diagnostics import error

_CRAMPED_EVERY = 7  # queries; a cramped one has room for 0 to 3 indices
_ANSWER_HEADER = 3  # words: the cycles, the count found, and whether it wrote past its room
_FAR = 2**31 - 1
EXTREME_BOXES = (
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


def room_for(boxes: Ints, timed_count: int, ample: int) -> Ints:
    """Return how many indices each query may write. Some of those that are not timed have too little room."""
    room = np.full(len(boxes), ample)
    cramped = np.arange(timed_count, len(boxes), _CRAMPED_EVERY)
    room[cramped] = np.arange(len(cramped)) % 4
    return room


def compare_answers(
    words: Ints, boxes: Ints, room: Ints, right_answers: Iterable[Ints], things: str, advice: str
) -> list[int]:
    """Raise at the first wrong answer, and return the cycles that each took."""
    cycles = []
    position = 0
    for box, max_count, found in zip(boxes.tolist(), room.tolist(), right_answers, strict=True):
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
                f"for box {tuple(box)} the console finds {count} {things}, {written[:12]}, "
                f"but there are {len(expected)} there, {expected[:12]}",
                advice,
            )
        cycles.append(spent)
    return cycles
