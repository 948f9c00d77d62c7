"""A game's IWRAM holds only the parts of the runtime that it calls."""

import pytest

from halfword.targets.gba import startup
from halfword.targets.gba.verify.rom import ARM_FLAGS, compile_each
from support.programs import run

GCC = ["arm-none-eabi-gcc", *ARM_FLAGS]
IWRAM_PREFIX = "03"


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    return compile_each(GCC, [], tmp_path_factory.mktemp("runtime"))


@pytest.mark.parametrize(
    ("called", "expected"),
    [
        ("hw_animation_tick", ""),
        ("hw_text_width", ""),
        ("hw_print", "hw_pen_run"),
        ("hw_load", "hw_load hw_unpack"),
        ("hw_view_start", "hw_draw_line hw_load hw_unpack hw_view_scroll"),
        ("hw_sprite_upload", "hw_load hw_sprite_upload hw_unpack"),
        ("hw_floor_below", "hw_add_edges hw_gather hw_grid_query hw_grid_query_any hw_nearest hw_reach"),
        ("hw_meaning_at", ""),
        ("hw_use_pieces", "hw_gather_pieces hw_grid_query hw_grid_query_any"),
        ("hw_sprite_draw", "hw_sprite_draw hw_sprite_draw_batch"),
    ],
)
def test_only_what_is_called_is_linked(here, objects, called, expected):
    script = "-nostdlib", "-T", startup.LINKER_SCRIPT, f"-Wl,--gc-sections,--entry={called}"
    run(*GCC, *script, *objects, "-o", "game.elf")
    symbols = [line.split() for line in run("arm-none-eabi-nm", "game.elf").splitlines()]
    in_iwram = [name for address, _, name in symbols if address.startswith(IWRAM_PREFIX) and name.startswith("hw_")]
    assert sorted(in_iwram) == expected.split()
