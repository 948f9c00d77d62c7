"""`NAME.asset.json`, which says what an asset's raw files are."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from halfword.formats import json_text

SUFFIX = ".asset.json"

Fact = int | float | str | list[int | str]
# No separators, so that a record can only ever speak of files beside it.
FileName = Annotated[str, Meta(pattern=r"^[^/\\:.\x00][^/\\:\x00]*$")]
PathName = Annotated[str, Meta(pattern=r"^([a-z]+/)?[^/\\:.\x00][^/\\:\x00]*$")]  # or in a folder beside it


class File(Struct, frozen=True, omit_defaults=True):
    name: PathName
    role: str  # such as "bank" or "alpha tree". The desktop's start with "desktop"; a "report" is for every target
    size: int
    facts: dict[str, Fact] = field(default_factory=dict)

    @property
    def for_console(self) -> bool:
        return not self.role.startswith(("desktop", "report"))


class Record(Struct, frozen=True, kw_only=True):
    """What one compiled asset consists of."""

    version: Literal[1] = 1
    kind: str
    name: FileName
    files: list[File]
    facts: dict[str, Fact]  # sizes, counts, depth, compression: each kind documents its own


def write(record: Record) -> bytes:
    return json_text.write(record, indent=2)


def parse(data: bytes) -> Record:
    return json_text.parse(data, Record, "an asset record that this Halfword reads")
