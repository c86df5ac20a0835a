"""A real Dask cluster on loopback, started with the commands that the docs give."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

_DASK = [sys.executable, "-m", "dask"]
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_START_SECONDS = 120


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def dask_cluster(folder: Path, size: int = 2) -> Iterator[Cluster]:
    """Workers run in `folder`, and without a nanny, so that one that is killed stays dead."""
    from distributed import Client

    with ExitStack() as started:

        def start(*arguments: str) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(
                [*_DASK, *arguments, *_LOOPBACK], cwd=folder, stderr=subprocess.DEVNULL
            )
            started.enter_context(process)
            started.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        options = [
            "--scheduler-file",
            "scheduler.json",
            "--local-directory",
            ".",
            "--nthreads",
            "1",
            "--no-nanny",
        ]
        workers = [start("worker", *options) for _ in range(size)]
        address = _address_in(folder / "scheduler.json")
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=_START_SECONDS)
        yield Cluster(address, scheduler, workers)


def _address_in(file: Path) -> str:
    deadline = time.monotonic() + _START_SECONDS
    while True:
        try:
            return str(json.loads(file.read_bytes())["address"])
        except (OSError, ValueError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
