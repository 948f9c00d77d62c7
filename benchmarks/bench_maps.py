"""A 1,000 by 1,000 tile map, compiled or refused, beside the time that Python takes only to parse it."""

import base64
import sys
import tempfile
import zlib
from pathlib import Path

import numpy as np
from timing import python, race

SIDE = 1000
PARSE = "import sys, numpy, xml.etree.ElementTree as t; t.parse(sys.argv[1])"
TILESET = """<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="64" columns="8">
<tile id="63"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
</tileset>"""


def maps():
    """Each with whether it fits a bank."""
    random, (y, x) = np.random.default_rng(0), np.indices((SIDE, SIDE))
    ground = 500 + np.cumsum(random.integers(-1, 2, SIDE))
    hills = (y >= ground) * random.integers(1, 64, (SIDE, SIDE))
    for left, top in random.integers(0, SIDE - 20, (500, 2)):
        hills[top : top + 6, left : left + 14] = top < 400
    yield "hills and caves", hills, True
    yield "noise", random.integers(0, 2, (SIDE, SIDE)), False
    yield "10,000 slopes apart", 64 * ((x % 10 == 0) & (y % 10 == 0)), False
    yield "10,000 slopes that touch", 64 * ((x < 100) & (y < 100)), True


def tmx(cells, encoding):
    data = '"csv">' + ",".join(map(str, cells.flat))
    if encoding == "zlib":
        data = '"base64" compression="zlib">' + base64.b64encode(zlib.compress(cells.astype("<u4").tobytes())).decode()
    size = f'width="{SIDE}" height="{SIDE}"'
    layer = f'<layer name="Ground" {size}><data encoding={data}</data></layer>'
    return f'<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">{TILESET}{layer}</map>'


with tempfile.TemporaryDirectory() as folder:
    for title, cells, fits in maps():
        commands = {}
        for encoding in ("csv", "zlib"):
            (path := Path(folder, f"{encoding}.tmx")).write_text(tmx(cells, encoding))
            commands.setdefault("parse the XML", python(PARSE, path))
            commands[f"halfword level, {encoding}"] = [
                Path(sys.executable).with_name("halfword"),
                "level",
                path,
                "-o",
                folder,
            ]
        race(f"{title}: {'compiled' if fits else 'refused'}", commands, rounds=3, refused=not fits)
