"""Draw the spinning coin, as a strip of frames."""

from pathlib import Path

from PIL import Image, ImageDraw

HALF_WIDTHS = (6, 4, 1, 4)

image = Image.new("RGBA", (16 * len(HALF_WIDTHS), 16))
pen = ImageDraw.Draw(image)
for frame, half in enumerate(HALF_WIDTHS):
    left, right = 16 * frame + 7 - half, 16 * frame + 8 + half
    pen.ellipse((left, 1, right, 14), "#f8d030", "#805018")
    pen.line((left + half, 5, left + half, 10), "#fff8c0")
image.save(Path(__file__).with_name("coin.png"), optimize=True)
