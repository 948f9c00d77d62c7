"""A character's part in the playable demo."""

from halfword.targets.gba.demo import Demo
from halfword.tools.kinds.character.stored import drawn_of
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    if asset.path("frames"):
        demo.add_actor(asset.record.name, drawn_of(asset))
