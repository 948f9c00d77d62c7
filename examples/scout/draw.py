"""Draw the scout's twenty layers, and their painting. `python draw.py [FOLDER [HEIGHT]]`."""

import json
import sys
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely.affinity import scale

WIDTH, HEIGHT, FINE = 176, 256, 3
INK, SKIN, HAIR, TUNIC, CLOTH = "#2a1c2e", "#f6c396", "#c8552a", "#3f9a5c", "#e8d9b0"
LEATHER, TIGHTS, RED, GOLD = "#7d4a2b", "#54507e", "#d03c46", "#f2c744"


def oval(x, y, across, down):
    return scale(shapely.Point(x, y).buffer(1, 32), across, down)


def tube(radius, *points):
    return shapely.LineString(points).buffer(radius, 16)


def blob(*points, rounding=3):
    return shapely.Polygon(points).buffer(-rounding).buffer(rounding, 16)


def arm(x):
    return [(tube(7, (x, 112), (x - 1, 138), (x + 1, 161)), SKIN), (tube(8.5, (x, 112), (x - 0.5, 122)), CLOTH)]


def hand(x):
    return [(oval(x + 1.5, 168, 8, 9), LEATHER)]


def leg(x):
    return [(tube(9, (x, 172), (x + 1, 202), (x, 228)), TIGHTS)]


def boot(x):
    sole = [(x - 11, 220), (x + 11, 220), (x + 11, 236), (x + 23, 240), (x + 24, 252), (x - 12, 252)]
    return [
        (blob(*sole, rounding=4), LEATHER),
        (blob((x - 13, 217), (x + 13, 217), (x + 13, 226), (x - 13, 226)), CLOTH),
    ]


def eye(x, across):
    return [(oval(x, 66, across, 8), "#ffffff"), (oval(x + 1.5, 66.5, across * 0.55, 5.5), "#28407a")]


# Back to front. A far limb is the near one, moved and darkened.
LAYERS = {
    "ponytail": [(blob((62, 44), (66, 62), (52, 84), (50, 112), (36, 128), (33, 96), (38, 60)), HAIR)],
    "far arm": arm(100),
    "far hand": hand(100),
    "far leg": leg(97),
    "far boot": boot(97),
    "near leg": leg(80),
    "near boot": boot(80),
    "neck": [(tube(7, (89, 88), (89, 106)), SKIN)],
    "skirt": [(blob((70, 152), (108, 152), (117, 188), (90, 192), (60, 188)), TUNIC)],
    "body": [
        (blob((70, 101), (106, 101), (111, 126), (108, 163), (69, 163), (66, 126), rounding=8), TUNIC),
        (tube(3.5, (75, 106), (105, 150)), LEATHER),
        (blob((67, 152), (110, 152), (110, 164), (67, 164)), LEATHER),
        (oval(97, 158, 5, 6), GOLD),
    ],
    "pouch": [(blob((58, 158), (74, 158), (75, 176), (57, 176), rounding=4), LEATHER), (oval(66, 164, 1.5, 1.5), GOLD)],
    "scarf": [(tube(6, (75, 100), (89, 104), (103, 100)), RED)],
    "head": [(oval(90, 62, 34, 33) | oval(122, 73, 5, 4), SKIN), (oval(70, 70, 6, 8), SKIN)],
    "near eye": eye(95, 6.5),
    "far eye": eye(114, 5),
    "mouth": [(tube(0.6, (101, 83), (106, 85), (111, 83)), INK)],
    "fringe": [
        (
            blob(
                (56, 62), (58, 36), (122, 34), (128, 56), (112, 48), (104, 56), (92, 47), (78, 60), (68, 54), rounding=1
            ),
            HAIR,
        )
    ],
    "cap": [
        (blob((52, 44), (62, 18), (92, 8), (118, 22), (142, 42), (96, 40), rounding=2), TUNIC),
        (blob((74, 32), (44, 6), (66, 10), (82, 28), rounding=1), RED),
    ],
    "near arm": arm(80),
    "near hand": hand(80),
}


def paint(shapes, zoom, dark):
    """Each shape has a line around it, and is shaded on its lower left."""
    image = Image.new("RGBA", (round(WIDTH * zoom) * FINE, round(HEIGHT * zoom) * FINE))

    def fill(shape, colour, light=1.0):
        rgb = tuple(round(channel * light * (0.72 if dark else 1)) for channel in bytes.fromhex(colour[1:]))
        for part in shapely.get_parts(shape):
            if not part.is_empty:
                ImageDraw.Draw(image).polygon((np.array(part.exterior.coords) * zoom * FINE).ravel().tolist(), rgb)

    for shape, colour in shapes:
        fill(shape.buffer(1.6), INK)
        fill(shape, colour, 0.78)
        fill(shape & shapely.transform(shape, lambda points: np.add(points, (3, -2))), colour)
    return image.reduce(FINE)


def draw(folder, height=HEIGHT):
    folder.mkdir(parents=True, exist_ok=True)
    index, painting = [], Image.new("RGB", (round(WIDTH * height / HEIGHT), height), "white")
    for name, shapes in LAYERS.items():
        image = paint(shapes, height / HEIGHT, name.startswith("far") and "eye" not in name)
        box, file = image.getbbox(), f"{name.replace(' ', '_')}.png"
        painting.paste(image, mask=image)
        image.crop(box).save(folder / file, optimize=height == HEIGHT)
        index.append(
            {"name": name, "filename": file, **dict(zip(("left", "top", "right", "bottom"), box, strict=True))}
        )
    painting.save(folder / "painting.png", optimize=height == HEIGHT)
    rows = ",\n".join(f"  {json.dumps(layer)}" for layer in index)
    (folder / "layers.json").write_text(
        f'{{"width": {image.width}, "height": {image.height}, "layers": [\n{rows}\n]}}\n'
    )


if __name__ == "__main__":
    draw(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("layers"), *map(int, sys.argv[2:]))
