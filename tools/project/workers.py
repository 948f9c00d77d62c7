"""Run jobs on several cores.

Linux forks the workers directly: they share what is already imported, and loading `concurrent.futures`
would add a tenth to a clean build. Forking is unsafe elsewhere, so there the standard pool spawns them.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from typing import TypeVar

from halfword.compiler.diagnostics import error

T = TypeVar("T")
R = TypeVar("R")

CAN_FORK = sys.platform == "linux"
_DIED = "a worker process died", "it may have run out of memory: try again with -j1"
_SPARE = ContextVar("spare workers", default=1)
_MOST_TICKETS = 1024  # so that they fit the smallest pipe


def run_all(work: Callable[[T], R], jobs: Sequence[T], workers: int | None) -> Generator[tuple[int, R], None, None]:
    """Each job's position and result, as they finish. Put the largest first. `work` must be picklable."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    allowed = workers or cores or 1
    if (workers := min(allowed, len(jobs), 61)) < 2:  # Windows can wait on no more than 61
        for position, job in enumerate(jobs):
            token = _SPARE.set(allowed)
            try:
                result = work(job)
            finally:
                _SPARE.reset(token)
            yield position, result
    elif not CAN_FORK or threading.active_count() > 1:
        yield from _spawned(work, jobs, workers)
    else:
        if len(jobs) > 4 * workers:
            # One small job here does the importing for all the workers.
            yield len(jobs) - 1, work(jobs[-1])
            jobs = jobs[:-1]
        yield from _forked(work, jobs, workers)


def spare_workers() -> int:
    """How many workers a job may use for parts of itself: all that were allowed if it runs alone, else 1."""
    return _SPARE.get()


def map_all(work: Callable[[T], R], jobs: Sequence[T], workers: int | None) -> list[R]:
    results = dict(run_all(work, jobs, workers))
    return [results[position] for position in range(len(jobs))]


def map_threads(work: Callable[[T], R], jobs: Sequence[T]) -> list[R]:
    """For parts of one job that spend their time in a library, which lets other threads run."""
    if min(spare_workers(), len(jobs)) < 2:
        return list(map(work, jobs))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(spare_workers()) as pool:
        return list(pool.map(work, jobs))


def _forked(work: Callable[[T], R], jobs: Sequence[T], workers: int) -> Generator[tuple[int, R], None, None]:
    """A worker takes a ticket from one shared pipe whenever it is free, and answers on a pipe of its own."""
    import select

    tickets, dispenser = os.pipe()
    os.write(dispenser, b"".join(n.to_bytes(2, "little") for n in range(min(len(jobs), _MOST_TICKETS))))
    os.close(dispenser)
    with ExitStack() as cleanup:
        cleanup.callback(os.close, tickets)
        pipes: list[int] = []
        for _ in range(workers):
            answers, end = os.pipe()
            pipes.append(answers)
            if not (child := os.fork()):
                _serve(work, jobs, tickets, end, pipes)
            os.close(end)
            cleanup.callback(os.close, answers)
            cleanup.callback(os.waitpid, child, 0)
            cleanup.callback(os.kill, child, signal.SIGKILL)
        owed = len(jobs)
        while owed:
            if not pipes:
                raise error(*_DIED)
            for pipe in select.select(pipes, [], [])[0]:
                if answer := _read(pipe, int.from_bytes(_read(pipe, 8), "little")):
                    owed -= 1
                    yield pickle.loads(answer)
                else:
                    pipes.remove(pipe)


def _serve(work: Callable[[T], R], jobs: Sequence[T], tickets: int, end: int, parent_s: list[int]) -> None:
    try:
        # With the parent as its only reader, a worker dies at its next answer if the parent is killed.
        for pipe in parent_s:
            os.close(pipe)
        _SPARE.set(1)
        for number in (signal.SIGINT, signal.SIGPIPE):
            signal.signal(number, signal.SIG_DFL)
        with open(end, "wb") as answers:
            while ticket := os.read(tickets, 2):
                for position in range(int.from_bytes(ticket, "little"), len(jobs), _MOST_TICKETS):
                    answer = pickle.dumps((position, work(jobs[position])))
                    answers.write(len(answer).to_bytes(8, "little") + answer)
                    answers.flush()
    except MemoryError:
        pass
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(0)


def _read(pipe: int, size: int) -> bytes:
    """Exactly `size` bytes, or none if the writer has gone."""
    parts = []
    while size and (part := os.read(pipe, min(size, 1 << 20))):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)


def _spawned(work: Callable[[T], R], jobs: Sequence[T], workers: int) -> Generator[tuple[int, R], None, None]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _tie_to_parent)
    try:
        yield from enumerate(pool.map(work, jobs, chunksize=len(jobs) // (32 * workers) + 1))
    except BrokenProcessPool:
        raise error(*_DIED) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _tie_to_parent() -> None:
    import multiprocessing

    def die_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=die_with_parent, daemon=True).start()
