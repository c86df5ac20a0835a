"""Measures how `skillfit scan` grows with a registry, and checks that kills change no line. Linux only.

python -m tools.benchmark.scan [--skills 100000] [--jobs 2]
"""

import argparse
import filecmp
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tools.dask_cluster import dask_cluster

MAX_MEGABYTES = 300
MAX_GROWTH = 12
_NOUNS = "invoice report ledger schema ticket release dataset contract backlog survey chart recipe".split()
_VERBS = "Check Merge Sort Review Convert Validate Summarise Export".split()


class Run(NamedTuple):
    wall: float
    cpu: float
    peak_megabytes: float  # of the largest process
    lines: int


def generate(root: Path, count: int) -> Path:
    """Skills of about 1 KB in one flat folder, the search's worst case. Some have faults or a script."""
    for number in range(count):
        chance = random.Random(number)
        noun, folder = chance.choice(_NOUNS), root / f"skill-{number:06}"
        steps = [
            f"{n}. {chance.choice(_VERBS)} each {chance.choice(_NOUNS)} against the {noun}."
            for n in range(1, 20)
        ]
        steps += ["\nSee [the guide](guide.md)."] * (number % 7 == 0)
        steps += [f"\nThen use [the next](../skill-{number + 1:06}/SKILL.md)."] * (number % 20 == 0)
        steps += ["\nOr use [the old one](../retired/SKILL.md)."] * (number % 100 == 0)
        folder.mkdir(parents=True)
        if number % 5 == 0:
            steps.append("\nRun this:\n\n```sh\nsh fetch.sh\n```")
            (folder / "fetch.sh").write_text(f"curl -o {noun}.json https://example.com/{number}\n")
        description = f"Prepares {noun} {number}. Use when the user asks for a {noun}."
        header = f"---\nname: {folder.name}\ndescription: {description}\n---\n# {noun.title()}\n\n"
        (folder / "SKILL.md").write_text(header + "\n".join(steps) + "\n")
    return root


def scan(
    registry: Path, output: Path, *options: str, midway: Callable[[int], None] | None = None, at: int = 0
) -> Run:
    """`midway` is called once, with the scan's process id, when the output has `at` bytes."""
    command = [sys.executable, "-m", "skillfit", "scan", "--isolated", registry.name, "-o", output, *options]
    started, peak = time.monotonic(), 0
    process = subprocess.Popen(command, cwd=registry.parent, stderr=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, _peak_kibibytes(process.pid))
        if midway and output.exists() and output.stat().st_size >= at:
            midway(process.pid)
            midway = None
        time.sleep(0.1)
    assert midway is None, "the scan ended too soon to be disturbed; raise --skills"
    wall, usage = time.monotonic() - started, ended[2]
    with output.open("rb") as lines:
        megabytes = max(peak, usage.ru_maxrss) * 1024 / 1e6
        return Run(wall, usage.ru_utime + usage.ru_stime, megabytes, sum(1 for _ in lines))


def _peak_kibibytes(pid: int) -> int:
    """The highest resident size so far, of a process or any below it."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return max([own, *(_peak_kibibytes(int(child)) for child in children)])
    return 0


def same_lines_after_kills(registry: Path, expected: Path, jobs: str) -> dict[str, bool]:
    folder, third = registry.parent, expected.stat().st_size // 3
    resumed, clustered = folder / "resumed.jsonl", folder / "clustered.jsonl"
    scan(registry, resumed, "--jobs", jobs, midway=lambda pid: os.kill(pid, 9), at=third)
    scan(registry, resumed, "--jobs", jobs)
    with dask_cluster(Path(tempfile.mkdtemp(dir=folder))) as cluster:
        options = ("--scheduler", cluster.address)
        scan(registry, clustered, *options, midway=lambda _: cluster.workers[0].kill(), at=third)
    return {
        "same lines after a kill and a resume": filecmp.cmp(expected, resumed, shallow=False),
        "same lines on Dask with a worker killed": filecmp.cmp(expected, clustered, shallow=False),
    }


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.benchmark.scan", description=__doc__)
    parser.add_argument(
        "--skills", type=int, default=100_000, help="in the large registry; the small has a tenth"
    )
    parser.add_argument("--jobs", default="2")
    arguments = parser.parse_args()
    counts, runs = (arguments.skills // 10, arguments.skills), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, count in zip(("small", "large"), counts, strict=True):
            run = scan(generate(folder / name, count), folder / f"{name}.jsonl", "--jobs", arguments.jobs)
            print(
                f"{count:,} skills: {run.wall:.1f} s, {run.cpu:.1f} s of CPU, peak {run.peak_megabytes:.0f} MB",
                flush=True,
            )
            runs.append(run)
        small, large = runs
        print(
            f"growth: {large.wall / small.wall:.1f} times by the clock, {large.cpu / small.cpu:.1f} by CPU",
            flush=True,
        )
        checks = {
            "one line a skill": (small.lines, large.lines) == counts,
            f"under {MAX_MEGABYTES} MB a process": large.peak_megabytes < MAX_MEGABYTES,
            f"at most {MAX_GROWTH} times as long": large.wall <= MAX_GROWTH * small.wall,
            **same_lines_after_kills(folder / "small", folder / "small.jsonl", arguments.jobs),
        }
    for claim, holds in checks.items():
        print("ok    " if holds else "FAILED", claim)
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main())
