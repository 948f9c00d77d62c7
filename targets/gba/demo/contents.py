"""Write one of the demo's tables as a game would have it: the assets' generated sources, and demo.h's demo_table."""

from collections.abc import Iterable

from halfword.targets.gba.demo.actor import Actor
from halfword.targets.gba.demo.scenes import DemoScenes
from halfword.targets.gba.demo.tables import DemoRoom, DemoTable
from halfword.targets.gba.link import sources
from halfword.targets.gba.products.room_table.declare import set_variable
from halfword.targets.gba.products.scene.declare import scene_variable
from halfword.targets.gba.symbols import spelled_out_symbol as symbol
from halfword.targets.gba.verify.rom import FIRST_IN_DATA


def table_sources(table: DemoTable, scenes: DemoScenes, actor: Actor | None) -> dict[str, str]:
    """Link any scenes that the rooms lack. Return headers, one file of C and one of assembly, however many they are."""
    rows = [f"    {_room_fields(room, scenes)}," for room in table.rooms]
    units = [*table.units, *scenes.units.values()]
    files = {file: text for unit in units for file, text in sources.asset_sources(unit, symbol).items()}
    fields = [f"&{set_variable(table.name, symbol)}", "demo_rooms", table.body_height, _actor_fields(actor)]
    c_lines = [
        *sources.includes(["demo.h", *(sources.header_name(unit, symbol) for unit in units)]),
        *(text for file, text in files.items() if file.endswith(".c")),
        "static const demo_room demo_rooms[] = {",
        *rows,
        "};",
        f"{FIRST_IN_DATA} const demo_table table = {_braced(fields)};",
        "",
    ]
    assembly = [text for file, text in files.items() if file.endswith(".s")]
    headers = {file: text for file, text in files.items() if file.endswith(".h")}
    return {**headers, "contents.c": "\n".join(c_lines), "binaries.s": "\n".join(assembly)}


def _room_fields(room: DemoRoom, scenes: DemoScenes) -> str:
    shown = [f"&{scene_variable(scenes.link(scenery), symbol)}" for scenery in room.sceneries]
    collides = f"(const uint8_t[]){_braced(room.pieces.collides)}" if room.pieces else 0
    start = [1, *room.start] if room.start else [0, 0, 0]
    return _braced([_braced(shown or [0]), collides, *start, int(room.is_top_down)])


def _actor_fields(actor: Actor | None) -> str:
    if not actor:
        return "{0}"
    return _braced([*actor.feet, actor.mirrored_feet_x, _braced(actor.tags)])


def _braced(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"
