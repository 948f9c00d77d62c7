"""Guess how loose parts fit together: where each goes, in what order, and which are alternates."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Floats
from halfword.compiler.geometry.boxes import size_of, union
from halfword.compiler.parts.cel import Cel
from halfword.compiler.parts.roles import LIMBS, ON_HEAD, role_of, words_of
from halfword.compiler.rig.propose.measure import centre, spine_of

# Back to front. What has no role goes last.
_ORDER = (
    *(
        "cape",
        "wings",
        "back hair",
        "tail",
        "arm l",
        "handwear l",
        "forearm l",
        "hand l",
        "leg l",
        "shin l",
        "footwear l",
    ),
    *(
        "leg r",
        "shin r",
        "footwear r",
        "neck",
        "hips",
        "topwear",
        "bottomwear",
        "neckwear",
        "ears",
        "head",
        "face",
        "jaw",
    ),
    *("nose", "mouth", "eyewhite", "irides", "eyelash", "eyebrow", "eyewear", "front hair", "headwear", "earwear"),
    *("arm r", "handwear r", "forearm r", "held", "hand r", ""),
)
# How far down the head each thing's centre goes.
_DOWN = {"headwear": 0, "front hair": 0.2, "back hair": 0.45, "eyebrow": 0.38, "nose": 0.65, "mouth": 0.8, "jaw": 0.92}
_REFERENCES = {"assembled", "preview", "reference", "sample", "sheet", "spritesheet", "full", "complete", "overlay"}


class Placing(NamedTuple):
    name: str
    source: str  # the name that it was given under
    at: tuple[int, int]
    mirror: bool
    note: str
    alternate_of: str | None = None


def place_parts(cels: Mapping[str, Cel]) -> tuple[list[Placing], list[str]]:
    """Back to front, and a note on each picture that is left out. Every cel is at (0, 0) and has art."""
    notes = [f"{name!r} looks like a picture of the whole figure." for name in cels if _is_reference(name)]
    cels = {name: cel for name, cel in cels.items() if not _is_reference(name)} or cels
    bases = {name: base for name in cels if (base := _base_of(name, cels))}
    notes += [
        f"{name!r} is another pose of a limb, and limbs are bent instead."
        for name in bases
        if role_of(name).kind in LIMBS
    ]
    main = {name: cel for name, cel in cels.items() if name not in bases}
    placed = _as_drawn(main) or _Figure(main).placings()
    for name, base in bases.items():
        for one in [one for one in placed if one.source == base and role_of(name).kind not in LIMBS][:1]:
            (width, height), (ours, tall) = size_of(cels[base].box), size_of(cels[name].box)
            at = one.at[0] + (width - ours) // 2, one.at[1] + height - tall
            placed.append(
                Placing(name, name, at, False, f"An alternate, by its name. A clip can show it for {base!r}.", one.name)
            )
    return placed, notes


def _is_reference(name: str) -> bool:
    return not role_of(name).kind and bool(_REFERENCES.intersection(words_of(name)))


def bases_of(name: str, names: Iterable[str]) -> list[str]:
    """Those that it could be an alternate of. `headShock` is one of `head`, but `arm back` is the other arm."""
    role, words = role_of(name), words_of(name)
    shorter = (other for other in names if len(start := words_of(other)) < len(words) and words[: len(start)] == start)
    return [other for other in shorter if role.kind and role_of(other) == role]


def _base_of(name: str, cels: Mapping[str, Cel]) -> str | None:
    """One of about its size, unlike `head shadow`."""
    return next((other for other in bases_of(name, cels) if 0.7 < cels[name].count / cels[other].count < 1.4), None)


def _depth(name: str) -> int:
    kind, side = role_of(name)
    return _ORDER.index(f"{kind} {side or 'r'}" if kind in LIMBS else kind)


def _as_drawn(cels: Mapping[str, Cel]) -> list[Placing]:
    """Layers that an editor exported at the size of its canvas are in place already."""
    sizes, centres = {size_of(cel.box) for cel in cels.values()}, [centre(cel.trimmed().box) for cel in cels.values()]
    named = any(role_of(name).kind for name in cels)
    if len(sizes) > 1 or (named and len(cels) > 1 and np.ptp(centres, axis=0).max() < 0.1 * max(sizes.pop())):
        return []
    numbers = {name: int(found[0]) for name in cels if (found := re.search(r"[0-9]{1,9}", name))}
    numbered = len(set(numbers.values())) == len(cels)
    order = sorted(cels, key=numbers.__getitem__ if numbered else _depth)
    note = (
        f"The pictures are one size, so they stay as drawn, in the order of their {'numbers' if numbered else 'roles'}."
    )
    return [Placing(name, name, (0, 0), False, "" if number else note) for number, name in enumerate(order)]


class _Figure:
    """Parts set around a body."""

    def __init__(self, cels: Mapping[str, Cel]) -> None:
        self.left, self.placed = dict(cels), dict[str, tuple[Placing, Cel]]()
        name = self._take("topwear") or max(cels, key=lambda one: (not role_of(one).kind, cels[one].count))
        self.left.pop(name, None)
        self.cels = cels
        self.body = self._put(name, name, np.zeros(2), np.zeros(2), "The others are set around it.").trimmed()
        self.spine = spine_of(self.body)
        self.shoulders = int(np.argmax(self.spine.widths >= 0.8 * self.spine.widths.max()))
        self.paired = False

    def placings(self) -> list[Placing]:
        tall, (x, _) = len(self.spine.points), centre(self.body.box)
        below = self.body
        while name := self._take("hips") or self._take("bottomwear"):
            below = self._put(
                name, name, self._end(name, 0), np.array([x, self.body.box[3] - 0.2 * tall]), "At the waist."
            )
        head = self.body
        if name := self._take("head") or self._take("face"):
            jaw = sum(size_of(self.cels[one].box)[1] / 2 for one in self.left if role_of(one).kind == "jaw")
            neck = np.array(
                [self.spine.points[min(tall // 10, tall - 1), 0], self.body.y + self.shoulders + 0.1 * tall - jaw]
            )
            head = self._put(name, name, self._end(name, 1), neck, "On the shoulders, over the neck.").trimmed()
        hands = self._limbs(("arm", "handwear"), "forearm", "hand", self.body)
        self._limbs(("leg",), "shin", "footwear", below.trimmed())
        for name in list(self.left):
            kind, side = role_of(name)
            where, note = centre(self.body.box), "In the middle of the body: its name does not say where it goes."
            if kind in ON_HEAD:
                across = {"r": -0.2, "l": 0.2, "": 0}[side] * (2.5 if kind.startswith("ear") else 1)
                where = centre(head.box) + np.multiply((across, _DOWN.get(kind, 0.5) - 0.5), size_of(head.box))
                note = "On the head, by its name."
            elif kind in ("neck", "neckwear"):
                where, note = np.array([x, head.box[3]]), "Under the head."
            elif kind == "held" and hands:
                where, note = hands[0], "In the hand."
            self._put(name, name, centre(self.cels[name].trimmed().box), where, note)

        left, top, _, _ = union(cel.box for _, cel in self.placed.values())
        # Seen from the front, with one arm for both, neither is before the body.
        behind = {
            name for name in self.placed if self.paired and role_of(name).kind in ("arm", "handwear", "forearm", "hand")
        }
        order = sorted(self.placed, key=lambda name: _depth(f"{role_of(name).kind} l" if name in behind else name))
        return [one._replace(at=(one.at[0] - left, one.at[1] - top)) for one, _ in map(self.placed.__getitem__, order)]

    def _limbs(self, uppers: tuple[str, ...], lower: str, end: str, trunk: Cel) -> list[Floats]:
        """Returns where they end."""
        is_arm, tips = "arm" in uppers, []
        rows = [self._pair(*uppers), self._pair(lower), self._pair(end)]
        for side, sign in (("r", -1), ("l", 1)):
            tip = None
            for level, row in enumerate(row for row in rows if side in row):
                source, twice = row[side], len(set(row.values())) < len(row)
                # The picture is for the side that it leans or points to.
                points = spine_of(self.cels[source]).points
                mirror = twice and sign * (points[-1 - len(points) // 10, 0] - points[len(points) // 6, 0] + 1e-3) < 0
                spine = spine_of(_mirrored(self.cels[source], mirror))
                width, pivot = 2 * spine.pivot, spine.points[spine.pivot]
                if tip is None:
                    tip = self._shoulder(sign, width) if is_arm else self._hip(sign, width, trunk)
                name = (
                    f"{source}_{side}"
                    if twice and f"{source}_{side}" not in self.cels
                    else source + "_" * twice * (2 + sign)
                )
                note = "At the end of the last." if level else "At the shoulder." if is_arm else "Under the hip."
                cel = self._put(name, source, pivot, tip, note + " One picture serves both sides." * twice, mirror)
                tip = spine.points[-1 - spine.pivot * 3 // 4] + cel.box[:2]
                self.paired |= twice and is_arm and not level
            tips += [] if tip is None else [tip]
        return tips

    def _shoulder(self, sign: int, width: float) -> Floats:
        row = min(self.shoulders + int(width / 2), len(self.spine.points) - 1)
        inset = min(0.6 * width, 0.12 * self.spine.widths[row])
        return np.asarray(self.spine.points[row] + (sign * max(self.spine.widths[row] / 2 - inset, 0), 0))

    def _hip(self, sign: int, width: float, trunk: Cel) -> Floats:
        spine = spine_of(trunk)
        row = max(len(spine.points) - 1 - int(0.3 * width), 0)
        return np.asarray(spine.points[row] + (sign * spine.widths[row] * 0.26, 0))

    def _pair(self, *kinds: str) -> dict[str, str]:
        """A picture for each side. One with no side and no partner serves both."""
        names = sorted(
            (name for name in self.left if role_of(name).kind in kinds),
            key=lambda n: "r l".find(role_of(n).side or " "),
        )[:2]
        for name in names:
            del self.left[name]
        if len(names) == 1 and (side := role_of(names[0]).side):
            return {side: names[0]}
        return {"r": names[0], "l": names[-1]} if names else {}

    def _take(self, kind: str) -> str | None:
        if name := max(
            (name for name in self.left if role_of(name).kind == kind), key=lambda n: self.left[n].count, default=None
        ):
            del self.left[name]
        return name

    def _end(self, name: str, bottom: int) -> Floats:
        box = self.cels[name].trimmed().box
        return np.array([centre(box)[0], box[1 + 2 * bottom]])

    def _put(self, name: str, source: str, own: Floats, where: Floats, note: str, mirror: bool = False) -> Cel:
        """Move a picture so that its point `own` is at `where`."""
        x, y = np.floor(where - own + 0.5).astype(int).tolist()
        cel = Cel(_mirrored(self.cels[source], mirror).rgba, x, y)
        self.placed[name] = Placing(name, source, (x, y), bool(mirror), note), cel
        return cel


def _mirrored(cel: Cel, mirror: bool) -> Cel:
    return Cel(np.ascontiguousarray(cel.rgba[:, ::-1])) if mirror else cel
