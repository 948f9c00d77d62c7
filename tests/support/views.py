"""Scroll a map on the emulated console, and hold what it draws to the map."""

from pathlib import Path

import numpy as np

from halfword.targets.gba.products.background.declare import LAYOUT_NUMBERS
from halfword.targets.gba.verify import rom
from halfword.targets.gba.verify.emulator import EWRAM, running

FIGURES = "scroll_cycles", "view_cell", "view_cell_cycles", "background_cell", "background_cell_cycles"
REPORT = np.dtype([*((name, "<i4") for name in FIGURES), ("screenblock", "<u2", (32, 32))])
REPORTS_OFFSET = 0x100
MAX_POINTS = 120  # whose reports fit in EWRAM


def scroll(data, layout, cells, points, flags=(), entry_offset=0):
    """Move a view of `data` through `points`, check it against `cells` at each, and return the reports."""
    assert len(points) <= MAX_POINTS
    rows, columns = cells.shape
    payload = rom.Payload()
    background = payload.add(data), columns, rows, LAYOUT_NUMBERS[layout], entry_offset
    payload.add_words([*background, len(points), *np.ravel(points)])
    reports = run_for_reports(Path(__file__).with_suffix(".c"), flags, payload, REPORT, len(points))
    for (x, y), report in zip(points, reports, strict=True):
        row, column = np.ogrid[y >> 3 : (y >> 3) + 21, x >> 3 : (x >> 3) + 31]
        expected = cells[row % rows, column % columns]
        assert (report["screenblock"][row % 32, column % 32] == (expected + entry_offset) & 0xFFFF).all(), (x, y)
        assert report["view_cell"] == report["background_cell"] == expected[0, 0], (x, y)
    return reports


def run_for_reports(source, flags, payload, dtype, count):
    """Run a program until it sets the last word of EWRAM, and read the reports that it left there."""
    with running(rom.link(rom.compile_program(source, flags=flags), payload)) as emulator:
        memory = emulator.words(EWRAM)
        for _ in range(600):
            if memory[-1]:
                break
            emulator.run()
        assert memory[-1], "the console hung"
        return np.frombuffer(memory.tobytes(), dtype, count, REPORTS_OFFSET)


def wander(count):
    """Short moves in every direction, some of a screen or so, and jumps."""
    random = np.random.default_rng(1)
    reach = random.choice([9, 20, 300, 100_000], (count, 1), p=[0.4, 0.3, 0.2, 0.1])
    return np.cumsum(random.integers(-reach, reach, (count, 2)), axis=0).tolist()
