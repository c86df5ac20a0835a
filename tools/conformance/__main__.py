"""Ask the real agent hosts what they load, and list where skillfit disagrees."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from skillfit.hosts.registry import host_named
from tools.conformance.cases import CASES, Answer, Case, cases_from_tree, read_cases, write_cases
from tools.conformance.compare import difference, predict
from tools.conformance.install import RUNNABLE, ConformanceError, install
from tools.conformance.observe import observe

EXAMPLE = "example: python -m tools.conformance --latest --host codex"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m tools.conformance", description=__doc__, epilog=EXAMPLE)
    add = parser.add_argument
    add("source", nargs="?", type=Path, default=CASES, help="a case file, or a folder of real skills")
    add("--host", nargs="+", choices=RUNNABLE, default=RUNNABLE, metavar="NAME", help="default: all")
    add("-k", default="", metavar="TEXT", help="only the cases whose id holds this text")
    add("--latest", action="store_true", help="try the newest versions, not the ones that skillfit models")
    add("--record", action="store_true", help="write the hosts' answers into the case file")
    add("--prefix", type=Path, default=Path("build/hosts"), help="where to install (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.record and arguments.source.is_dir():
        parser.error("--record needs a case file, not a folder")
    return arguments


def disagreements(host: str, cases: list[Case], said: dict[str, dict[str, Answer]]) -> Iterator[str]:
    for case in cases:
        if fault := difference(case.hosts[host], said[case.id].get(host)):
            yield f"{case.id}: {host}: {fault}"


def run(arguments: argparse.Namespace) -> int:
    source: Path = arguments.source
    every_case = cases_from_tree(source) if source.is_dir() else read_cases(source)
    cases = [case for case in every_case if arguments.k in case.id]
    if not cases:
        raise ConformanceError(f"{source}: no case to try")
    versions = {host: None if arguments.latest else host_named(host).version for host in arguments.host}
    installation = install(arguments.prefix, versions)
    said = predict(cases)
    faults = 0
    for host in versions:
        print(f"asking {host} {installation.version(host)}", file=sys.stderr)
        for case, answer in observe(installation, host, cases):
            case.hosts[host] = answer
        if arguments.record:
            write_cases(source, every_case)
        for line in disagreements(host, cases, said):
            print(line, flush=True)
            faults += 1
    total = len(cases) * len(versions)
    print(f"skillfit agrees on {total - faults} of {total} verdicts ({len(cases)} cases)")
    return 1 if faults else 0


def main() -> int:
    try:
        return run(parse_arguments())
    except (ConformanceError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
