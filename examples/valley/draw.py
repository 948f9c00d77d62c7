"""Draw the valley's tileset and sprites. The maps themselves are edited in Tiled."""

import math
from pathlib import Path

from PIL import Image, ImageDraw

HERE = Path(__file__).parent
SIDE = 16

INK, WHITE = "#282038", "#f8f8f0"
SKY, HAZE, HILL, FAR_HILL = "#78c0f0", "#a0d8f8", "#70b8b0", "#90c8e0"
LEAF_DARK, LEAF, LEAF_LIGHT = "#207048", "#40a048", "#88d050"
EARTH_DARK, EARTH, EARTH_LIGHT = "#583828", "#885030", "#b87840"
ROCK_DARK, ROCK, ROCK_LIGHT = "#383858", "#585880", "#9090b8"
CAVE, CAVE_LIGHT = "#181828", "#202038"
GOLD_DARK, GOLD, CREAM = "#d08020", "#f8d030", "#f0d8a8"
RED_DARK, RED = "#903038", "#d85048"
WATER_DARK, WATER, FOAM = "#2860b8", "#4890e0", "#c8f0f8"
INDOORS, INDOORS_DARK = "#604050", "#503048"

tileset = Image.new("RGBA", (16 * SIDE, 9 * SIDE))


class Stamp:
    """A block of the tileset's cells, to draw on in its own coordinates."""

    def __init__(self, column, row, columns=1, rows=1, fill=None):
        self.corner = column * SIDE, row * SIDE
        self.image = Image.new("RGBA", (columns * SIDE, rows * SIDE), fill)

    def __enter__(self):
        return ImageDraw.Draw(self.image)

    def __exit__(self, *_):
        tileset.paste(self.image, self.corner)


def pebbles(pen, dark, light):
    for x, y in ((2, 7), (10, 9), (5, 13), (12, 2)):
        pen.line((x, y, x + 2, y), light)
        pen.line((x, y + 1, x + 2, y + 1), dark)


def ground(first_column, dark, middle, light, top):
    """Draw a tile for each choice of open sides: 1 is the top, 2 the left and 4 the right."""
    for sides in range(8):
        with Stamp(first_column + sides, 0, fill=middle) as pen:
            pebbles(pen, dark, light)
            for bit, x in ((2, 0), (4, 15)):
                if sides & bit:
                    pen.line((x, 0, x, 15), dark)
            if sides & 1:
                for x in range(SIDE):
                    turf(pen, x, 0, dark, *top)


def turf(pen, x, y, shadow, colour, shine):
    depth = (3, 4, 4, 3, 2, 3, 4, 3)[x % 8]
    pen.line((x, y, x, y + depth), colour)
    pen.point((x, y), shine)
    pen.point((x, y + depth + 1), shadow)


def slopes():
    for column, top_of in enumerate((lambda x: 15 - x, lambda x: x)):
        with Stamp(column, 1, rows=2, fill=EARTH) as pen:  # the turf reaches into the tile below
            for x in range(SIDE):
                pen.line((x, -1, x, top_of(x)), (0, 0, 0, 0))
                turf(pen, x, top_of(x), EARTH_DARK, LEAF, LEAF_LIGHT)


def things():
    with Stamp(2, 1) as pen:  # a plank
        pen.rectangle((0, 0, 15, 4), EARTH_LIGHT, EARTH_DARK)
        pen.line((1, 1, 14, 1), CREAM)
    with Stamp(3, 1, fill=GOLD_DARK) as pen:  # a block
        pen.line([(1, 14), (1, 1), (14, 1)], CREAM)
        pen.rectangle((0, 0, 15, 15), outline=EARTH_DARK)
        pen.line([(9, 1), (7, 5), (10, 8), (7, 11), (8, 14)], EARTH_DARK)
        pen.line((7, 5, 4, 6), EARTH_DARK)
    with Stamp(4, 1) as pen:  # spikes
        for x in (0, 8):
            pen.polygon([(x, 15), (x + 3, 7), (x + 4, 7), (x + 7, 15)], ROCK_LIGHT)
            pen.line((x + 1, 14, x + 3, 7), WHITE)
    with Stamp(5, 1) as pen:  # tall grass
        for x, lean, height in ((1, -1, 8), (4, 1, 12), (7, -1, 9), (10, 2, 13), (13, 1, 8)):
            pen.polygon([(x - 1, 15), (x + lean, 16 - height), (x + 2, 15)], LEAF_DARK)
            pen.line((x, 15, x + lean, 16 - height), LEAF_LIGHT)
    with Stamp(6, 1) as pen:  # flowers
        for x, y, colour in ((3, 10, WHITE), (11, 8, RED)):
            pen.line((x, y, x, 15), LEAF_DARK)
            pen.ellipse((x - 2, y - 2, x + 2, y + 2), colour)
            pen.point((x, y), GOLD)
    with Stamp(7, 1) as pen:  # a fence
        pen.rectangle((0, 8, 15, 9), EARTH_LIGHT)
        for x in (2, 10):
            pen.rectangle((x, 4, x + 2, 15), CREAM)


def animations():
    for frame in range(4):
        with Stamp(8 + frame, 1) as pen:  # a coin
            half = (4, 3, 1, 3)[frame]
            pen.ellipse((7 - half, 3, 8 + half, 13), GOLD, GOLD_DARK)
            pen.line((7, 6, 7, 10), WHITE)
        with Stamp(12 + frame, 1) as pen:  # the water's surface; what wades shows between its stripes
            for y in range(7, SIDE, 2):
                pen.line((0, y, 15, y), WATER)
            for x in range(SIDE):
                y = 4 + round(math.sin((x + 4 * frame) * math.tau / SIDE))
                pen.line((x, y, x, 6), WATER)
                pen.point((x, y), FOAM)
        with Stamp(8 + frame, 2, fill=WATER) as pen:  # a waterfall
            for x, y, colour in ((1, 0, FOAM), (4, 9, WATER_DARK), (7, 4, FOAM), (10, 13, WATER_DARK), (13, 7, FOAM)):
                for along in range(6):
                    pen.point((x, (y + along + 4 * frame) % SIDE), colour)
        with Stamp(12 + frame, 2) as pen:  # a torch
            sway = (0, 1, 0, -1)[frame]
            pen.rectangle((7, 9, 8, 15), EARTH_LIGHT)
            pen.polygon([(5, 7), (7 + 2 * sway, frame % 2), (10, 7), (8, 9), (7, 9)], RED)
            pen.polygon([(6, 7), (7 + sway, 4), (9, 7), (8, 8)], GOLD)


def walls():
    with Stamp(2, 2, fill=SKY):
        pass
    with Stamp(3, 2, fill=HAZE) as pen:
        for y in (0, 1, 2, 4, 5, 8, 12):
            pen.line((0, y, 15, y), SKY)
    with Stamp(4, 2, fill=HILL):
        pass
    with Stamp(5, 2, fill=CAVE) as pen:
        pen.rounded_rectangle((1, 1, 10, 6), 2, CAVE_LIGHT)
        pen.rounded_rectangle((7, 9, 14, 13), 2, CAVE_LIGHT)
    with Stamp(6, 2, fill=INDOORS) as pen:
        for x in (0, 8):
            pen.line((x, 0, x, 15), INDOORS_DARK)
    with Stamp(7, 2, fill=EARTH_LIGHT) as pen:  # a beam
        pen.rectangle((0, 0, 15, 15), outline=EARTH_DARK)
        pen.line((1, 8, 14, 8), EARTH)
        pen.line((1, 1, 14, 1), CREAM)


def distance():
    with Stamp(0, 7, 8, 2, fill=HAZE) as pen:
        for x in range(8 * SIDE):
            turn = x * math.tau / (8 * SIDE)
            pen.line((x, 9 + round(5 * math.sin(2 * turn) + 3 * math.cos(turn)), x, 31), FAR_HILL)
            pen.line((x, 22 + round(7 * math.sin(turn + 2)), x, 31), HILL)
    with Stamp(8, 7, 3, 1, fill=SKY) as pen:
        for box in ((2, 7, 18, 19), (11, 1, 31, 21), (26, 5, 45, 21)):
            pen.ellipse(box, WHITE)
        pen.line((3, 15, 44, 15), HAZE)


def door(pen, x, y):
    pen.rounded_rectangle((x, y + 2, x + 15, y + 40), 7, EARTH, EARTH_DARK)
    for plank in (5, 10):
        pen.line((x + plank, y + 4, x + plank, y + 31), EARTH_DARK)
    pen.rectangle((x + 12, y + 18, x + 13, y + 19), GOLD)


def window(pen, x, y):
    pen.rectangle((x + 1, y + 1, x + 14, y + 14), SKY, EARTH_DARK)
    pen.line((x + 8, y + 1, x + 8, y + 14), EARTH_DARK)
    pen.line((x + 1, y + 8, x + 14, y + 8), EARTH_DARK)


def scenery():
    with Stamp(0, 3, 3, 4) as pen:  # a tree
        pen.polygon([(18, 63), (21, 56), (21, 30), (27, 30), (27, 56), (30, 63)], EARTH, EARTH_DARK)
        for x, y, radius in ((24, 15, 14), (12, 28, 11), (35, 28, 11), (24, 31, 11)):
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), LEAF_DARK)
            pen.ellipse((x - radius + 1, y - radius + 1, x + radius - 3, y + radius - 4), LEAF)
            pen.arc((x - radius + 4, y - radius + 4, x + 4, y + 4), 190, 280, LEAF_LIGHT, 2)
    with Stamp(3, 3, 5, 4) as pen:  # the cottage
        pen.rectangle((8, 28, 71, 64), CREAM, EARTH_DARK)
        pen.rectangle((54, 0, 61, 10), ROCK_LIGHT, EARTH_DARK)
        pen.polygon([(0, 29), (14, 6), (65, 6), (79, 29)], RED, RED_DARK)
        for y in (12, 18, 24):
            pen.line((18 - y * 0.62, y, 61 + y * 0.62, y), RED_DARK)
        door(pen, 32, 32)
        window(pen, 12, 36)
        window(pen, 52, 36)
    with Stamp(8, 3, rows=2) as pen:
        door(pen, 0, 0)
    with Stamp(9, 3) as pen:
        window(pen, 0, 0)
    with Stamp(10, 3, columns=2) as pen:  # a bush
        for box in ((1, 6, 14, 22), (17, 5, 30, 22), (8, 1, 23, 22)):
            pen.ellipse(box, LEAF, LEAF_DARK)
    with Stamp(9, 4) as pen:  # crystals
        for x, top in ((4, 8), (12, 10), (8, 3)):
            pen.polygon([(x - 2, 15), (x - 2, top + 3), (x, top), (x + 2, top + 3), (x + 2, 15)], WATER)
            pen.line((x - 1, top + 2, x - 1, 15), FOAM)


def hero(pen, frame):
    """Frame 0 stands, 1 to 4 run and 5 jumps."""
    stride = (1, 3, 0, -3, 0, 4)[frame]
    bob = int(frame in (2, 4))
    for reach, colour in ((-stride, ROCK_DARK), (stride, ROCK)):
        foot = 22 - 2 * (frame == 5 and reach > 0)
        pen.line((7, 17, 7 + reach, foot), colour, 3)
        pen.rectangle((6 + reach, foot, 9 + reach, foot + 1), EARTH_DARK)
    pen.rounded_rectangle((3, 10 + bob, 11, 18), 2, RED, INK)
    pen.line((7, 13 + bob, 7 - stride, 16), CREAM, 2)
    pen.ellipse((2, 1 + bob, 13, 11 + bob), CREAM, INK)
    pen.chord((2, bob, 13, 10 + bob), 165, 350, RED, INK)
    pen.line((8, 4 + bob, 15, 4 + bob), INK)
    pen.line((10, 6 + bob, 10, 7 + bob), INK)


def slime(pen, frame):
    pen.chord((1 - frame, 5 + 2 * frame, 14 + frame, 25 - 2 * frame), 180, 360, "#c068d8", INK)
    for x in (7, 11):
        pen.line((x, 10 + frame, x, 11 + frame), INK)
    pen.point((5, 8 + 2 * frame), WHITE)


def bat(pen, frame):
    tip = (2, 12)[frame]
    for shoulder, end in ((6, 0), (9, 15)):
        pen.polygon([(shoulder, 6), (end, tip), ((shoulder + end) // 2, 10), (shoulder, 10)], ROCK_LIGHT)
    pen.ellipse((5, 5, 10, 11), "#c068d8")
    pen.point([(6, 7), (9, 7)], GOLD)


def sprite(draw, frames, height):
    strip = Image.new("RGBA", (frames * SIDE, height))
    for frame in range(frames):
        image = Image.new("RGBA", (SIDE, height))
        draw(ImageDraw.Draw(image), frame)
        strip.paste(image, (frame * SIDE, 0))
    strip.save(HERE / f"{draw.__name__}.png", optimize=True)


ground(0, EARTH_DARK, EARTH, EARTH_LIGHT, top=(LEAF, LEAF_LIGHT))
ground(8, ROCK_DARK, ROCK, ROCK_LIGHT, top=(ROCK_LIGHT, FOAM))
for part in (slopes, things, animations, walls, distance, scenery):
    part()
tileset.save(HERE / "tiles.png", optimize=True)
sprite(hero, 6, 24)
sprite(slime, 2, SIDE)
sprite(bat, 2, SIDE)
