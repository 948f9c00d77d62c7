"""A terrain's table as text or JSON."""

from pathlib import Path

from halfword.compiler.terrain.land import Land
from halfword.formats import land
from halfword.tools import kinds
from halfword.tools.kinds.contract import Options
from halfword.tools.project.reader import Reader

_MARKS = "~.^ "


def describe(path: Path, style: str, options: Options) -> object:
    if path.suffix != ".land":
        return kinds.module("tiles", "describe").describe(path, style, options)
    lands, heights = land.parse(Reader()(str(path)))
    if style == "json":
        return {"types": [one.name.lower() for one in Land], "lands": lands.tolist(), "heights": heights.tolist()}
    rows = ["".join(_MARKS[one] for one in row) for row in lands.tolist()]
    head = (
        f"{lands.shape[1]} by {len(lands)} tiles: ~ flood, . land, ^ mount; heights {heights.min()} to {heights.max()}"
    )
    return "\n".join([head, *rows, ""]) if style == "text" else None
