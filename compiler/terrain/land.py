"""The land types."""

from enum import IntEnum


class Land(IntEnum):
    FLOOD = 0
    LAND = 1
    MOUNT = 2
    MISSING = 3


LANDS = {"Flood": Land.FLOOD, "Land": Land.LAND, "Mount": Land.MOUNT}
