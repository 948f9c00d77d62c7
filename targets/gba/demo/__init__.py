"""The playable demo: asset kinds add what they have, and it is laid out for main.c."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from halfword.compiler.diagnostics import Diagnostic, error
from halfword.compiler.graphics.cutout import Cutout, sheet_of
from halfword.compiler.graphics.sprite import Sprite
from halfword.compiler.lines.model import WORLDS, Bank
from halfword.formats import graphics, grid, lnd, rig
from halfword.targets.gba.demo.scenery import Picture, add_scenery
from halfword.targets.gba.grid_cost import choose_grid
from halfword.targets.gba.verify.rom import Payload, compile_program, link

FOLDER = Path(__file__).parent

# What the view of the lines and the text leave to the actor.
_ACTOR_BYTES, _ACTOR_OBJECTS, _ACTOR_COLOURS = (1024 - 768 - 24) * 32, 128 - 20 - 32, 240
_ACTIONS = ("^(stand|idle)", "^(run|walk)", "^(jump|fall)", "^climb")  # the tags to look for


class _Level(NamedTuple):
    name: str
    bank: bytes
    grids: list[bytes]
    size: tuple[int, int]
    start: tuple[int, int] | None = None


_Stage = tuple[_Level, list[Picture]]


class Demo:
    def __init__(self, start: tuple[int, int] | None) -> None:
        self._start = start
        self._levels: list[_Level] = []
        self._pictures: list[Picture] = []
        self._actor: Sprite | Cutout | None = None
        self._from_above: set[str] = set()
        self._left_out: list[Diagnostic] = []

    def add_level(
        self, name: str, bank: bytes, grids: list[bytes], size: tuple[int, int], start: tuple[int, int] | None
    ) -> None:
        self._levels.append(_Level(name, bank, grids, size, start))

    def add_background(self, picture: Picture) -> None:
        self._pictures.append(picture)

    def add_actor(self, name: str, drawn: Sprite | Cutout) -> None:
        sprite = sheet_of(drawn)
        objects = max(len(pose.objects) for pose in sprite.poses)
        if self._actor:
            self.leave_out(name, "the demo has one actor")
        elif sprite.peak_bytes > _ACTOR_BYTES or objects > _ACTOR_OBJECTS or len(sprite.palette) > _ACTOR_COLOURS:
            room = f"{_ACTOR_BYTES:,} bytes of VRAM, {_ACTOR_OBJECTS} objects and {_ACTOR_COLOURS} colours"
            self.leave_out(name, f"the demo's actor has {room}")
        else:
            self._actor = drawn

    def see_from_above(self, name: str) -> None:
        """Of the level and the picture with that name."""
        self._from_above.add(name)

    def leave_out(self, name: str, reason: str) -> None:
        self._left_out.append(Diagnostic(f"is left out: {reason}", file=name))

    def rom(self, warn: Callable[[Diagnostic], None]) -> bytes:
        payload, stages = Payload(), self._stages()
        size = stages[0][0].size
        if self._start and not all(0 <= at <= side for at, side in zip(self._start, size, strict=True)):
            raise error(f"the start {self._start} is outside the level, which is {size[0]} by {size[1]}")
        words = [*self._add_actor(payload), len(stages)]
        for level, pictures in stages:
            grids, scenery = [0, 0], [0, 0]
            for world, data in enumerate(level.grids):
                shown = [picture for picture in pictures if WORLDS[1 - world] not in picture.name.lower()]
                grids[world], scenery[world] = (
                    payload.add(data),
                    add_scenery(payload, shown, level.size, self.leave_out),
                )
            start = (self._start if level is stages[0][0] else None) or level.start
            words += [
                payload.add(level.bank),
                *grids,
                *scenery,
                *level.size,
                bool(start),
                *(start or (0, 0)),
                level.name in self._from_above,
            ]
        payload.add_words(words)
        for warning in dict.fromkeys(self._left_out):
            warn(warning)
        return link(compile_program(*sorted(FOLDER.glob("*.c"))), payload)

    def _stages(self) -> list[_Stage]:
        """A picture goes behind the level whose name it starts with, or the only level. Others get a bare room."""
        stages: list[_Stage] = [(level, []) for level in self._levels]
        for picture in self._pictures:
            levels, above = stages[: len(self._levels)], picture.name in self._from_above
            owners = (
                [stage for stage in levels if stage[0].name == picture.name] if above else self._behind(picture, levels)
            )
            if owners:
                max(owners, key=lambda stage: len(stage[0].name))[1].append(picture)
            else:
                stages.append((_room(picture.size, picture.name * above), [picture]))
        if not (stages or self._actor):
            raise error("there is nothing to play", "compile a level, a background or a sprite for the console")
        return stages or [(_room((240, 160)), [])]

    def _behind(self, picture: Picture, stages: list[_Stage]) -> list[_Stage]:
        side_on = [stage for stage in stages if stage[0].name not in self._from_above]
        return [stage for stage in side_on if picture.name.startswith(stage[0].name) or len(side_on) == 1]

    def _add_actor(self, payload: Payload) -> list[int]:
        if not self._actor:
            return [0] * (7 + len(_ACTIONS))
        sprite = sheet_of(self._actor)
        names = [tag.name.lower() for tag in sprite.tags]
        tags: list[int] = []
        for action in _ACTIONS:
            tags.append(next((n for n, name in enumerate(names) if re.match(action, name)), tags[0] if tags else 0))
        frame = sprite.tags[tags[0]].frames[0]
        (colours, _, top), mirror = self._actor.picture(frame), sprite.poses[frame].mirror
        files = *rig.write(self._actor, "none"), graphics.write_palette(sprite.palette)
        return [
            *map(payload.add, files),
            len(sprite.palette),
            mirror // 2,
            top + len(colours),
            mirror - mirror // 2,
            *tags,
        ]


def _room(size: tuple[int, int], name: str = "") -> _Level:
    """A floor and two walls, with a platform every 48 pixels up, so that all of a picture can be seen.

    One with a name is seen from above, and has a fourth wall instead.
    """
    right, bottom = (min(max(side, least), 65536) - 1 for side, least in zip(size, (240, 160), strict=True))
    lines = [(0, bottom, right, bottom, 0, 64), (0, 0, 0, bottom, 3, 64), (right, 0, right, bottom, 0, 64)]
    lines += [(0, 0, right, 0, 1, 64)] if name else [(0, y, right, y, 4, 64) for y in range(bottom - 48, 63, -48)]
    bank = Bank.merge([np.array(lines)])
    return _Level(
        name, lnd.write(bank), [grid.write(choose_grid(bank, 0, (right, bottom), (32, 48)))], (right + 1, bottom + 1)
    )
