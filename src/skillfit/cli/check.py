"""`skillfit check`."""

import argparse
import os
from collections.abc import Iterator, Sequence

from skillfit.cli.console import progress_bar, say, stdout_style, write_lines, write_patch
from skillfit.cli.options import (
    TARGET_HELP,
    add_host_option,
    add_search_options,
    comma_list,
    hosts_and_paths,
    no_skills_error,
    searched,
)
from skillfit.core.errors import SkillfitError
from skillfit.core.findings import Severity
from skillfit.core.results import CheckResult
from skillfit.core.text import plural
from skillfit.engine.check import Fixing, check_discovered, origins_of
from skillfit.engine.config import Overrides
from skillfit.engine.discovery import Discovery
from skillfit.report.formats import MACHINE_FORMATS, render_machine
from skillfit.report.json_report import check_record
from skillfit.report.style import PLAIN
from skillfit.report.text import closing_lines, render_findings, render_statistics, summary_line
from skillfit.rules.registry import RULES, known_rules
from skillfit.source.folders import Target

EXAMPLES = """\
skillfit check                            every skill under this folder
skillfit check skills/pdf --fix           repair what has one right answer
skillfit check --strict --format github   annotate a pull request
skillfit check --isolated their-skill     vet a stranger's skill
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{TARGET_HELP} (default: .)")
    add_search_options(parser)

    rules = parser.add_argument_group("choosing rules")
    for flag, meaning in (("--select", "run only these rules"), ("--ignore", "do not run these rules")):
        rules.add_argument(flag, type=comma_list, action="extend", metavar="RULE,…", help=meaning)
    rules.add_argument("--strict", action="store_true", help="make the structural rules' warnings errors")
    rules.add_argument(
        "--fail-on", choices=list(map(str, Severity)), help="exit 1 from here up (default: error)"
    )
    add_host_option(parser, "hosts that must load the skills")

    output = parser.add_argument_group("output")
    output.add_argument(
        "--format", choices=("text", *MACHINE_FORMATS), default="text", help="(default: text)"
    )
    output.add_argument(
        "--notes", action="store_true", help="show notes too; JSON and SARIF always hold them"
    )
    output.add_argument("--statistics", action="store_true", help="count the findings of each rule instead")
    output.add_argument("--no-group", action="store_true", help="show every finding of a cause that repeats")

    fixes = parser.add_argument_group("fixing")
    fixes.add_argument("--fix", action="store_true", help="repair the faults that have one right answer")
    fixes.add_argument(
        "--diff", action="store_true", help="print those repairs as a patch, and write nothing"
    )
    fixes.add_argument(
        "--unsafe-fixes", action="store_true", help="include repairs that could break something"
    )


def run(arguments: argparse.Namespace) -> int:
    hosts, paths = hosts_and_paths(arguments)
    select = None if arguments.select is None else known_rules(arguments.select)
    overrides = Overrides(select, known_rules(arguments.ignore or ()), hosts, arguments.strict)
    with searched(paths, arguments, overrides) as (targets, discovery), progress_bar() as progress:
        _require_skills(targets, discovery)
        fixing = _fixing(arguments, targets)
        result = check_discovered(discovery, fixing=fixing, jobs=arguments.jobs, progress=progress)
    result = result._replace(origins=origins_of(targets))
    if arguments.diff:
        return _print_patch(result)
    fail_on = Severity(arguments.fail_on or discovery.config.fail_on)
    write_lines(_report(result, arguments, notes_shown=arguments.notes or fail_on is Severity.NOTE))
    return int(result.fails(fail_on))


def _require_skills(targets: Sequence[Target], discovery: Discovery) -> None:
    """A file outside any skill is no fault, since pre-commit passes such; a folder with no skill is."""
    folders = [target for target in targets if os.path.isdir(target.location)]
    if folders and not discovery.skills:
        raise no_skills_error(folders, discovery)


def _fixing(arguments: argparse.Namespace, targets: Sequence[Target]) -> Fixing | None:
    if arguments.diff:
        return Fixing("diff", arguments.unsafe_fixes)
    if not arguments.fix:
        return None
    for target in targets:
        if target.kind != "local":
            raise SkillfitError(f"{target.label}: --fix needs files on disk; --diff shows the repairs")
    return Fixing("write", arguments.unsafe_fixes)


def _print_patch(result: CheckResult) -> int:
    write_patch(b"".join(repair.patch for repair in result.repairs))
    faults, files = sum(repair.fixed for repair in result.repairs), len(result.repairs)
    outcome = f"would fix {plural(faults, 'fault')} in {plural(files, 'file')}" if files else "nothing to fix"
    say(f"Checked {plural(len(result.skills), 'skill')}: {outcome}.")
    return int(bool(files) or result.fails())


def _report(result: CheckResult, arguments: argparse.Namespace, *, notes_shown: bool) -> Iterator[str]:
    shown = tuple(f for f in result.findings if notes_shown or f.severity is not Severity.NOTE)
    if arguments.format == "text":
        style = stdout_style()
        if arguments.statistics:
            yield from render_statistics(result.findings, style)
        else:
            yield from render_findings(shown, style, grouped=not arguments.no_group)
        yield from closing_lines(result, style, notes_shown=notes_shown or arguments.statistics)
        return
    if arguments.statistics:
        say("\n".join(render_statistics(result.findings, PLAIN)))
    is_github = arguments.format == "github"
    rules = (rule.info for rule in RULES.values())
    yield from render_machine(
        arguments.format, result._replace(findings=shown) if is_github else result, rules, check_record
    )
    if is_github:
        yield summary_line(result, PLAIN, notes_shown=notes_shown)
