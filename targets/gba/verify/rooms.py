"""Have the console read a table of rooms and go through them, by their generated sources.

probe_rooms.c is the other end.
"""

from collections.abc import Generator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from halfword.compiler.arrays import Ints
from halfword.compiler.graphics.art import Colours
from halfword.targets.gba.link import sources
from halfword.targets.gba.link.unit import stored_unit
from halfword.targets.gba.products.room_table import RoomTable
from halfword.targets.gba.products.room_table.declare import set_variable
from halfword.targets.gba.symbols import spelled_out_symbol as symbol
from halfword.targets.gba.verify import probe, rom
from halfword.targets.gba.verify.headers import link_addresses
from halfword.targets.gba.verify.screenshots import take_screenshots
from halfword.targets.gba.verify.stage import scene_units
from halfword.targets.stored import StoredAsset


class RoomAction(IntEnum):
    """What a script can do, in the order of probe_rooms.c."""

    END = 0
    READ = 1  # the room's record, neighbours and fields, and its level's pieces
    SUM = 2  # the bytes of a file, given its position in hw_room_assets and its size
    AT = 3  # find the room at a pixel of this one's world
    BEGIN = 4
    FOLLOW = 5  # a link
    CROSS = 6  # from a pixel of the room's level
    ENTER = 7  # and put the camera at a point


class RoomCommand(NamedTuple):
    """An action, which starts in a room."""

    action: RoomAction
    room: int
    a: int = 0
    b: int = 0


class LinkedRooms:
    """A table of rooms with all of their assets, as a game has them."""

    def __init__(self, table: RoomTable, asset: StoredAsset) -> None:
        unit = stored_unit(asset, "asm")
        levels = [stored_unit(asset.neighbour(room.level), "asm") for room in table.rooms]
        scenes = scene_units([asset.neighbour(room.scene) for room in table.rooms if room.scene])
        files: dict[str, str] = {}
        for each in (unit, *levels, *scenes):
            files |= sources.asset_sources(each, symbol)
        variable = set_variable(asset.record.name, symbol)
        self._image, (self._offset,) = link_addresses(files, [sources.header_name(unit, symbol)], [], [variable])
        self._piece_bytes = table.piece_bytes

    def answers(self, commands: Sequence[RoomCommand]) -> Ints:
        """Return the words that some commands emit. Entering a room emits its cycles, with every piece switched."""
        return probe.on_console(self._payload(commands, is_presented=False))

    def screenshots(self, commands: Sequence[RoomCommand]) -> Generator[Colours, None, None]:
        """Yield the screen of each room that is entered, in a new game."""
        return take_screenshots(self._payload(commands, is_presented=True), backdrop=None)

    def _payload(self, commands: Sequence[RoomCommand], is_presented: bool) -> rom.Payload:
        payload = rom.Payload()
        payload.add(self._image)
        pieces = payload.add(bytes([0 if is_presented else 0xFF]) * self._piece_bytes)
        script = payload.add_words(np.append(commands, RoomAction.END))
        payload.add_words([probe.ProbeJob.ROOMS, self._offset, pieces, script, is_presented])
        return payload
