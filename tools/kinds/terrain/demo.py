"""A terrain's part in the playable demo, which walks it from above."""

from halfword.targets.gba.demo import Demo
from halfword.tools import kinds
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    for kind in ("level", "tiles"):
        kinds.module(kind, "demo").add_to_demo(asset, demo)
    demo.see_from_above(asset.record.name)
