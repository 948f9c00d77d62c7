"""Compile a level."""

from halfword.compiler.diagnostics import Diagnostic, blame, try_each
from halfword.compiler.lines.model import WORLDS, Bank
from halfword.compiler.lines.tree import build_tree
from halfword.formats import json_text, lnd, tree
from halfword.formats.asset import Fact
from halfword.tools.kinds.contract import Built, Output
from halfword.tools.kinds.level.settings import Settings
from halfword.tools.kinds.level.sources import check_world_count, read_world, warnings_of
from halfword.tools.project.reader import Reader, label


def build(settings: Settings, read: Reader) -> Built:
    name, sources, emit = settings.name, settings.sources, set(settings.emit)
    check_world_count(sources)
    worlds = try_each(lambda path: read_world(path, read, settings.legend), sources)
    warnings = [w for path, world in zip(sources, worlds, strict=True) for w in warnings_of(path, world)]
    bank = Bank.merge([world.lines for world in worlds])
    size = max(world.size[0] for world in worlds), max(world.size[1] for world in worlds)

    outputs = []
    if emit != {"json"}:
        with blame(" and ".join(map(label, sources))):
            packed = lnd.write(bank)  # trees and grids are bound by its limit too
        outputs += [Output(f"{name}.lnd", "bank", packed)] if "lnd" in emit else []
    trees = [build_tree(bank, world) for world in range(len(worlds))] if emit & {"tree", "json"} else []
    for number, (world, path) in enumerate(zip(WORLDS, map(label, sources), strict=False)):
        with blame(path):
            if "tree" in emit:
                outputs.append(Output(f"{name}_{world}.tree", f"{world} tree", tree.write(trees[number])))
            if "grid" in emit:
                data, crowded = _grid(bank, number, size, settings.query_box)
                outputs.append(Output(f"{name}_{world}.grid", f"{world} grid", data))
                warnings += [warning._replace(file=path) for warning in crowded]
    if "json" in emit:
        from halfword.targets.desktop.level import level

        outputs.append(Output(f"{name}.json", "desktop", json_text.write(level(name, size, bank, trees))))

    facts: dict[str, Fact] = {
        "width": size[0],
        "height": size[1],
        "worlds": len(worlds),
        "lines": len(bank.lines),
    }
    return Built(outputs, facts | {"art": [world.art for world in worlds]}, warnings)


def _grid(bank: Bank, world: int, size: tuple[int, int], query: tuple[int, int]) -> tuple[bytes, list[Diagnostic]]:
    from halfword.formats import grid
    from halfword.targets.gba.grid_cost import choose_grid, crowding

    chosen = choose_grid(bank, world, (size[0] - 1, size[1] - 1), query)
    return grid.write(chosen), crowding(bank, world, chosen, query)
