"""Slots that are assigned ahead, held to every view of a repeating map."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from halfword.compiler.graphics.streaming import NO_SLOT, TooFewSlots, assign_slots, max_step_uploads
from support.streams import all_different, level_like

VIEW = (21, 31)
SMALL_VIEW = (3, 4)  # whose ring has 12 slots


def views(cells, view):
    rows, columns = cells.shape
    for top, left in np.ndindex(rows, columns):
        yield cells[np.ix_(np.arange(top, top + view[0]) % rows, np.arange(left, left + view[1]) % columns)]


@given(st.integers(1, 14), st.integers(1, 14), st.integers(1, 60), st.integers(14, 30), st.integers(0, 99))
def test_no_view_has_two_tiles_in_one_slot(rows, columns, tile_count, budget, seed):
    grid = np.random.default_rng(seed).zipf(1.5, (rows, columns)) % tile_count
    plan = assign_slots([grid], SMALL_VIEW, 1024, budget=budget, pinned=[7, 70])
    (pool,) = plan.pools
    assert plan.slot_count <= budget
    assert plan.resident[:2].tolist() == [7, 70]
    if pool.slots is not None:
        assert np.array_equal(pool.slots == NO_SLOT, np.isin(grid, plan.resident))
        assert pool.slots.max() < pool.size
        for tiles, slots in zip(views(grid, SMALL_VIEW), views(pool.slots, SMALL_VIEW), strict=True):
            pairs = set(zip(slots[slots >= 0], tiles[slots >= 0], strict=True))
            assert len(pairs) == len({slot for slot, _ in pairs})


def test_the_worst_step_is_counted():
    is_streamed = np.random.default_rng(0).random((9, 7)) < 0.3
    steps = (
        view[:, x].sum() + view[y].sum() for view in views(is_streamed, SMALL_VIEW) for x in (0, -1) for y in (0, -1)
    )
    assert max_step_uploads(is_streamed, SMALL_VIEW) == max(steps)


@pytest.mark.parametrize("size", [(10, 200), (40, 60), (41, 61), (256, 256)])
def test_a_map_in_which_every_tile_differs_has_a_ring(size):
    plan = assign_slots([all_different(*size)], VIEW, 1024)
    assert (plan.slot_count, plan.pools[0].slots) == (672, None)


def test_nothing_is_streamed_if_that_would_save_no_slot():
    plan = assign_slots([all_different(20, 30)], VIEW, 1024)
    assert plan.slot_count == len(plan.resident) == 600


def test_a_strip_fits_a_budget_that_is_too_small_for_a_ring():
    assert assign_slots([all_different(10, 200)], VIEW, 1024, budget=480).slot_count <= 480


def test_common_tiles_stay_and_a_budget_keeps_more():
    grid = level_like(60, 200)
    usual, roomy = (assign_slots([grid], VIEW, 1024, budget=budget) for budget in (None, 1024))
    assert usual.slot_count <= 704 < roomy.slot_count <= 1024 < grid.max()
    assert 0.75 < np.isin(grid, usual.resident).mean() < np.isin(grid, roomy.resident).mean()


def test_maps_share_resident_tiles_and_no_other_slots():
    plan = assign_slots([level_like(30, 400, seed) for seed in range(2)], VIEW, 1024)
    first, second = plan.pools
    assert first.size
    assert second.size
    assert (first.first, second.first) == (len(plan.resident), first.first + first.size)


def test_too_small_a_budget_gives_one_that_is_enough():
    grid = level_like(40, 90)
    with pytest.raises(TooFewSlots) as caught:
        assign_slots([grid], VIEW, 1024, budget=50)
    enough = caught.value.enough
    assert 50 < assign_slots([grid], VIEW, 1024, budget=enough).slot_count <= enough


def test_a_pool_that_cannot_be_stored_becomes_a_ring():
    assert assign_slots([level_like(40, 90)], VIEW, 1024, can_store=lambda *_: False).pools[0].slots is None
