"""The playable demo has no use for outlines."""

from halfword.targets.gba.demo import Demo
from halfword.tools.project.stored import Stored


def add_to_demo(asset: Stored, demo: Demo) -> None:
    demo.leave_out(asset.record.name, "the demo shows no outlines")
