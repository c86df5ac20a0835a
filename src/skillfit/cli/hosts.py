"""`skillfit hosts`."""

import argparse
import os
from collections.abc import Sequence
from functools import partial

from skillfit.cli.console import progress_bar, say, stdout_style, write_lines
from skillfit.cli.options import (
    TARGET_HELP,
    add_host_option,
    add_search_options,
    hosts_and_paths,
    searched,
)
from skillfit.core.errors import SkillfitError
from skillfit.engine.check import origins_of
from skillfit.engine.discovery import Found
from skillfit.engine.no_skills import no_skills_error
from skillfit.engine.workers import map_in_order
from skillfit.hosts.collection import settle_collisions
from skillfit.hosts.judge import Judged, judge
from skillfit.hosts.registry import hosts_named
from skillfit.report.hosts_json import hosts_record
from skillfit.report.hosts_text import render_hosts
from skillfit.report.json_report import to_json_document

EXAMPLES = """\
skillfit hosts my-skill                   which agents load it, and what their model sees
skillfit hosts --host copilot codex       only these hosts, for every skill under this folder
skillfit hosts skills --root skills       count depth and name collisions below skills/
skillfit hosts --host all --json          the installer, the validator and uploads too
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{TARGET_HELP} (default: .)")
    add_host_option(parser, "the hosts to ask, by default the first six")
    parser.add_argument(
        "--root",
        action="append",
        default=[],
        metavar="DIR",
        help="treat this folder as every host's skills folder",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_search_options(parser)


def run(arguments: argparse.Namespace) -> int:
    roots = tuple(map(_root, arguments.root))
    keys, paths = hosts_and_paths(arguments)
    if roots and paths == ["."] and not arguments.paths:
        paths = arguments.root
    # No host but pi obeys a .gitignore in its skills folder, so there the search must not either.
    search = searched(paths, arguments, obeys_ignores=not roots)
    with search as (targets, discovery), progress_bar() as progress:
        if not discovery.skills:
            raise no_skills_error(targets, discovery)
        keys = keys or discovery.config.hosts
        skills = list(map_in_order(partial(_judge, keys, roots), discovery.skills, arguments.jobs, progress))
    for fault in discovery.skipped:
        say(f"skillfit: {fault.path} {fault.reason}")
    hosts = hosts_named(keys)
    skills = settle_collisions(skills, hosts)
    if arguments.json:
        write_lines([to_json_document(hosts_record(skills, hosts, origins_of(targets)))])
    else:
        write_lines(render_hosts(skills, hosts, stdout_style(), origins_of(targets)))
    return int(any(skill.is_dropped for skill in skills))


def _root(name: str) -> str:
    if not os.path.isdir(name):
        raise SkillfitError(f"--root {name}: no such folder")
    return os.path.abspath(name)


def _judge(keys: tuple[str, ...], roots: Sequence[str], found: Found) -> Judged:
    return judge(found.load(), keys, roots)
