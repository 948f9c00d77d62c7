"""A background's part in the playable demo."""

from halfword.targets.gba.demo import Demo
from halfword.targets.gba.demo.scenery import Picture
from halfword.tools.kinds.tiles.settings import Facts
from halfword.tools.kinds.tiles.stored import picture_of
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    for file in asset.record.files:
        if file.role == "map" and (picture := picture_of(asset, file)).tileset:
            about = picture.about
            speeds = None if about.parallax_x is None else (about.parallax_x, about.parallax_y or 0)
            demo.add_background(
                Picture(file.name.removesuffix(".map"), picture.tileset, (about.width, about.height), speeds)
            )
        elif file.role == "bitmap":
            demo.leave_out(file.name, f"the demo shows no {asset.facts(Facts).mode} bitmaps")
