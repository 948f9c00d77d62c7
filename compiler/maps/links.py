"""Where a field leads when it leaves its level. Records hold these, so this module imports no numpy."""

from msgspec import Struct


class Link(Struct, frozen=True):
    """Another level, or an object in one."""

    room: str  # an LDtk level's iid; or a Tiled map's path, with forward slashes, from the folder of this map
    object: str = ""  # the key of an object there, if the field names one
    by_name: bool = False  # `room` is instead a room's name, as a text field spells it
