"""What several test modules share."""

import os
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from halfword.tools.commands import cli

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("HALFWORD_DATA", ROOT.parent / "shared" / "data"))
CAVERN = [ROOT / "examples" / "cavern" / f"{world}.png" for world in ("alpha", "beta")]

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real inputs are not beside the checkout")
REAL_LEVELS = ["c_boss", "courtyard", "cryo", "gym", "sanitation", "shaft", "vehicle", "zoo"]


def real_levels(test):
    return needs_data(
        pytest.mark.parametrize("level", [DATA / "levels" / n for n in REAL_LEVELS], ids=REAL_LEVELS)(test)
    )


def lines(*rows):
    return np.array(rows, int).reshape(-1, 6)


def worlds(most=30):
    """One or two worlds of random lines, small or spanning the whole range of coordinates."""

    def of_size(size):
        at = st.integers(0, size) | st.sampled_from([0, size])
        line = st.tuples(at, at, at, at, st.integers(0, 63), st.integers(0, 255))
        return st.lists(st.lists(line, max_size=most).map(lambda rows: lines(*rows)), min_size=1, max_size=2)

    return st.sampled_from([8, 300, 3000, 65535]).flatmap(of_size)


def drawn(*strokes, size=(160, 160)):
    """An indexed picture of strokes, each (index, point, point, ...)."""
    image = Image.new("P", size)
    image.putpalette([c for i in range(256) for c in (i, i * 7 % 256, 255 - i)])
    for index, *points in strokes:
        ImageDraw.Draw(image).line(points if len(points) > 1 else points * 2, fill=index)
    return image


def halfword(*arguments, stdin=None, fails=False):
    """Run a command in this process. It must succeed, or fail with exit code 1 and no traceback."""
    result = CliRunner().invoke(cli, [str(argument) for argument in arguments], input=stdin, catch_exceptions=False)
    assert result.exit_code == fails, result.output
    return result


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
