"""The playable demo: asset kinds add what they have, and it is laid out for main.c."""

from pathlib import Path

from halfword.compiler.diagnostics import error
from halfword.targets.gba.verify import rom

FOLDER = Path(__file__).parent


class Demo:
    def __init__(self, start: tuple[int, int] | None) -> None:
        self._start = start
        self._payload = rom.Payload()
        self._stages: list[list[int]] = []

    def add_level(self, bank: bytes, grids: list[bytes], size: tuple[int, int]) -> None:
        if (
            self._start
            and not self._stages
            and not all(0 <= at <= side for at, side in zip(self._start, size, strict=True))
        ):
            raise error(f"the start {self._start} is outside the level, which is {size[0]} by {size[1]}")
        places = [self._payload.add(grid) for grid in grids]
        self._stages.append([self._payload.add(bank), *[*places, 0][:2], *size])

    def rom(self) -> bytes:
        if not self._stages:
            raise error("there is no level to play", "compile one with its lnd and grid")
        header = [bool(self._start), *(self._start or (0, 0)), len(self._stages)]
        self._payload.add_words([*header, *(word for stage in self._stages for word in stage)])
        return rom.link(rom.compile_program(*sorted(FOLDER.glob("*.c"))), self._payload)
