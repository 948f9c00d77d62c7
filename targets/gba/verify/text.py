"""Have the console run the text functions, one call after another."""

from collections.abc import Generator
from enum import IntEnum

from halfword.compiler.graphics.art import Colours
from halfword.targets.gba.verify import probe
from halfword.targets.gba.verify.headers import LinkedStruct
from halfword.targets.gba.verify.rom import Payload
from halfword.targets.gba.verify.screenshots import take_screenshots, unused_colour


class _Call(IntEnum):
    """In the order of probe_text.c."""

    START = 0
    CLEAR = 1
    ERASE = 2
    PRINT = 3
    PRINT_NUMBER = 4
    MEASURE = 5
    FIND_BOX = 6
    ERASE_FOUND_BOX = 7
    PRESENT = 8


class TextScript:
    """A list of calls, of which the first starts a canvas. Run it once, for its screenshots or its answers."""

    def __init__(self, font: LinkedStruct, tile_count: int = 1021) -> None:
        self._font = font
        self._payload = font.payload()
        self._calls: list[list[int]] = []
        self._add(_Call.START, tile_count)

    def clear(self) -> None:
        self._add(_Call.CLEAR)

    def erase(self, x0: int, y0: int, x1: int, y1: int) -> None:
        self._add(_Call.ERASE, x0, y0, x1, y1)

    def print(self, x: int, y: int, text: str | bytes) -> None:
        self._add(_Call.PRINT, x, y, self._string(text))

    def print_number(self, x: int, y: int, number: int, min_digits: int = 1) -> None:
        self._add(_Call.PRINT_NUMBER, x, y, number, min_digits)

    def measure(self, text: str | bytes) -> None:
        self._add(_Call.MEASURE, self._string(text))

    def find_box(self, x: int, y: int, text: str | bytes) -> None:
        self._add(_Call.FIND_BOX, x, y, self._string(text))

    def erase_found_box(self) -> None:
        self._add(_Call.ERASE_FOUND_BOX)

    def present(self) -> None:
        self._add(_Call.PRESENT)

    def screenshots(self, palette: Colours) -> Generator[Colours, None, None]:
        """Yield the screen at each `present`."""
        backdrop = unused_colour(palette)
        return take_screenshots(self._job(backdrop), backdrop)

    def answers(self) -> list[tuple[int, int]]:
        """Return each call's result and its cycles. The script must not `present`."""
        return [(result, cycles) for result, cycles in probe.on_console(self._job(0)).reshape(-1, 2).tolist()]

    def _add(self, call: _Call, *arguments: int) -> None:
        self._calls.append([call, *arguments, *[0] * (4 - len(arguments))])

    def _string(self, text: str | bytes) -> int:
        return self._payload.add((text.encode() if isinstance(text, str) else text) + b"\0")

    def _job(self, backdrop: int) -> Payload:
        calls = self._payload.add_words(self._calls)
        self._payload.add_words([probe.ProbeJob.TEXT, self._font.offset, backdrop, calls, len(self._calls)])
        return self._payload
