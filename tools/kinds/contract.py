"""What passes between an asset kind and the rest of the tools."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from halfword.compiler.diagnostics import Diagnostic
from halfword.formats.asset import Fact

Target = Literal["gba", "desktop", "both"]
Link = Literal["binary", "asm", "c", "butano"]


class AssetSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    sources: list[str]
    target: Target = "both"
    link: Link = "binary"


class Output(NamedTuple):
    name: str
    role: str
    data: bytes
    facts: Mapping[str, Fact] = MappingProxyType({})


class Built(NamedTuple):
    outputs: list[Output]
    facts: dict[str, Fact]
    warnings: Sequence[Diagnostic] = ()
    declarations: Sequence[str] = ()  # rows of C or C++ for the asset's header, when it is linked


def joined(*parts: Built) -> Built:
    return Built(
        [output for part in parts for output in part.outputs],
        {key: fact for part in parts for key, fact in part.facts.items()},
        [warning for part in parts for warning in part.warnings],
        [row for part in parts for row in part.declarations],
    )


class Options(NamedTuple):
    """For `inspect` and `preview`. A kind ignores those that mean nothing to it."""

    world: str | None = None
    art: Path | None = None
    scale: float | None = None
    near: Sequence[Path] = ()  # files that may be its sources


class Check(Struct, omit_defaults=True):
    """One thing that `verify` found to be right."""

    file: str
    what: str
    count: int  # cases run on the console; 0 when `what` says why there were none
    mean_cycles: float | None = None
    worst_cycles: int | None = None

    @classmethod
    def timed(cls, file: str, what: str, count: int, cycles: Collection[Any]) -> "Check":
        if not len(cycles):
            return cls(file, what if count else f"no {what}: there was nothing to try them on", count)
        return cls(file, what, count, round(float(sum(cycles)) / len(cycles), 1), int(max(cycles)))
