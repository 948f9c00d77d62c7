"""A background's part in the playable demo."""

from halfword.targets.gba.demo import Demo
from halfword.tools.kinds.tiles.settings import Facts
from halfword.tools.kinds.tiles.stored import picture_of
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    for file in asset.record.files:
        if file.role == "map" and (picture := picture_of(asset, file)).tileset:
            demo.add_background(
                file.name.removesuffix(".map"), picture.tileset, (picture.about.width, picture.about.height)
            )
        elif file.role == "bitmap":
            demo.leave_out(file.name, f"the demo shows no {asset.facts(Facts).mode} bitmaps")
