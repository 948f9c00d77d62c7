"""Seeded damage to files: to their bytes, or to one value while their syntax stays sound."""

import json
import re

_VALUES = [
    None,
    True,
    0,
    -1,
    1,
    2,
    0.5,
    1e-9,
    255,
    5000,
    16384,
    -16384,
    2**31,
    1e30,
    "",
    "x",
    "../x",
    "\0",
    [],
    {},
    [0, 0],
]
_WORDS = [b"", b"0", b"-1", b"1", b"0.5", b"65536", b"4294967295", b"1e30", b"nan", b"9" * 40, b"x", b"\xff"]


def damaged(data, random):
    kind = random.randrange(4)
    if kind and data[:1] in b"{[":
        return json.dumps(_changed(json.loads(data), random)).encode()
    if kind and data.isascii() and (found := list(re.finditer(rb'-?[0-9.]+|(?<==")[^"]*', data))):
        old = random.choice(
            [random.choice(found), random.choice([one for one in found if data[one.start() - 1] == 34] or found)]
        )
        return data[: old.start()] + random.choice(_WORDS) + data[old.end() :]
    at = random.randrange(min(len(data), random.choice([64, 512, 1 << 30])))
    if not random.randrange(6):
        return data[:at]
    new = random.choice([random.randbytes(1), random.randbytes(4), b"\xff\xff", b"\0\0", b"\xff\x7f", b"\x01"])
    return (data[:at] + new + data[at + len(new) :])[: len(data)]


def _changed(document, random):
    places = []

    def visit(holder):
        for key in list(holder) if isinstance(holder, dict) else range(min(len(holder), 5)):
            places.append((holder, key))
            if isinstance(holder[key], dict | list):
                visit(holder[key])

    visit(document)
    holder, key = random.choice(places)
    if not random.randrange(6):
        del holder[key]
    elif isinstance(holder[key], int | float) and random.randrange(2):
        holder[key] = holder[key] * random.choice([-1, 0, 2, 10, 100]) + random.choice([0, 1, -1])
    else:
        other, its = random.choice(places)
        holder[key] = json.loads(json.dumps(random.choice([random.choice(_VALUES), other[its]])))
    return document
