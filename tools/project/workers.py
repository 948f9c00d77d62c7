"""Run jobs on several cores."""

import os
import sys
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from halfword.compiler.diagnostics import error

T = TypeVar("T")
R = TypeVar("R")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    work: Callable[[T], R], jobs: Sequence[T], workers: int | None, start: str = ""
) -> Generator[R, None, None]:
    """The results, in order. `work` must be picklable. `start` is a multiprocessing start method."""
    workers = min(workers or core_count(), len(jobs), 61)  # Windows can wait on no more
    if workers < 2:
        yield from map(work, jobs)
        return

    import multiprocessing
    import threading
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A fork shares what is already imported, but is safe only on Linux and with no other thread.
    start = start or ("fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn")
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(start), _start_worker)
    try:
        yield from pool.map(work, jobs, chunksize=len(jobs) // (32 * workers) + 1)
    except BrokenProcessPool:
        raise error("a worker process died", "it may have run out of memory: try again with -j1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import multiprocessing
    import signal
    import threading

    def die_with_parent() -> None:
        # Otherwise a killed build would leave its workers waiting for ever, holding its lock.
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=die_with_parent, daemon=True).start()
