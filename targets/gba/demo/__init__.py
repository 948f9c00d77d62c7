"""The playable demo. Products add what they have, and it is laid out after main.c in one ROM."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import Diagnostic, error
from halfword.compiler.graphics.cutout import Cutout
from halfword.compiler.graphics.sprite import Sprite
from halfword.compiler.lines.model import WORLDS, Bank, Flag
from halfword.compiler.options import QUERY_BOX
from halfword.formats import grid, lnd
from halfword.formats.tileset import HardwareTileset
from halfword.targets.gba.demo import actor
from halfword.targets.gba.demo.scenery import DemoLayer, DemoStream, add_scenery
from halfword.targets.gba.grid_cost import choose_grid
from halfword.targets.gba.hardware import PLAYFIELD
from halfword.targets.gba.products.background import PictureFile
from halfword.targets.gba.verify.rom import Payload, compile_program, link

FOLDER = Path(__file__).parent

_MAX_ROOM_SIDE = 65536
_PLATFORM_SPACING = 48
_HEADROOM = 64  # above a bare room's top platform
_FRICTION = 64


class DemoLevel(NamedTuple):
    """A level's compiled files."""

    name: str
    bank: bytes
    grids: list[bytes]  # one for each world
    size: tuple[int, int]
    start: tuple[int, int] | None = None


class _Stage(NamedTuple):
    level: DemoLevel
    layers: list[DemoLayer]


class Demo:
    """Gathers levels, backgrounds and an actor, and makes a ROM of them."""

    def __init__(self, start: tuple[int, int] | None) -> None:
        self._start = start
        self._levels: list[DemoLevel] = []
        self._layers: list[DemoLayer] = []
        self._actor: Sprite | Cutout | None = None
        self._top_down: set[str] = set()
        self._left_out: list[Diagnostic] = []

    def add_level(self, level: DemoLevel) -> None:
        """Add a level to play."""
        self._levels.append(level)

    def add_background(self, picture: PictureFile, tileset: HardwareTileset, stream: DemoStream | None = None) -> None:
        """Add a map, to go behind a level or to be walked over by itself."""
        self._layers.append(DemoLayer(picture, tileset, stream))

    def add_actor(self, name: str, figure: Sprite | Cutout) -> None:
        """Offer a figure for the player. The first that fits is taken."""
        if self._actor:
            self.leave_out(name, "the demo has one actor")
        elif not actor.fits(figure):
            self.leave_out(name, f"the demo's actor has {actor.ROOM}")
        else:
            self._actor = figure

    def see_from_above(self, name: str) -> None:
        """Have the level and the background with that name walked from above."""
        self._top_down.add(name)

    def leave_out(self, name: str, reason: str) -> None:
        """Note something that the demo cannot show."""
        self._left_out.append(Diagnostic(f"is left out: {reason}", file=name))

    def rom(self, warn: Callable[[Diagnostic], None]) -> bytes:
        """Make the ROM, and tell `warn` what was left out."""
        stages = self._stages()
        if self._start:
            stages[0] = stages[0]._replace(level=_starting_at(stages[0].level, self._start))
        payload = Payload()
        words = [*actor.actor_words(payload, self._actor), len(stages)]
        for stage in stages:
            words += self._stage_words(payload, stage)
        payload.add_words(words)
        for warning in dict.fromkeys(self._left_out):
            warn(warning)
        return link(compile_program(*sorted(FOLDER.glob("*.c"))), payload)

    def _stages(self) -> list[_Stage]:
        """Put each background behind its level, and give one that has no level a bare room."""
        levels = [_Stage(level, []) for level in self._levels]
        rooms = []
        for layer in self._layers:
            if owners := self._owners(layer.name, levels):
                max(owners, key=lambda stage: len(stage.level.name)).layers.append(layer)
            else:
                size = layer.picture.width, layer.picture.height
                room = _top_down_room(layer.name, size) if layer.name in self._top_down else _side_on_room(size)
                rooms.append(_Stage(room, [layer]))
        if not (levels or rooms or self._actor):
            raise error("there is nothing to play", "compile a level, a background or a sprite for the console")
        return [*levels, *rooms] or [_Stage(_side_on_room(PLAYFIELD.screen), [])]

    def _owners(self, name: str, stages: list[_Stage]) -> list[_Stage]:
        """Find the levels that a background could go behind: those whose name it starts with, or the only one."""
        if name in self._top_down:
            return [stage for stage in stages if stage.level.name == name]
        side_on = [stage for stage in stages if stage.level.name not in self._top_down]
        return [stage for stage in side_on if name.startswith(stage.level.name) or len(side_on) == 1]

    def _stage_words(self, payload: Payload, stage: _Stage) -> list[int]:
        """Add a stage's files to the payload, and return main.c's `stage`."""
        level = stage.level
        grids = [0, 0]
        scenery = [0, 0]
        for world, data in enumerate(level.grids):
            other_world = WORLDS[1 - world]
            layers = [layer for layer in stage.layers if other_world not in layer.name.lower()]
            grids[world] = payload.add(data)
            scenery[world] = add_scenery(payload, layers, level.size, self.leave_out)
        start = [True, *level.start] if level.start else [False, 0, 0]
        return [payload.add(level.bank), *grids, *scenery, *level.size, *start, level.name in self._top_down]


def _starting_at(level: DemoLevel, start: tuple[int, int]) -> DemoLevel:
    x, y = start
    width, height = level.size
    if not (0 <= x <= width and 0 <= y <= height):
        raise error(f"the start {start} is outside the level, which is {width} by {height}")
    return level._replace(start=start)


def _side_on_room(size: tuple[int, int]) -> DemoLevel:
    """Make a room with platforms all the way up, so that all of a picture can be seen."""
    right, bottom = _far_corner(size)
    heights = range(bottom - _PLATFORM_SPACING, _HEADROOM - 1, -_PLATFORM_SPACING)
    return _room("", right, bottom, [(0, y, right, y, Flag.ONE_WAY) for y in heights])


def _top_down_room(name: str, size: tuple[int, int]) -> DemoLevel:
    right, bottom = _far_corner(size)
    return _room(name, right, bottom, [(0, 0, right, 0, Flag.STOPS_UP)])


def _far_corner(size: tuple[int, int]) -> tuple[int, int]:
    width, height = np.clip(size, PLAYFIELD.screen, _MAX_ROOM_SIDE).tolist()
    return width - 1, height - 1


def _room(name: str, right: int, bottom: int, inner_lines: list[tuple[int, int, int, int, Flag]]) -> DemoLevel:
    floor = 0, bottom, right, bottom, Flag(0)
    left_wall = 0, 0, 0, bottom, Flag.STOPS_UP | Flag.STOPS_LEFT
    right_wall = right, 0, right, bottom, Flag(0)
    bank = Bank.merge([np.array([(*line, _FRICTION) for line in (floor, left_wall, right_wall, *inner_lines)])])
    line_grid = choose_grid(bank, 0, (right, bottom), QUERY_BOX)
    return DemoLevel(name, lnd.write(bank), [grid.write(line_grid)], (right + 1, bottom + 1))
