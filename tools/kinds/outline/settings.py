from typing import Annotated, Literal

from msgspec import Meta

from halfword.tools.kinds.shared.settings import FrameSettings


class Settings(FrameSettings, frozen=True, kw_only=True):
    """The frames of all the `sources` make one bank."""

    emit: Annotated[tuple[Literal["poly", "json", "svg"], ...], Meta(min_length=1)] = ("poly", "json")
    threshold: Annotated[int, Meta(ge=1, le=255)] = 128  # the least alpha that is opaque
    method: Literal["tight", "moore"] = "tight"
    tolerance: Annotated[float, Meta(ge=0, le=4096)] = 1.0  # pixels
    max_vertices: Annotated[int, Meta(ge=0)] = 48  # in a ring; 0 for no limit
    min_area: Annotated[int, Meta(ge=0)] = 0  # pixels, of a piece or a hole
    largest: bool = False
    holes: bool = True
