"""Characters: layered art as parts on bones."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from halfword.compiler.options import CharacterFile, HexColour, Settings
from halfword.tools.kinds.contract import Kind, Request, SourceAsset
from halfword.tools.project.reader import Reader


class CharacterSettings(Settings, frozen=True, kw_only=True):
    """A character's keys in the manifest. The rest is in its own file."""

    emit: Annotated[tuple[CharacterFile, ...], Meta(min_length=1)] = ("parts", "views", "gif", "rig", "spine", "gltf")
    strict: bool = False  # warnings stop the build
    height: Annotated[int, Meta(ge=4, le=256)] | None = None  # these three overrule the file's [gba]
    form: Literal["cutout", "baked"] | None = None
    outline_colour: HexColour | None = None


class CharacterKind(Kind, frozen=True):
    """The one source is a character file."""

    TABLE: ClassVar[str] = "characters"
    IS_SLOW: ClassVar[bool] = True

    settings: CharacterSettings

    def read(self, request: Request, read: Reader) -> Iterator[SourceAsset]:
        from halfword.tools.kinds.character.front_end import read_character

        yield read_character(self.settings, request, read)
