"""Characters: the heights from 24 to 72 at which a part is lost or shimmers. Give character files, or get the scout."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from halfword.tools import api

HEIGHTS = range(24, 73)
SCOUT = Path(__file__).parents[1] / "examples" / "scout" / "scout.toml"


def sweep(file, form):
    """Build one form at every height, and print the failures of the two checks."""
    failures = {"NO_PART_LOST": [], "NO_SHIMMER": []}
    seconds = []
    for height in HEIGHTS:
        start = time.process_time()
        asset = api.character(file, target="gba", form=form, height=height)
        seconds.append(time.process_time() - start)
        with tempfile.TemporaryDirectory() as folder:
            asset.write(folder)
            checks = json.loads(Path(folder, "check.json").read_text())["bars"]
        for check in checks:
            if check["name"] in failures and check["status"] == "FAIL":
                failures[check["name"]].append(height)
    print(f"{Path(file).stem}, {form}: {statistics.median(seconds):.2f} s a build; fails at {failures}")


for character in sys.argv[1:] or [SCOUT]:
    sweep(character, "cutout")
    sweep(character, "baked")
