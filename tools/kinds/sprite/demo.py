"""A sprite's part in the playable demo."""

from halfword.targets.gba.demo import Demo
from halfword.tools.kinds.sprite.stored import sprite_of
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    if asset.path("frames"):
        demo.add_actor(asset.record.name, sprite_of(asset))
