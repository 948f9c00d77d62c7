"""Ways of showing graphics that several kinds' `preview` and `inspect` share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from halfword.compiler.arrays import Bytes
from halfword.compiler.graphics.art import BANK, OPAQUE, Colours, colour_name, to_rgba
from halfword.compiler.graphics.frames import Rect
from halfword.tools.kinds.contract import Options

MOST_PIXELS = 64_000_000
_BACKGROUND, _PANEL, _INK = "#14161e", "#2a2e3e", "#c8c8c8"
PAPER = "#8890a0"
_GAP, _CAPTION = 6, 14

Ring = Sequence[Sequence[float]]


class Panel(NamedTuple):
    caption: str
    rgba: Bytes
    corner: tuple[int, int]  # of `rgba`, from the origin that all panels share
    rings: Sequence[tuple[Ring, str]]  # closed outlines from that origin, and their colours


def image_of(colours: Colours, options: Options) -> Image.Image:
    scale = min(options.scale or 1, math.sqrt(MOST_PIXELS / colours.size))
    return magnified(Image.fromarray(to_rgba(colours)), scale)


def magnified(image: Image.Image, scale: float) -> Image.Image:
    return image.resize((math.ceil(image.width * scale), math.ceil(image.height * scale)), Image.Resampling.NEAREST)


def swatches(palette: Colours) -> Colours:
    return (palette.reshape(-1, BANK) | OPAQUE).repeat(16, axis=0).repeat(16, axis=1)


def outline_of(box: Rect) -> Ring:
    x, y, width, height = box
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def contact_sheet(panels: Sequence[Panel], options: Options) -> Image.Image:
    """Panels of one size, with their origins in one place and marked. Small art is enlarged."""
    points = [(0.0, 0.0)]
    for panel in panels:
        points += [(x, y) for ring, _ in panel.rings for x, y in ring]
        points += [(x, y) for x, y in outline_of((*panel.corner, panel.rgba.shape[1], panel.rgba.shape[0]))]
    low, size = np.min(points, axis=0), np.maximum(np.ptp(points, axis=0), 8)
    scale = options.scale or min(max(256 // size.max(), 1), 6)
    scale = min(scale, math.sqrt(MOST_PIXELS / (size.prod() * len(panels))))
    width, height = (math.ceil(side * scale) + 1 for side in size)
    step_x, step_y = width + _GAP, height + _CAPTION + _GAP
    columns = min(len(panels), math.ceil(math.sqrt(1.6 * len(panels) * step_y / step_x)))
    sheet = Image.new("RGB", (columns * step_x + _GAP, math.ceil(len(panels) / columns) * step_y + _GAP), _BACKGROUND)
    draw, font = ImageDraw.Draw(sheet, "RGBA"), ImageFont.load_default()
    for number, panel in enumerate(panels):
        x, y = _GAP + number % columns * step_x, _GAP + number // columns * step_y
        origin = np.array([x, y]) - low * scale
        draw.rectangle((x, y, x + width - 1, y + height - 1), _PANEL)
        if panel.rgba.size:
            art = magnified(Image.fromarray(panel.rgba), scale)
            left, top = (origin + np.multiply(panel.corner, scale)).astype(int).tolist()
            sheet.paste(art, (left, top), art)
        for ring, colour in panel.rings:
            draw.line((origin + np.array([*ring, ring[0]]) * scale).ravel().tolist(), colour)
        for arm in np.eye(2) * 3:
            draw.line([*(origin - arm), *(origin + arm)], "#ffffff")
        draw.text((x, y + height + 1), panel.caption[: step_x // 6], _INK, font)
    return sheet


def gallery(pictures: Sequence[tuple[str, Image.Image]], columns: int = 0) -> Image.Image:
    """Captioned pictures in a grid, on a grey that both light and dark art show against."""
    width, height = (max(image.size[axis] for _, image in pictures) for axis in (0, 1))
    step_x, step_y = max(width, 96) + _GAP, height + _CAPTION + _GAP
    columns = min(len(pictures), columns or math.ceil(math.sqrt(1.6 * len(pictures) * step_y / step_x)))
    sheet = Image.new("RGB", (columns * step_x + _GAP, math.ceil(len(pictures) / columns) * step_y + _GAP), _BACKGROUND)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default()
    for number, (caption, image) in enumerate(pictures):
        x, y = _GAP + number % columns * step_x, _GAP + number // columns * step_y
        draw.rectangle((x, y, x + step_x - _GAP - 1, y + height - 1), PAPER)
        corner = x + (step_x - _GAP - image.width) // 2, y + (height - image.height) // 2
        sheet.paste(image, corner, image if image.mode == "RGBA" else None)
        draw.text((x, y + height + 1), one_row(caption)[: step_x // 5], _INK, font)
    return sheet


def one_row(text: str) -> str:
    return " ".join(text.split())


def describe_palette(palette: Colours, first_bank: int, style: str) -> object:
    banks = [list(map(colour_name, bank)) for bank in palette.reshape(-1, BANK)]
    text = "".join(f"bank {number}: {' '.join(bank)}\n" for number, bank in enumerate(banks, first_bank))
    return {"text": text, "json": {"first_bank": first_bank, "banks": banks}}.get(style)


def describe_tiles(tiles: Bytes, bpp: int, style: str) -> object:
    rows = (tile.tobytes().hex() for tile in tiles)
    digits = (row if bpp == 8 else row[1::2] for row in rows)
    text = "".join(
        f"{n}: {' '.join(row[at : at + 2 * bpp] for at in range(0, len(row), 2 * bpp))}\n"
        for n, row in enumerate(digits)
    )
    return {
        "text": f"{len(tiles)} tiles at {bpp} bpp, row by row\n{text}",
        "json": {"bpp": bpp, "tiles": tiles.tolist()},
    }.get(style)
