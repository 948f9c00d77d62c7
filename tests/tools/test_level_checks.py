import numpy as np
import pytest
from hypothesis import given

from halfword.compiler.lines.chains import link_chains
from halfword.compiler.lines.model import Bank
from halfword.tools import api
from support import CAVERN, halfword, worlds
from support.runtime import outline

FAULTS = {
    "gap": (outline((0, 50), (40, 50)) + outline((43, 50), (90, 50)), "(40, 50)"),
    "facing": (outline((0, 50), (40, 50)) + outline((90, 50), (40, 50)), "(40, 50)"),
    "crossing": (outline((0, 50), (80, 50)) + outline((40, 20), (40, 90)), "(40, 50)"),
    "overlap": (outline((0, 50), (60, 50)) + outline((40, 50), (90, 50)), "(40, 50)"),
    "point": (outline((40, 50), (40, 50)), "(40, 50)"),
}


def saved(rows):
    np.savetxt("it.lns", rows, "%d")
    return "it.lns"


@pytest.mark.usefixtures("here")
@pytest.mark.parametrize("check", FAULTS)
def test_a_fault_is_placed_silenced_or_fatal(check):
    rows, place = FAULTS[check]
    (warning,) = api.level(saved(rows)).warnings
    assert warning.message.startswith(check)
    assert place in warning.message
    assert check in halfword("level", "it.lns", "--strict", "-o", "out", fails=True).output
    assert not api.level("it.lns", silence=[check], strict=True).warnings


@pytest.mark.usefixtures("here")
def test_a_level_too_dense_to_check_does_not_pass():
    slopes = [row for n in range(720) for row in outline((8 * n, 0), (8 * n + 6000, 6000))]
    assert not api.level(saved(slopes[:700]), emit=["lnd"], strict=True).warnings
    with pytest.raises(api.HalfwordError, match="density"):
        api.level(saved(slopes), emit=["lnd"], strict=True)
    assert not api.level("it.lns", emit=["lnd"], strict=True, silence=["density"]).warnings


@pytest.mark.usefixtures("here")
def test_sound_geometry_is_quiet():
    hill = outline((0, 50), (20, 50), (20, 48), (22, 48), (60, 10), (100, 50), (100, 60), (0, 60), (0, 50))
    assert not api.level(saved(hill + outline((30, 20), (90, 20), flags=4))).warnings
    assert not api.level(*CAVERN).warnings


@given(worlds())
def test_chains_use_each_line_once_and_end_to_end(found):
    bank = Bank.merge(found)
    ends = {n: {(row[0], row[1]), (row[2], row[3])} for n, row in enumerate(bank.lines.tolist(), 1)}
    chains = link_chains(bank, 0)
    assert sorted(n for chain in chains for n in chain.lines) == [n for n in bank.indices(0) if len(ends[n]) == 2]
    for chain in chains:
        for at, n in enumerate(chain.lines):
            assert ends[n] == {chain.points[at], chain.points[(at + 1) % len(chain.points)]}
