"""Run one job of the test program, on the emulator or on this machine, and collect the words it emits."""

import atexit
import shutil
import subprocess
import tempfile
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from halfword.compiler.arrays import Ints
from halfword.compiler.diagnostics import error
from halfword.targets.gba.verify import emulator, rom

_SOURCES = sorted(Path(__file__).parent.glob("probe*.c"))
_MAILBOX = 0x10000 // 4  # words into EWRAM: a state, a count, then the words
_RUNNING, _FULL, _DONE = range(3)
_PATIENCE = 300  # frames without a word before the console counts as hung
_MOST_WORDS = 1 << 28


class Job(IntEnum):
    TREE_QUERIES = 0
    GRID_QUERIES = 1
    WALKS = 2


def on_console(payload: rom.Payload, flags: tuple[str, ...] = ()) -> Ints:
    """The job is the last thing in `payload`: its number, then its arguments."""
    parts: list[Ints] = []
    with emulator.running(rom.link(rom.compile_program(*_SOURCES, flags=flags), payload)) as console:
        mailbox = console.words(emulator.EWRAM)[_MAILBOX:]
        idle = 0
        while idle < _PATIENCE and sum(map(len, parts)) < _MOST_WORDS:
            state, count = mailbox[:2].tolist()
            if state in (_FULL, _DONE):
                parts.append(mailbox[2 : 2 + count].copy())
                if state == _DONE:
                    return np.concatenate(parts)
                mailbox[:2] = _RUNNING, 0
            before = int(mailbox[1])
            console.run()
            idle = idle + 1 if mailbox[1] == before else 0
    raise error("the console hung or crashed while reading it")


def on_desktop(payload: rom.Payload, compiler: str) -> Ints:
    program = _desktop_program(compiler)
    path = program.with_name("payload")
    path.write_bytes(bytes(payload))
    try:
        done = subprocess.run([program, path], capture_output=True, check=True, timeout=60)
    except subprocess.SubprocessError:
        raise error("the runtime hung or crashed on this machine while reading it") from None
    return np.array(done.stdout.split(), int)


@cache
def _desktop_program(compiler: str) -> Path:
    folder = tempfile.mkdtemp(prefix="halfword-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    program = Path(folder, "probe.exe")
    rom.run_tool(compiler, "-std=c99", *rom.with_runtime(_SOURCES), "-o", program)
    return program
