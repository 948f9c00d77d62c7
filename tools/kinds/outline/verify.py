"""Prove a polygon bank on the emulator. Sprites and levels may have one too."""

from collections.abc import Iterator

import numpy as np

from halfword.compiler.diagnostics import REBUILD, blame, error
from halfword.formats import json_text, poly
from halfword.targets.desktop.outline import Outlines
from halfword.targets.gba.verify.outline import check_hits
from halfword.tools.kinds.contract import Check
from halfword.tools.project.stored import Stored


def verify(asset: Stored) -> Iterator[Check]:
    path, data = str(asset.path("outlines")), asset.read("outlines")
    with blame(path):
        frames = poly.parse(data)
        if asset.path("desktop outlines"):
            _compare(frames, json_text.parse(asset.read("desktop outlines"), Outlines, "a list of outlines"))
        for what, points in (("point tests", True), ("hit tests", False)):
            yield Check.timed(path, what, *check_hits(data, frames, points))


def _compare(frames: list[poly.Frame], document: Outlines) -> None:
    stored = [[[ring.tolist() for ring in shape.rings] for shape in frame.shapes] for frame in frames]
    described = [
        [[np.subtract(ring, frame.pivot).tolist() for ring in (shape.points, *shape.holes)] for shape in frame.shapes]
        for frame in document.frames
    ]
    if stored != described:
        raise error("does not have the same rings as the desktop's JSON", REBUILD)
