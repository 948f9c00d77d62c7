"""What the demo ROM says of its actor, and walks that both it and the desktop example are taken on."""

import math

from halfword.targets.gba.verify.emulator import EWRAM
from support import ROOT

VALLEY = ROOT / "examples" / "valley"
LDTK_ROOMS = ["Your_typical_2D_platformer", "Top", "Bottom", "World_Level_3"]


def _words(console):
    return console.words(EWRAM)[0x3FF00 // 4 :][:9].tolist()


def status(console):
    x, y, touched, world, stage, deaths, *_ = _words(console)
    return {"at": (x / 256, y / 256), "touched": touched, "world": world, "stage": stage, "deaths": deaths}


class Pilot:
    """Holds keys. A subclass has `run`, `screen`, `room`, `feet` in that room, `taken`, `broken` and `deaths`."""

    def hold(self, keys, until, patience=600):
        for _ in range(patience):
            if until():
                return
            self.run(1, keys)
        raise AssertionError(f"holding {keys!r} led only to {self.feet} in {self.room}")

    def walk_to(self, x):
        """Run most of the way, coast to a stop, and then tap."""
        way = 1 if x > self.feet[0] else -1
        key = "right" if way > 0 else "left"
        self.hold(key, lambda: way * (x - self.feet[0]) <= 10)
        self.run(30)
        for _ in range(40):
            if way * (x - self.feet[0]) <= 1:
                return
            self.press(key, frames=1)
        raise AssertionError(f"walking to {x} led only to {self.feet} in {self.room}")

    def go_to(self, room, keys):
        self.hold(keys, lambda: self.room == room)

    def reach(self, x, y, keys):
        self.hold(keys, lambda: math.dist(self.feet, (x, y)) < 1)
        self.run(10, keys)
        self.run(10)

    def press(self, keys, frames=2):
        self.run(frames, keys)
        self.run(4)

    def jump(self):
        """Jump on the spot, and return the height."""
        start = top = self.feet[1]
        for _ in range(60):
            self.run(1, "a")
            top = min(top, self.feet[1])
        self.run(2)
        return start - top


class RomPilot(Pilot):
    def __init__(self, console, names):
        self.run = console.run
        self.screen = console.screen
        self._console = console
        self._names = names
        self.run(20)
        self.press("select")  # which hides the lines

    room = property(lambda self: self._names[status(self._console)["stage"]])
    feet = property(lambda self: status(self._console)["at"])
    deaths = property(lambda self: status(self._console)["deaths"])
    taken = property(lambda self: _words(self._console)[7])
    broken = property(lambda self: _words(self._console)[8])


GOLD, BLOCK, FOAM = (31, 26, 6), (26, 16, 4), (25, 30, 31)  # five bits to a channel


def shown(pilot, colour, x, y):
    """Count the pixels of a colour in the 16 by 16 tile at (x, y) of the room. The actor must be on the ground."""
    width, height = (240, 160) if pilot.room == "cottage" else (480, 192)
    left = x - min(max(int(pilot.feet[0]) - 120, 0), width - 240)
    top = y - (height - 160)
    assert 0 <= left <= 224
    return int((pilot.screen()[top : top + 16, left : left + 16] == colour).all(axis=2).sum())


def walk_the_valley(pilot):
    """Go through a door and over an edge, take a coin and break a block, and come back to find them gone."""
    assert pilot.room == "meadow"
    pilot.walk_to(120)
    assert pilot.room == "meadow"
    pilot.press("up")
    assert (pilot.room, round(pilot.feet[0]), round(pilot.feet[1])) == ("cottage", 56, 144)
    assert shown(pilot, GOLD, 112, 128)
    pilot.walk_to(140)
    assert pilot.taken == 1
    assert not shown(pilot, GOLD, 112, 128)
    pilot.walk_to(56)
    pilot.press("up")
    assert (pilot.room, round(pilot.feet[0])) == ("meadow", 120)

    pilot.walk_to(232)
    assert shown(pilot, BLOCK, 224, 96) > 100
    assert abs(pilot.jump() - 24) < 2  # its head meets the block
    assert pilot.broken == 1
    assert not shown(pilot, BLOCK, 224, 96)

    pilot.go_to("lake", "right")
    assert pilot.feet[0] < 4
    pilot.walk_to(40)
    waves = set()
    for _ in range(8):
        waves.add((pilot.screen()[128:144, 80:96] == FOAM).all(axis=2).tobytes())
        pilot.run(6)
    assert len(waves) == 4
    pilot.go_to("meadow", "left")

    pilot.walk_to(232)
    assert [shown(pilot, BLOCK, x, 96) > 100 for x in (208, 224, 240)] == [True, False, True]
    assert pilot.jump() > 55  # through the gap
    assert pilot.broken == 1
    pilot.walk_to(120)
    pilot.press("up")
    assert pilot.room == "cottage"
    assert not shown(pilot, GOLD, 112, 128)
    assert shown(pilot, GOLD, 144, 48)
    pilot.press("up")
    assert (pilot.room, pilot.deaths) == ("meadow", 0)


def visit_the_cave(pilot):
    """Break the lake's floor, fall into the cave, and die on its spikes."""
    pilot.go_to("lake", "right")
    pilot.walk_to(230)
    pilot.run(20, "right a")
    pilot.run(40)
    pilot.walk_to(296)
    pilot.press("b")
    assert pilot.broken == 0
    pilot.press("down b")
    assert pilot.broken == 1
    pilot.go_to("cave", "")
    pilot.run(60)
    entrance = pilot.feet
    pilot.walk_to(330)
    pilot.hold("left", lambda: pilot.deaths)
    pilot.run(4)
    assert pilot.room == "cave"
    assert math.dist(pilot.feet, entrance) < 1


def tour_the_ldtk_sample(pilot):
    """Reach every room, by ladders that cross edges."""
    pilot.walk_to(328)
    pilot.go_to("Bottom", "down")
    pilot.reach(248, 176, "down")
    pilot.go_to(LDTK_ROOMS[0], "up")
    pilot.reach(328, 272, "up")
    pilot.walk_to(408)
    pilot.reach(408, 144, "up")
    pilot.walk_to(520)
    pilot.run(30, "right a")
    pilot.walk_to(690)
    pilot.run(12, "right a")
    pilot.go_to("Top", "up")
    pilot.reach(360, 336, "up")
    pilot.go_to(LDTK_ROOMS[0], "down")
    pilot.reach(712, 128, "down")
    pilot.run(30, "right a")
    pilot.go_to("World_Level_3", "right")
    assert pilot.deaths == 0
