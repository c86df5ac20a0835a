"""Keeps a bounded number of tasks under way, and gives their lines in the jobs' order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import Protocol

from skillfit.scan.jobs import Failure, Job, PackedJob
from skillfit.scan.work import Task, lines_in

_SKILLS_PER_TASK = 16
_ATTEMPTS_ALONE = 2

Pending = Callable[[], bytes]  # waits for a task's result


class WorkerLostError(Exception):
    """The process that had the task died, perhaps because of another task."""


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks to keep under way."""

    def start(self, task: Task) -> Pending: ...

    def run_apart(self, task: Task) -> bytes:
        """Run a task where, as far as can be arranged, no other can bring it down."""


def lines_of(jobs: Iterable[Job], workers: Workers) -> Iterator[bytes]:
    under_way: deque[tuple[Task, Pending]] = deque()
    for task in _tasks(jobs):
        under_way.append((task, workers.start(task)))
        while len(under_way) >= workers.capacity:
            yield from _collect(*under_way.popleft(), workers)
    while under_way:
        yield from _collect(*under_way.popleft(), workers)


def _tasks(jobs: Iterable[Job]) -> Iterator[Task]:
    for is_packed, run in groupby(jobs, lambda job: isinstance(job, PackedJob)):
        while batch := tuple(islice(run, 1 if is_packed else _SKILLS_PER_TASK)):
            yield Task(batch)


def _collect(task: Task, pending: Pending, workers: Workers) -> Iterator[bytes]:
    try:
        result = pending()
    except WorkerLostError:
        result = b"".join(_alone(job, workers) for job in task.jobs)
    return lines_in(result)


def _alone(job: Job, workers: Workers) -> bytes:
    """After a worker's death each of its jobs runs by itself, so that only the one to blame fails."""
    for _ in range(_ATTEMPTS_ALONE):
        try:
            return workers.run_apart(Task([job]))
        except WorkerLostError:
            continue
    message = f"{job.path}: every worker that took it died, perhaps for lack of memory"
    return Task([Failure(job.source, job.path, message)])()
