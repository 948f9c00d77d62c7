"""Levels as the classic `nancy` lays them out: NAME.lnd, a tree named after each input, and no record."""

import os
from contextlib import suppress
from pathlib import Path

from halfword.compiler.diagnostics import HalfwordError, blame, error, try_each
from halfword.compiler.lines.model import WORLDS, Bank
from halfword.compiler.lines.tree import build_tree
from halfword.formats import lnd, tree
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


def record_for(bank: Path, taken: set[Path]) -> Record:
    """A record for a bank that has none, with the indexes beside it that are not `taken`."""
    beside = sorted(set(bank.parent.iterdir()) - taken)
    alone = [path for path in beside if path.suffix == ".lnd"] == [bank]
    files = [File(bank.name, "bank", bank.stat().st_size)]
    for path in beside:
        if path.suffix in (".tree", ".grid") and (alone or path.name.startswith(f"{bank.stem}_")):
            role = f"{_world_of(path, bank, files)} {path.suffix[1:]}"
            if any(file.role == role for file in files):
                raise error(f"is a second {role} beside {bank.name}", "keep each level in its own folder", str(path))
            files.append(File(path.name, role, path.stat().st_size))
    return Record(kind="level", name=bank.stem, files=files, facts={})


def _world_of(index: Path, bank_path: Path, found: list[File]) -> str:
    """By its name if that says, and otherwise by the lines that it lists."""
    named = [world for world in WORLDS if world in index.stem.lower().removeprefix(bank_path.stem.lower())]
    if len(named) == 1:
        return named[0]
    with suppress(HalfwordError):  # `verify` reports it
        bank, listed = lnd.parse(bank_path.read_bytes()), set(tree.parse(index.read_bytes()).listed.tolist())
        for number, world in enumerate(WORLDS):
            if listed == set(bank.indices(number).tolist()) and all(f.role != f"{world} tree" for f in found):
                return world
    return WORLDS[0]
