"""Draw the meadow's tileset. The map itself is edited in Tiled."""

from pathlib import Path

from PIL import Image, ImageDraw

EARTH, STONE, GRASS, WOOD, GOLD, HILL = "#805030", "#603820", "#48b048", "#d0a060", "#f8d030", "#78b0c0"

image = Image.new("RGBA", (16 * 7, 16))
pen = ImageDraw.Draw(image)
pen.rectangle((0, 0, 31, 15), EARTH)
pen.rectangle((16, 0, 31, 3), GRASS)
pen.polygon([(32, 15), (47, 0), (47, 15)], GRASS)
pen.polygon([(36, 15), (47, 4), (47, 15)], EARTH)
for x, y in ((2, 6), (10, 11), (19, 9), (27, 12), (43, 12)):
    pen.rectangle((x, y, x + 2, y + 1), STONE)
for part in ((50, 0, 51, 15), (60, 0, 61, 15), (50, 3, 61, 4), (50, 11, 61, 12)):
    pen.rectangle(part, WOOD)
pen.ellipse((68, 3, 75, 12), GOLD, STONE)
pen.polygon([(80, 15), (95, 0), (95, 15)], HILL)
pen.rectangle((96, 0, 111, 15), HILL)
image.save(Path(__file__).with_name("tiles.png"), optimize=True)
