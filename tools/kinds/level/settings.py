from typing import Annotated, Literal

from msgspec import Meta

from halfword.tools.kinds.contract import AssetSettings

Emit = Literal["lnd", "tree", "grid", "json"]
Side = Annotated[int, Meta(ge=1, le=4096)]

QUERY_BOX = (32, 48)  # what hw_move asks for as a 16 by 32 actor runs and falls


class Settings(AssetSettings, frozen=True, kw_only=True):
    """`sources` are world alpha and, if there is one, world beta."""

    emit: Annotated[tuple[Emit, ...], Meta(min_length=1)] = ("lnd", "tree", "grid", "json")
    legend: dict[str, str] = {}  # noqa: RUF012 (msgspec copies it)
    query_box: tuple[Side, Side] = QUERY_BOX  # the largest box that the grid is laid out for
