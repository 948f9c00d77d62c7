from typing import Annotated, Literal

from msgspec import Meta

from halfword.tools.kinds.contract import AssetSettings

Count = Annotated[int, Meta(ge=1, le=65535)]
Gap = Annotated[int, Meta(ge=0, le=65535)]
Compression = Literal["none", "lz77", "rle", "smallest"]


class ArtSettings(AssetSettings, frozen=True, kw_only=True):
    transparent: str | None = None  # "#rrggbb", or "none"


class FrameSettings(ArtSettings, frozen=True, kw_only=True):
    frame: tuple[Count, Count] | None = None
    strip: Count | None = None
    margin: Gap = 0
    spacing: Gap = 0
    pivot: tuple[int, int] | str | None = None
