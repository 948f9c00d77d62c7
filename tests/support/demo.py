"""What the demo ROM says of its actor."""

from halfword.targets.gba.verify.emulator import EWRAM


def status(console):
    x, y, touched, world, stage, deaths, _ = console.words(EWRAM)[0x3FF00 // 4 :][:7].tolist()
    return {"at": (x / 256, y / 256), "touched": touched, "world": world, "stage": stage, "deaths": deaths}
