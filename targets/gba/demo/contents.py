"""Write the demo's data as a game would have it: the assets' generated sources, and demo.h's table of rooms."""

from collections.abc import Iterable, Sequence

from halfword.targets.gba.demo.actor import Actor
from halfword.targets.gba.demo.rooms import Room
from halfword.targets.gba.demo.scenes import DemoScenes
from halfword.targets.gba.link import sources
from halfword.targets.gba.link.unit import UnitContents, unit_in_memory
from halfword.targets.gba.products.scene.declare import scene_variable
from halfword.targets.gba.symbols import symbol
from halfword.targets.gba.verify.rom import FIRST_IN_DATA


def contents_sources(rooms: Sequence[Room], scenes: DemoScenes, actor: Actor | None) -> dict[str, str]:
    """Link each room's scenes. Return headers, one file of C and one of assembly, however many rooms there are."""
    levels = []
    rows = []
    for number, room in enumerate(rooms):
        name = f"room{number}"
        grids = {f"{name}_{world}.grid": data for world, data in enumerate(room.level.grids)}
        contents = UnitContents([], {f"{name}.lnd": room.level.bank, **grids})
        levels.append(unit_in_memory("levels", "level", name, contents))
        shown = [f"&{scene_variable(scenes.link(scenery), symbol)}" for scenery in room.sceneries]
        start = [1, *room.level.start] if room.level.start else [0, 0, 0]
        fields = [symbol(f"{name}.lnd"), _braced(map(symbol, grids)), _braced(shown), *room.level.size, *start]
        rows.append(f"    {_braced([*fields, int(room.is_top_down)])},")

    units = [*levels, *scenes.units.values()]
    files = {file: text for unit in units for file, text in sources.asset_sources(unit, symbol).items()}
    c_lines = [
        *sources.includes(["demo.h", *(sources.header_name(unit, symbol) for unit in units)]),
        *(text for file, text in files.items() if file.endswith(".c")),
        "static const demo_room rooms[] = {",
        *rows,
        "};",
        f"{FIRST_IN_DATA} const demo_contents contents = {_braced(['rooms', len(rooms), _actor_fields(actor)])};",
        "",
    ]
    assembly = [text for file, text in files.items() if file.endswith(".s")]
    headers = {file: text for file, text in files.items() if file.endswith(".h")}
    return {**headers, "contents.c": "\n".join(c_lines), "binaries.s": "\n".join(assembly)}


def _actor_fields(actor: Actor | None) -> str:
    if not actor:
        return "{{0}}"
    return _braced([actor.initialiser, *actor.feet, actor.mirrored_feet_x, _braced(actor.tags)])


def _braced(values: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"
