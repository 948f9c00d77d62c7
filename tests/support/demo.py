"""What the demo ROM says of its actor, and a walk that any player of the example valley can be taken on."""

from halfword.targets.gba.verify.emulator import EWRAM
from support import ROOT

VALLEY = ROOT / "examples" / "valley"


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
        way = 1 if x > self.feet[0] else -1
        self.hold("right" if way > 0 else "left", lambda: way * (x - self.feet[0]) <= 2)
        self.run(30)

    def go_to(self, room, keys):
        self.hold(keys, lambda: self.room == room)

    def press(self, keys):
        self.run(2, keys)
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
    assert 23 <= pilot.jump() <= 25  # its head meets the block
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
    pilot.walk_to(120)
    pilot.press("up")
    assert pilot.room == "cottage"
    assert not shown(pilot, GOLD, 112, 128)
    assert shown(pilot, GOLD, 144, 48)
    pilot.press("up")

    pilot.walk_to(232)
    pilot.jump()  # at most, that meets a corner of the next block
    assert pilot.deaths == 0
