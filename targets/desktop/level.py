"""A level as JSON. Indices are those of the bank, so the console and the desktop name a line alike."""

from typing import Literal

from msgspec import Struct

from halfword.compiler.lines.model import WORLDS, Bank, Flag, flag_names
from halfword.compiler.lines.tree import Tree

_FLAG_NAMES = [flag_names(flags) for flags in range(max(Flag) * 2)]


class Line(Struct):
    index: int  # from 1
    x1: int
    y1: int
    x2: int
    y2: int
    flags: list[str]
    friction: int
    worlds: list[str]


class Node(Struct):
    """A node of a segment tree over x. It lists the lines that cover its span but not its parent's."""

    first: int
    last: int
    left: int | None  # a position in the tree's list of nodes
    right: int | None
    lines: list[int]


class World(Struct):
    lines: list[int]
    tree: list[Node]  # in pre-order, so the root is first


class Level(Struct, kw_only=True):
    """A level's collision lines, and each world's tree over them."""

    version: Literal[1] = 1
    name: str
    width: int
    height: int
    lines: list[Line]
    worlds: dict[str, World]


def level(name: str, size: tuple[int, int], bank: Bank, trees: list[Tree]) -> Level:
    worlds = {WORLDS[w]: World(bank.indices(w).tolist(), nodes(tree)) for w, tree in enumerate(trees)}
    return Level(name=name, width=size[0], height=size[1], lines=lines(bank), worlds=worlds)


def lines(bank: Bank) -> list[Line]:
    rows = enumerate(zip(bank.lines.tolist(), bank.worlds.tolist(), strict=True), 1)
    return [
        Line(
            index,
            x1,
            y1,
            x2,
            y2,
            _FLAG_NAMES[flags],
            friction,
            [w for n, w in enumerate(WORLDS) if bits >> n & 1],
        )
        for index, ((x1, y1, x2, y2, flags, friction), bits) in rows
    ]


def nodes(tree: Tree) -> list[Node]:
    rows = enumerate(zip(tree.spans.tolist(), tree.right.tolist(), tree.lists(), strict=True))
    return [
        Node(first, last, row + 1 if right else None, right or None, listed)
        for row, ((first, last), right, listed) in rows
    ]
