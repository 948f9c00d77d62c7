"""Compiling levels on the desktop."""

import os
import shutil
import subprocess
import tempfile

from timing import DECODE, levels, python, race

COMPILE = """import sys; from halfword.tools import api
for n in range(1, len(sys.argv), 2): api.level(*sys.argv[n : n + 2], name=f"l{n}", emit=EMIT).write("out")"""

# In a process of its own, since a child's peak memory starts from its parent's.
TILE = """import sys, numpy as np; from PIL import Image
image = Image.open(sys.argv[1])
tiled = Image.fromarray(np.tile(np.pad(np.asarray(image), 4), (int(sys.argv[3]), int(sys.argv[4]))))
tiled.putpalette(image.getpalette()); tiled.save(sys.argv[2])"""

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    pictures = [path for level in levels() * 3 for path in sorted(level.glob("*.pcx"))]
    race(
        "24 levels from pictures, one process on one core",
        {
            "decode only": python(DECODE, *pictures),
            "lnd and tree (target: 2.5x)": python(COMPILE.replace("EMIT", '["lnd", "tree"]'), *pictures),
            "lnd, tree, grid and json": python(COMPILE.replace("EMIT", "None"), *pictures),
        },
        before=lambda: shutil.rmtree("out", ignore_errors=True),
        cores=1,
    )

    small, usual = (next(p for p in pictures if name in str(p)) for name in ("courtyard", "cryo"))
    for name, down, across in (("once.pcx", 1, 1), ("tenfold.pcx", 2, 5)):
        subprocess.run(python(TILE, usual, name, down, across), check=True)
    race(
        "`halfword level`, all outputs",
        {
            "cryo alpha": ["halfword", "level", "once.pcx", "-o", "out"],
            "ten times its area (target: about 10x at most)": ["halfword", "level", "tenfold.pcx", "-o", "out"],
            "courtyard alpha": ["halfword", "level", small, "-o", "out"],
        },
    )

    print("\nThe same through the API, without start-up", flush=True)
    inner = """import sys, timeit, tracemalloc; from halfword.tools import api
for path in sys.argv[1:]:
    seconds = min(timeit.repeat(lambda: api.level(path), number=1, repeat=5))
    tracemalloc.start(); api.level(path); peak = tracemalloc.get_traced_memory()[1]; tracemalloc.stop()
    print(f"  {path:<46}{seconds * 1000:8.0f} ms {peak / 2**20:6.1f} MB traced")"""
    subprocess.run(python(inner, "once.pcx", "tenfold.pcx"), check=True)
