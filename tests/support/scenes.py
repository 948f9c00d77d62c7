"""Projects with scenes, made of random art."""

import json
from pathlib import Path

import numpy as np
import tomlkit
from PIL import Image

from halfword.tools import api


def colours(count, first=0):
    """Different 15-bit colours, as RGBA."""
    numbers = (np.arange(first, first + count) * 7919 + 1) % 32768
    return np.column_stack([(numbers[:, None] >> [0, 5, 10] & 31) * 8, np.full(count, 255)]).astype(np.uint8)


def noise(shape, palette, seed, clear=0.2):
    random = np.random.default_rng(seed)
    rgba = palette[random.integers(len(palette), size=shape)]
    rgba[random.random(shape) < clear] = 0
    return rgba


class Project:
    """A manifest in the current folder. Each method draws an asset's art and adds its table."""

    def __init__(self, **options):
        self.document = {"target": "gba", "link": "asm", **options}

    def add(self, table, name, **keys):
        self.document.setdefault(table, {})[name] = keys

    def background(self, name, cells=(40, 24), tiles=12, palette=None, seed=0, clear=0.2, **keys):
        """`palette` may be a list of them, for tiles to take in turn. With `tiles=None` every cell differs."""
        columns, rows = cells
        palettes = palette if isinstance(palette, list) else [colours(5) if palette is None else palette]
        count = tiles or columns * rows
        shapes = np.stack([noise((8, 8), palettes[n % len(palettes)], [seed, n], clear) for n in range(count)])
        order = np.random.default_rng(seed).permutation(columns * rows) % count
        rgba = shapes[order].reshape(rows, columns, 8, 8, 4).swapaxes(1, 2).reshape(rows * 8, columns * 8, 4)
        Image.fromarray(rgba).save(f"{name}.png")
        self.add("tiles", name, sources=f"{name}.png", **keys)

    def sprite(self, name, palette=None, frames=1, side=16, seed=0, **keys):
        rgba = noise((side, side * frames), colours(3) if palette is None else palette, seed)
        Image.fromarray(rgba).save(f"{name}.png")
        self.add("sprites", name, sources=f"{name}.png", frame=[side, side], **keys)

    def font(self, name, palette=None):
        rgba = noise((8, 8 * 11), colours(2, 900) if palette is None else palette, 5, clear=0.5)
        Image.fromarray(rgba).save(f"{name}.png")
        self.add("fonts", name, sources=f"{name}.png", cell=[8, 8], characters="-0123456789")

    def scene(self, name, **keys):
        self.add("scenes", name, **keys)

    def build(self, **options):
        text = tomlkit.dumps(self.document)
        manifest = Path("halfword.toml")
        if not manifest.exists() or manifest.read_text() != text:
            manifest.write_text(text)
        return api.build(jobs=1, **options)

    def built(self):
        summary = self.build()
        assert not summary["errors"], summary["errors"]
        return summary

    def refusal(self):
        return "\n".join(f"{fault['message']} / {fault['help']}" for fault in self.build()["errors"])

    def proved(self, scene):
        """Build, verify the scene on the emulator, and return its layout."""
        self.built()
        errors = api.verify(f"build/scenes/{scene}").errors
        assert not errors, errors
        return layout(scene)


def layout(scene):
    return json.loads(Path(f"build/scenes/{scene}/{scene}.scene.json").read_text())
