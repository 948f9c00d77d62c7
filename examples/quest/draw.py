"""Draw the spinning coin as a strip of frames, and the HUD's font as a glyph sheet."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter

HALF_WIDTHS = (6, 4, 1, 4)

CELL = 7  # a glyph of up to 5 by 5 pixels, and its outline
GLYPHS = """
.##. .#. ###. ###. #..# #### .##. #### .##. .##. .### #### #### ### #... #...# .##. .### #####
#..# ##. ...# ...# #..# #... #... ...# #..# #..# #... #... #... .#. #... ##..# #..# #... ..#..
#..# .#. .##. .##. #### ###. ###. ..#. .##. .### #... ###. ###. .#. #... #.#.# #..# .##. ..#..
#..# .#. #... ...# ...# ...# #..# .#.. #..# ...# #... #... #... .#. #... #..## #..# ...# ..#..
.##. ### #### ###. ...# ###. .##. .#.. .##. .##. .### #### #... ### #### #...# .##. ###. ..#..
"""


def draw_coin():
    image = Image.new("RGBA", (16 * len(HALF_WIDTHS), 16))
    pen = ImageDraw.Draw(image)
    for frame, half in enumerate(HALF_WIDTHS):
        left, right = 16 * frame + 7 - half, 16 * frame + 8 + half
        pen.ellipse((left, 1, right, 14), "#f8d030", "#805018")
        pen.line((left + half, 5, left + half, 10), "#fff8c0")
    return image


def draw_font():
    rows = [line.split() for line in GLYPHS.strip().splitlines()]
    ink = Image.new("L", (CELL * len(rows[0]), CELL))
    for y, row in enumerate(rows):
        for number, pixels in enumerate(row):
            for x, pixel in enumerate(pixels):
                ink.putpixel((CELL * number + 1 + x, 1 + y), 255 if pixel == "#" else 0)
    image = Image.new("RGBA", ink.size)
    image.paste("#282040", mask=ink.filter(ImageFilter.MaxFilter(3)))
    image.paste("#fff8c0", mask=ink)
    return image


draw_coin().save(Path(__file__).with_name("coin.png"), optimize=True)
draw_font().save(Path(__file__).with_name("small.png"), optimize=True)
