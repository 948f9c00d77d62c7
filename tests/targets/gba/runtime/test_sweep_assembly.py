"""The assembly that moves bodies and casts rays gives exactly what the C does."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from halfword.targets.gba.verify import rom
from halfword.targets.gba.verify.emulator import EWRAM, running
from halfword.tools import api
from support import CAVERN
from support.runtime import CROWDED, Body

STEPS = 2000  # as in mover_walk.c
MAX_SECONDS = 60  # of the console's time


@cache
def walked(flags):
    files = api.level(*CAVERN, name="l", emit=["lnd", "grid"]).files
    payload = rom.Payload()
    payload.add_words([payload.add(files["l.lnd"]), payload.add(files["l_alpha.grid"])])
    program = rom.compile_program(Path(__file__).with_name("mover_walk.c"), flags=tuple(flags.split()))
    with running(rom.link(program, payload)) as console:
        for _ in range(MAX_SECONDS):
            console.run(60)
            if console.words(EWRAM)[0]:
                return console.words(EWRAM)[1 : 1 + 22 * STEPS].reshape(STEPS, -1).copy()
    raise AssertionError("the walk did not finish")


def test_the_walk_sets_every_flag_below_crowded():
    touched = walked("-DHW_NO_ASSEMBLY")[:, Body.touched.offset // 4]
    assert np.bitwise_or.reduce(touched) % CROWDED == CROWDED - 1


@pytest.mark.parametrize("level", ["-O2", "-Os", "-O2 -flto -flto-partition=max"])
def test_among_random_movers(level):
    assert (walked(level) == walked("-DHW_NO_ASSEMBLY")).all()
