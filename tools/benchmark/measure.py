"""Runs commands in turns, so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

SKILLFIT = str(Path(sys.executable).with_name("skillfit"))
# An installed program has its bytecode; an editable one must be allowed to write it.
_ENVIRONMENT = {
    key: value
    for key, value in os.environ.items()
    if key not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Cost(NamedTuple):
    wall: float
    cpu: float  # user and system seconds, workers included
    megabytes: float  # the peak of the largest process


def run_once(command: Sequence[str], folder: Path) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=_ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}")
    peak_unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / peak_unit)


def medians(commands: Mapping[str, Sequence[str]], folder: Path, rounds: int) -> dict[str, Cost]:
    """Each command's median cost, after one round that warms the file cache."""
    runs = [
        {name: run_once(command, folder) for name, command in commands.items()} for _ in range(rounds + 1)
    ]
    return {
        name: Cost(*map(statistics.median, zip(*(run[name] for run in runs[1:]), strict=True)))
        for name in commands
    }
