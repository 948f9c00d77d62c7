from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from halfword.tools.kinds.contract import AssetSettings

RECIPES = ("default", "island", "desert", "alpine")
Product = Literal["png", "tiles", "table", "lines"]
Level = Annotated[float, Meta(ge=0, le=1)]
Side = Annotated[int, Meta(ge=1, le=16000)]
ConsoleSide = Annotated[int, Meta(ge=8, le=2048)]


class Settings(AssetSettings, frozen=True, kw_only=True):
    """The one source is a heightmap. Without one, it is generated from `seed`."""

    sources: list[str] = field(default_factory=list)
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] | None = None
    size: tuple[Side, Side] | None = None
    nodata: float | None = None
    tile: bool = False
    recipe: str = "default"  # a file, or one of RECIPES
    flood: Level | None = None  # these three overrule the recipe's
    mount: Level | None = None
    cell: Annotated[float, Meta(ge=1e-12, le=1e12)] | None = None
    emit: Annotated[tuple[Product, ...], Meta(min_length=1)] = ("png",)
    explain: bool = False

    # For the console.
    mode: Literal["regular", "affine", "mode3", "mode4"] = "regular"
    gba_size: tuple[ConsoleSide, ConsoleSide] | None = None
    art: dict[str, Any] = field(default_factory=dict)  # a tiles asset's keys
    solid: tuple[Literal["flood", "land", "mount"], ...] = ("flood", "mount")
    max_lines: Annotated[int, Meta(ge=4, le=5460)] = 2000


def shipped(name: str) -> Path:
    return Path(__file__).with_name("recipes") / f"{name}.toml"
