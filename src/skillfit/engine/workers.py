"""Spreads work over processes. Results come back in order, so output never depends on their number."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from skillfit.core.errors import SkillfitError

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # how many are done, of how many

_ITEMS_PER_WORKER = 150  # with fewer, starting a process costs more than it saves
_MAX_AUTOMATIC_WORKERS = 16


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> Iterator[Result]:
    """`work` on each item. With `jobs` None, the amount of work decides how many processes run."""
    if jobs is None:
        jobs = min(available_cores(), _MAX_AUTOMATIC_WORKERS, len(items) // _ITEMS_PER_WORKER)
    jobs = min(jobs, len(items))
    results = _in_processes(work, items, jobs) if jobs > 1 else map(work, items)
    for done, result in enumerate(results, 1):
        if progress:
            progress(done, len(items))
        yield result


def _in_processes(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> Iterator[Result]:
    import multiprocessing
    import threading
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    can_fork = sys.platform == "linux" and threading.active_count() == 1
    try:
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        pool = ProcessPoolExecutor(min(jobs, 60), context, prepare_worker)  # Windows allows no more
    except (OSError, NotImplementedError):  # a sandbox without semaphores
        yield from map(work, items)
        return
    try:
        yield from pool.map(work, items, chunksize=max(1, min(32, len(items) // (jobs * 4))))
    except BrokenProcessPool as error:
        raise SkillfitError(
            "a worker process was killed, perhaps for lack of memory; try --jobs 1"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def prepare_worker() -> None:
    """Leave Ctrl-C to the parent process, and end when it does."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
