"""Have the console scroll over a background, and piece its screenshots together."""

import numpy as np

from halfword.compiler.arrays import Bools
from halfword.compiler.graphics.art import Colours
from halfword.compiler.graphics.cells import CELL
from halfword.targets.gba.verify.emulator import HEIGHT, WIDTH
from halfword.targets.gba.verify.headers import LinkedStruct
from halfword.targets.gba.verify.probe import ProbeJob
from halfword.targets.gba.verify.rom import Payload
from halfword.targets.gba.verify.screenshots import compare, take_screenshots, unused_colour

_MODES = ("regular", "affine", "mode3", "mode4", "every frame")  # in the order of probe_graphics.c
# Just short of a screen, so that most views are off the grid of cells.
_STEP_X = WIDTH - 2
_STEP_Y = HEIGHT - 1

_MAX_SPEED = 16  # pixels a frame
_DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_SPEEDS = (_MAX_SPEED, _MAX_SPEED, 8, 11, 1)  # of the frames in each direction
_JUMPS = 4
_WANDERING_FRAMES = 12  # after each jump


def screenshot_background(background: LinkedStruct, mode: str, palette: Colours, shape: tuple[int, ...]) -> Colours:
    """Return all of a background, `shape` pixels, as the console shows it while scrolling to and fro."""
    height, width = shape
    views = _views(width, height)
    backdrop = unused_colour(palette)
    payload = _job(background, None, mode, backdrop, views)
    whole = np.zeros(shape, np.uint16)
    screenshots = take_screenshots(payload, None if mode == "mode3" else backdrop)
    for (x, y), screenshot in zip(views, screenshots, strict=True):
        whole[y : y + HEIGHT, x : x + WIDTH] = screenshot[: height - y, : width - x]
    return whole


def check_every_frame(
    background: LinkedStruct, companion: LinkedStruct | None, palette: Colours, picture: Colours, is_streamed: Bools
) -> int:
    """Scroll a streamed map in each vertical blank, and compare the frame that follows. Return the count of frames.

    A `companion` is another map of the same tileset, which scrolls out of sight.
    """
    height, width = picture.shape
    views = _tour(is_streamed)
    backdrop = unused_colour(palette)
    screenshots = take_screenshots(_job(background, companion, "every frame", backdrop, views), backdrop, at_once=True)
    next(screenshots)  # the frame in which the view starts
    for frame, ((x, y), screenshot) in enumerate(zip(views, screenshots, strict=True)):
        expected = picture[np.arange(y, y + HEIGHT)[:, None] % height, np.arange(x, x + WIDTH) % width]
        compare(screenshot, expected, f"in frame {frame} of a scroll, with the view at ({x}, {y}), ")
    return len(views)


def _job(
    background: LinkedStruct, companion: LinkedStruct | None, mode: str, backdrop: int, views: list[tuple[int, int]]
) -> Payload:
    payload = background.payload()
    views_offset = payload.add_words(views)
    structs = background.offset, companion.offset if companion else 0
    payload.add_words([ProbeJob.BACKGROUND, *structs, _MODES.index(mode), backdrop, views_offset, len(views)])
    return payload


def _tour(is_streamed: Bools) -> list[tuple[int, int]]:
    """List views that go every way round the map's corner and round a streamed cell, and then jump among those."""
    random = np.random.default_rng(0)
    cells = np.argwhere(is_streamed if is_streamed.any() else ~is_streamed)[:, ::-1]
    centre = np.array([WIDTH, HEIGHT]) // 2
    first, *others = CELL * random.choice(cells, 1 + _JUMPS) - centre
    octagon = np.cumsum([np.multiply(way, speed) for way in _DIRECTIONS for speed in _SPEEDS], axis=0)
    octagon -= octagon.mean(axis=0).astype(int)
    paths = [octagon - centre, octagon + first]
    for start in others:
        steps = random.integers(-_MAX_SPEED, _MAX_SPEED, (_WANDERING_FRAMES, 2), endpoint=True)
        paths.append(start + np.cumsum(steps, axis=0))
    return [(x, y) for x, y in np.concatenate(paths).tolist()]


def _views(width: int, height: int) -> list[tuple[int, int]]:
    """List the top left corners of views that cover a picture, with every other row from right to left."""
    lefts = list(range(0, width, _STEP_X)) if width > WIDTH else [0]
    tops = list(range(0, height, _STEP_Y)) if height > HEIGHT else [0]
    views = []
    for top in tops:
        views += [(left, top) for left in lefts]
        lefts.reverse()
    return views
