from typing import Annotated, Literal

from msgspec import Meta

from halfword.tools.kinds.contract import AssetSettings

Product = Literal["parts", "views", "gif", "apng", "rig", "spine", "gltf"]
ASSEMBLED: tuple[Product, ...] = ("parts", "views")  # these need no checks


class Settings(AssetSettings, frozen=True, kw_only=True):
    """The one source is a character file."""

    emit: Annotated[tuple[Product, ...], Meta(min_length=1)] = (*ASSEMBLED, "gif", "rig", "spine", "gltf")
    strict: bool = False  # warnings stop the build
    height: Annotated[int, Meta(ge=4, le=256)] | None = None  # these two overrule the file's [gba]
    form: Literal["cutout", "baked"] | None = None
