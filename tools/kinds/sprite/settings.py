from typing import Any, Literal

from msgspec import Struct

from halfword.tools.kinds.contract import Target
from halfword.tools.kinds.shared.settings import Compression, Count, FrameSettings


class Settings(FrameSettings, frozen=True, kw_only=True):
    """The frames of all the `sources` make one sprite."""

    target: Target = "gba"
    duration: Count = 100  # milliseconds, for frames that have none of their own
    bpp: Literal[4, 8] | None = None
    compression: Compression = "none"
    lossy: bool = False
    dither: bool = False
    outline: bool | dict[str, Any] = False  # true, or a table of an outline asset's keys


class Names(Struct):
    """Among the facts in the asset's record: what the binary knows only by number."""

    tag_names: list[str]
    box_names: list[str]
    fingerprints: list[str]  # of each frame's source, with its place from the origin
