"""Every command and its function in the API, on generated inputs: a small one, a usual one, and ten times that.

The baseline is Python decoding the same pictures with Pillow, or only starting if there are none.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from timing import DECODE, measure, python

from halfword.tools import api

SCOUT = Path(__file__).parents[1] / "examples" / "scout"
SIZES = {"small": 0.1, "usual": 1, "tenfold": 10}


def make_inputs(size):
    """In the current folder. Each has `size` times the usual area, or count of frames."""
    random, zoom = np.random.default_rng(11), size**0.5
    width, height = round(256 * zoom) * 8, round(96 * zoom) * 8
    lines = Image.new("P", (width, height))
    lines.putpalette([level for index in range(256) for level in (index, index, 255 - index)])
    for top in range(40, height, 96):
        ys = top + random.integers(0, 3, width // 64) * 16
        ImageDraw.Draw(lines).line([(8 + 62 * n, y) for n, y in enumerate(ys.tolist())], 255)
    lines.save("lines.png")

    palette = random.integers(0, 32, (4, 12, 3)) * 8
    tiles = palette[np.arange(300)[:, None, None] % 4, random.integers(0, 12, (300, 8, 8))].astype(np.uint8)
    cells = random.integers(0, 300, (height // 8, width // 8)) * (random.random((height // 8, width // 8)) < 0.4)
    Image.fromarray(tiles[cells].swapaxes(1, 2).reshape(height, width, 3)).save("art.png")

    columns, rows = width // 8, height // 8
    ground = (np.arange(rows)[:, None] % 24 > 18 + random.integers(0, 3, columns // 8 + 1).repeat(8)[:columns]).astype(
        int
    )
    Path("map.tmx").write_text(
        f'<map orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" tilewidth="8" tileheight="8" columns="1"><image source="art.png"/></tileset>'
        f'<layer name="Ground" width="{columns}" height="{rows}"><data encoding="csv">'
        f"{','.join(map(str, ground.ravel()))}</data></layer></map>"
    )

    sheet = Image.new("RGBA", (48 * 4, 48 * round(10 * size)))
    for top in range(0, sheet.height, 48):
        for left in range(0, sheet.width, 48):
            for x, y, colour in random.integers(0, 12, (5, 3)).tolist():
                box = left + 2 * x, top + 2 * y, left + 2 * x + 20, top + 2 * y + 20
                ImageDraw.Draw(sheet).ellipse(box, tuple(palette[0, colour].tolist()))
    sheet.save("sheet.png")

    coarse = Image.fromarray(random.random((12, 12), np.float32) * 50000 + 5000)
    Image.fromarray(np.uint16(coarse.resize((round(1024 * zoom),) * 2, Image.Resampling.BICUBIC))).save("heights.png")
    subprocess.run([sys.executable, SCOUT / "draw.py", "layers", str(round(512 * zoom))], check=True)
    Path("a.lns").write_bytes(
        subprocess.run(["halfword", "trace", "lines.png"], capture_output=True, check=True).stdout
    )
    Path("a.lns").write_text("".join(Path("a.lns").read_text().splitlines(True)[: round(200 * size)]))
    api.propose("layers", "c.toml").write()
    kinds = {
        "levels.a": 'sources = "lines.png"',
        "tiles.a": 'sources = "art.png"',
        "characters.c": 'sources = "c.toml"',
    }
    kinds |= {
        "sprites.s": 'sources = "sheet.png"\nframe = [48, 48]',
        "terrains.t": 'sources = "heights.png"\nemit = ["tiles", "lines"]',
    }
    Path("halfword.toml").write_text("".join(f"[{name}]\n{keys}\n" for name, keys in kinds.items()))
    assert not api.build()["errors"]


def clean_build():
    shutil.rmtree("fresh", ignore_errors=True)
    api.build(out="fresh")


FRAMES = {"frame": (48, 48)}
# A command's arguments, the same through the API, and the pictures that it decodes.
CASES = [
    ("level lines.png -o o", lambda: api.level("lines.png"), "lines.png"),
    ("level map.tmx -o o", lambda: api.level("map.tmx"), ""),
    ("trace lines.png", lambda: api.trace("lines.png"), "lines.png"),
    ("nancy classic a.lns", lambda: api.level("a.lns", emit=["lnd", "tree"]), ""),
    ("tiles art.png -o o", lambda: api.tiles("art.png"), "art.png"),
    ("tiles art.png -o o --compression smallest", lambda: api.tiles("art.png", compression="smallest"), "art.png"),
    ("sprite sheet.png -o o --frame 48x48", lambda: api.sprite("sheet.png", **FRAMES), "sheet.png"),
    ("outline sheet.png -o outlines --frame 48x48", lambda: api.outline("sheet.png", **FRAMES), "sheet.png"),
    ("character propose layers -o d.toml --force", lambda: api.propose("layers", "d.toml"), "layers/*.png"),
    ("character assemble c.toml -o parts", lambda: api.character("c.toml", emit=["parts", "views"]), "layers/*.png"),
    ("character build c.toml -o parts", lambda: api.character("c.toml"), "layers/*.png"),
    ("character inputs art.png -o o", None, "art.png"),
    ("terrain heights.png -o o", lambda: api.terrain("heights.png"), "heights.png"),
    (
        "terrain heights.png -o o --emit tiles,lines",
        lambda: api.terrain("heights.png", emit=["tiles", "lines"]),
        "heights.png",
    ),
    ("build --out fresh", clean_build, "*.png"),
    ("build", api.build, ""),
    ("inspect build/tiles/a/a.map", lambda: api.inspect("build/tiles/a/a.map"), ""),
    ("preview build/levels/a/a.lnd -o view.png", lambda: api.preview("build/levels/a/a.lnd"), "lines.png"),
    ("verify build", lambda: api.verify("build"), ""),
    ("rom build -o a.gba", lambda: api.rom("build"), ""),
]
SIZELESS = [
    ("init fresh", None, ""),
    ("runtime o", api.runtime, ""),
    ("schema manifest", None, ""),
    ("recipe island", None, ""),
]


def row(arguments, call, pictures):
    def tidy():
        shutil.rmtree("fresh", ignore_errors=True)

    ours = measure(["halfword", *arguments.split()], tidy)
    baseline = measure(python(DECODE, *(Path().glob(pictures) if pictures else ())))
    return ours, baseline.seconds, call and min(timeit.repeat(call, number=1, repeat=2))


with tempfile.TemporaryDirectory() as folder:
    results = {}
    for name, size in SIZES.items():
        Path(folder, name).mkdir()
        os.chdir(Path(folder, name))
        make_inputs(size)
        for case in CASES + SIZELESS * (size == 1):
            results.setdefault(case[0], {})[name] = row(*case)
    os.chdir(Path(__file__).parent)

print(f"\n{'':44}" + "".join(f"{name + ': ms, MB, base, API':>31}" for name in SIZES) + "  growth")
for arguments, found in results.items():
    cells = dict.fromkeys(SIZES, " " * 31)
    for name, (ours, base, inside) in found.items():
        cells[name] = f"{ours.seconds * 1000:13.0f}{ours.megabytes:6.0f}{base * 1000:6.0f}"
        cells[name] += f"{inside * 1000:6.0f}" if inside else " " * 6
    growth = f"{found['tenfold'][2] / found['usual'][2]:7.1f}x" if "tenfold" in found and found["tenfold"][2] else ""
    print(f"{arguments:44}{''.join(cells.values())}{growth}")
