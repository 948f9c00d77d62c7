"""The words of a recipe, in any letter case and with or without spaces."""

import re
from collections.abc import Mapping
from typing import TypeVar

from halfword.compiler.diagnostics import error

T = TypeVar("T")


def plain(word: str) -> str:
    return re.sub(r"[\s_]|(?<=.)-", "", word).lower()


def choose(table: Mapping[str, T], word: str, key: str, aliases: Mapping[str, str] | None = None) -> T:
    names = {plain(name): name for name in table} | dict(aliases or {})
    if plain(word) not in names:
        raise error(f"{key}: there is no {word!r}".removeprefix(": "), f"use one of {', '.join(table)}")
    return table[names[plain(word)]]
