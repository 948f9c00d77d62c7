"""Time whole processes against each other, taking turns so that a busy machine slows all alike."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

DATA = Path(os.environ.get("HALFWORD_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()
ROUNDS = int(os.environ.get("ROUNDS", "11"))

# pip does this when it installs a wheel, and a checkout may be set not to.
for package in ("compiler", "formats", "targets", "tools"):
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)

DECODE = "import sys; from PIL import Image\nfor path in sys.argv[1:]: Image.open(path).load()"


class Timing(NamedTuple):
    seconds: float
    megabytes: float


def python(script, *arguments):
    return [sys.executable, "-c", script, *map(str, arguments)]


def levels():
    if not DATA.is_dir():
        sys.exit(f"The real inputs are not in {DATA}. Set HALFWORD_DATA to their folder.")
    return sorted(path for path in (DATA / "levels").iterdir() if path.is_dir())


def race(title, commands, before=lambda: None, cores=None, rounds=ROUNDS, refused=False):
    """Print median times, peak memory and ratios to the first. If `refused`, the others must fail."""
    runs = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for number, (name, command) in enumerate(commands.items()):
            before()
            runs[name].append(_run(command, cores, int(refused and number > 0)))
    medians = {name: Timing(*map(statistics.median, zip(*found[1:], strict=True))) for name, found in runs.items()}
    print(f"\n{title}")
    first = next(iter(medians.values()))
    for name, (seconds, megabytes) in medians.items():
        print(f"  {name:<46}{seconds * 1000:8.0f} ms {megabytes:6.0f} MB {seconds / first.seconds:7.2f}x")
    return medians


def _run(command, cores, exit_code):
    pin = cores and (lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]))
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=pin) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        sys.exit(f"failed: {' '.join(map(str, command))[:300]}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)
