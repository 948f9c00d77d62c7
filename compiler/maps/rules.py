"""What each layer, tile and object of a map means for collision."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import error
from halfword.compiler.lines.model import WORLDS
from halfword.compiler.maps.model import Field, Figure, Layer, Map, Tile
from halfword.compiler.maps.objects import spawn_rank

# Each kind's friction; 0 makes no lines.
KINDS = {
    "solid": 64,
    "ice": 3,
    "one-way": 64,
    "ladder": 64,
    "fatal": 64,
    "painful": 10,
    "water": 0,
    "none": 0,
}
PROPERTIES = ("hw_kind", "hw_friction", "hw_world")

_SOLID_NAMES = ("collision", "solid", "platform", "ground", "wall", "terrain")
_OTHER_NAMES = {"ladder": "ladder", "hazard": "fatal", "oneway": "one-way", "fatal": "fatal", "painful": "painful"}
_PICKUPS = {"coin", "item", "pickup", "collectible", "collectable", "gem", "powerup"}
_SCENERY = {"background", "bg", "backdrop", "decor", "decoration", "deco"}
# For IntGrid values, the first that is a word of the name. Any other name has its layer's kind.
_VALUE_WORDS = {
    "none": "none empty air bg background decor decoration deco spawn start exit trigger door coin item",
    "water": "water liquid",
    "ladder": "ladder rope vine climb climbable",
    "one-way": "oneway platform semisolid jumpthrough passthrough cloud",
    "fatal": "fatal hazard spike lava death deadly kill acid trap",
    "painful": "painful hurt damage thorn",
    "ice": "ice icy slippery",
}
# An IntGrid value's shape, in a unit cell: the heights of its floor at the left and right.
SLOPES = {
    "full": (1, 1),
    "slope": (0, 1),  # mirrored where its neighbours say so
    "half": (0.5, 0.5),
    "up": (0, 1),
    "down": (1, 0),
    "up-low": (0, 0.5),
    "up-high": (0.5, 1),
    "down-high": (1, 0.5),
    "down-low": (0.5, 0),
}


class Surface(NamedTuple):
    kind: str
    friction: int
    worlds: int  # a bit for each


@dataclass(frozen=True)
class Rules:
    layers: Mapping[str, str]  # name to kind; when given, no other layer collides by its name
    select: Mapping[str, str]  # `class`, `name` or a property, to the value that makes an object or tile solid
    properties: Mapping[str, str]  # the map's own property names, to ours
    values: Mapping[str, str]  # an IntGrid value's name or number, to its kind and shape

    def layer_kinds(self, source: Map) -> list[tuple[str | None, str]]:
        """Each layer's default kind, and why. "shaped" is solid only where a tile has a shape."""
        for wanted in self.layers:
            if not any(_is_called(layer, wanted) for layer in source.layers):
                names = ", ".join(repr(layer.name) for layer in source.layers)
                raise error(f"layers: there is no layer {wanted!r}", f"the layers are {names}")
        decided = [self._layer_kind(layer) for layer in source.layers]
        if self.layers:
            return decided
        named, has_values = any(kind in ("solid", "ice") for kind, _ in decided), any(n.by_value for n in source.layers)
        for number, layer in enumerate(source.layers):
            if decided[number][0]:
                continue
            if layer.by_value:
                decided[number] = _guess(layer.name)[0] or ("none" if named else "solid"), ""
            elif not (named or has_values or self.select or _PICKUPS & set(_words(layer.name))):
                decided[number] = "shaped", "no layer is named for collision, so its tiles' own shapes count"
        return decided

    def check_values(self, source: Map) -> None:
        tiles = [item for layer in source.layers if layer.by_value and layer.grid for item in layer.grid.tiles.items()]
        known = dict.fromkeys(word for number, tile in tiles for word in (str(number), tile.class_name.lower()) if word)
        for wanted in self.values:
            if known and wanted.lower() not in known:
                raise error(f"values: there is no IntGrid value {wanted!r}", f"the values are {', '.join(known)}")

    def surface(self, kind: str | None, fields: Iterable[Field], where: str) -> Surface | None:
        """`fields` run from the layer's to the shape's own, and the last of a name counts."""
        given = {self.ours(name): value for name, _, value in fields}
        if "hw_kind" in given:
            kind = kind_named(str(given["hw_kind"]), f"{where}: hw_kind")
        if kind is None or not KINDS[kind]:
            return None
        friction, world = given.get("hw_friction", KINDS[kind]), str(given.get("hw_world", "both")).strip().lower()
        whole = re.fullmatch(r"([0-9]{1,3})(\.0*)?", str(friction).strip())
        if not whole or int(whole[1]) > 255:
            raise error(
                f"{where}: hw_friction is {friction!r}; it must be a whole number from 0 to 255",
                "64 is ground, 3 is ice",
            )
        if world not in (*WORLDS, "both"):
            raise error(f"{where}: hw_world is {world!r}; it must be alpha, beta or both")
        worlds = 1 << WORLDS.index(world) if world in WORLDS else 3
        return Surface("solid" if kind == "ice" else kind, int(whole[1]), worlds)

    def ours(self, name: str) -> str:
        return self.properties.get(name, name.lower())

    def selects(self, name: str, class_name: str, fields: Sequence[Field]) -> bool:
        has = {"name": name, "class": class_name, "type": class_name} | {key: value for key, _, value in fields}
        return any(key in has and str(has[key]).lower() == value.lower() for key, value in self.select.items())

    def value(self, number: int, tile: Tile, default: str) -> tuple[str, Figure, str]:
        """An IntGrid value's kind and shape, and those in the words that the settings use."""
        given = next((v for k, v in self.values.items() if k.lower() in (str(number), tile.class_name.lower())), None)
        words = given.lower().split() if given else [word or default for word in _guess(tile.class_name)]
        shape = next((word for word in words if word in SLOPES), "full")
        others = [word for word in words if word not in SLOPES and word != "ceiling"] or ["solid"]
        kind = kind_named(
            " ".join(others), f"values: {tile.class_name or number}", f"; and a shape from {', '.join(SLOPES)}"
        )
        left, right = SLOPES[shape]
        points = np.array([(0, 1 - left), (1, 1 - right), (1, 1), (0, 1)], float)
        if "ceiling" in words:
            points[:, 1] = 1 - points[:, 1]
        said = " ".join([kind, *[shape] * (shape != "full"), *["ceiling"] * ("ceiling" in words)])
        return kind, Figure(points * tile.size, True), said

    def _layer_kind(self, layer: Layer) -> tuple[str | None, str]:
        for wanted, kind in self.layers.items():
            if _is_called(layer, wanted):
                return kind_named(kind, f"layers: {wanted}"), "as the settings say"
        for name, _, value in reversed(layer.fields):
            if self.ours(name) == "hw_kind" and not self.layers:
                return kind_named(str(value), f"layer {layer.name!r}: {name}"), f"by its {name}"
        if self.layers:
            return None, "not among the layers in the settings"
        if not self.select:
            if layer.parallax != (1, 1):
                return "none", "it has parallax"
            for name in layer.path:
                if _plain(name) in _SCENERY | _PICKUPS:
                    return None, f"by the name {name!r}"
        for name, class_name in zip(reversed(layer.path), reversed(layer.classes), strict=False):
            for word, what in ((class_name, "class"), (name, "name")):
                plain = _plain("".join(part for part in _words(word) if part not in ("layer", "tile", "object")))
                if plain in _OTHER_NAMES:
                    return _OTHER_NAMES[plain], f"by the {what} {word!r}"
                if plain in _SOLID_NAMES and not self.select:
                    return "solid", f"by the {what} {word!r}"
        return None, "not named for collision"


def kind_named(word: str, where: str, more: str = "") -> str:
    known = {_plain(kind): kind for kind in KINDS} | _OTHER_NAMES
    if _plain(word) not in known:
        raise error(f"{where}: {word!r} is not a kind", f"use one of {', '.join(KINDS)}{more}")
    return known[_plain(word)]


def kind_by_class(kind: str | None, name: str, class_name: str) -> str | None:
    """In a layer that collides, a ladder is still a ladder, and a coin or the player is nothing."""
    if kind is None or _plain(class_name) in _PICKUPS or _plain(name) in _PICKUPS or spawn_rank(name, class_name):
        return None
    return _OTHER_NAMES.get(_plain(class_name), kind)


def _is_called(layer: Layer, wanted: str) -> bool:
    return wanted.lower() in (name.lower() for name in (layer.name, *layer.path))


def _plain(name: str) -> str:
    """Without case, punctuation, digits or a plural."""
    return re.sub(r"(?<!s)s$", "", re.sub(r"[\W\d_]", "", name.lower()))


def _words(name: str) -> list[str]:
    return [_plain(word) for word in re.findall(r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\d_A-Z]+", name)]


def _guess(name: str) -> list[str]:
    """The kind, which is empty if the name says none, and then the shape."""
    words = _words(name)
    found = {*words, *map("".join, pairwise(words))}
    kind = next((kind for kind, names in _VALUE_WORDS.items() if found & set(names.split())), "")
    shape = "half" if "half" in found else "full"
    if found & {"slope", "ramp", "hill", "stair"}:
        # A slope named for a side is high on that side.
        shape = "down" if "down" in found or "falling" in found or ("left" in found and "up" not in found) else "up"
        shape = "up" if {"down", "left"} <= found else "down" if {"up", "left"} <= found else shape
        shape += "-low" if "low" in found else "-high" if "high" in found else ""
        shape = "slope" if shape == "up" and not found & {"up", "down", "left", "right", "rising"} else shape
    return [kind, shape, *["ceiling"] * bool(found & {"ceiling", "roof"})]
