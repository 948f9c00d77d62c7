"""Levels as the classic `nancy` lays them out: NAME.lnd, a tree named after each input, and no record."""

import os
from contextlib import suppress
from pathlib import Path

from halfword.compiler.diagnostics import HalfwordError, blame, error, try_each
from halfword.compiler.lines.model import WORLDS, Bank
from halfword.compiler.lines.tree import build_tree
from halfword.formats import grid, lnd, tree
from halfword.formats.asset import File, Record
from halfword.tools.kinds.level.sources import check_world_count, read_lines
from halfword.tools.project.reader import STDIN, Reader
from halfword.tools.project.writer import write_files


def nancy(name: str, sources: list[str]) -> int:
    """Write the bank and the trees. Returns the number of lines."""
    check_world_count(sources)
    if STDIN in sources:
        raise error("nancy writes each tree beside its input, so it needs files", "use `halfword level -`")
    read = Reader()
    bank = Bank.merge([world.lines for world in try_each(lambda path: read_lines(path, read), sources)])
    if len(bank.lines) > lnd.CLASSIC_MAX_LINES:
        raise error(
            f"the level has {len(bank.lines):,} distinct lines; "
            f"past {lnd.CLASSIC_MAX_LINES:,} the classic engine corrupts its own data",
            f"remove lines, or for another engine use `halfword level`, which takes {lnd.MAX_LINES:,}",
            " and ".join(sources),
        )
    files = {Path(f"{name}.lnd"): lnd.write(bank)}
    for world, source in enumerate(sources):
        with blame(source):
            data = tree.write(build_tree(bank, world))
            if files.setdefault(Path(os.path.abspath(source)).with_suffix(".tree"), data) != data:
                raise error("its tree would have the same name as the other world's", "rename one input")
    write_files(files, read.opened.values())
    return len(bank.lines)


def records_for(banks: list[Path], indexes: list[Path]) -> list[tuple[Path, Record]]:
    """Folders and records for banks that have none. Each index goes to the bank and world that it fits best."""
    lines: dict[tuple[Path, str], set[int] | None] = {(bank, world): None for bank in banks for world in WORLDS}
    for bank in banks:
        with suppress(HalfwordError, OSError):  # `verify` reports it
            parsed = lnd.parse(Reader()(str(bank)))
            lines |= {(bank, world): set(parsed.indices(n).tolist()) for n, world in enumerate(WORLDS)}
    found: dict[Path, list[dict[str, File]]] = {bank: [{}] for bank in banks}
    for index in indexes if banks else []:
        listed, data = _listed(index)
        bank, world = max(
            lines, key=lambda key: _fit(index, data, key[0], key[1], lines[key] == listed, found[key[0]][0])
        )
        role = f"{world} {index.suffix[1:]}"
        if role in found[bank][-1]:
            found[bank].append({})
        found[bank][-1][role] = File(os.path.relpath(index, bank.parent), role, len(data))
    return [
        (
            bank.parent,
            Record(
                kind="level",
                name=bank.stem,
                facts={},
                files=[File(bank.name, "bank", bank.stat().st_size), *files.values()],
            ),
        )
        for bank, groups in found.items()
        for files in groups
    ]


def _listed(index: Path) -> tuple[set[int], bytes]:
    data = Reader()(str(index))
    with suppress(HalfwordError):
        return set((tree.parse(data).listed if index.suffix == ".tree" else grid.parse(data).indices).tolist()), data
    return {-1}, data


def _fit(index: Path, data: bytes, bank: Path, world: str, same_lines: bool, taken: dict[str, File]) -> tuple[int, ...]:
    """Higher is better. A name that says which world it is outranks its contents, so that a mix-up shows."""
    named = world in index.stem.lower().removeprefix(bank.stem.lower())
    nearness = len(os.path.commonpath([index.absolute().parent, bank.absolute().parent]))
    exact = same_lines and (
        index.suffix != ".tree" or tree.write(build_tree(lnd.parse(bank.read_bytes()), WORLDS.index(world))) == data
    )
    return named, exact, nearness, index.name.startswith(f"{bank.stem}_"), f"{world} {index.suffix[1:]}" not in taken
