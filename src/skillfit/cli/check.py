"""`skillfit check`: its options, and the choice of what to do with the result."""

import argparse

from skillfit.cli.check_output import FORMATS, print_patch, print_report, report_file, save_reports
from skillfit.cli.check_run import run_check
from skillfit.cli.options import TARGET_HELP, add_host_option, add_search_options, comma_list, require_extra
from skillfit.core.errors import SkillfitError
from skillfit.core.findings import Severity

EXAMPLES = """\
skillfit check                                  every skill under this folder
skillfit check skills/pdf --fix                 repair what has one right answer
skillfit check --write-baseline baseline.json   accept today's findings…
skillfit check --baseline baseline.json         …and fail only on new ones
skillfit check --since main --format github     annotate a pull request
skillfit check --isolated their-skill           vet a stranger's skill
"""

_CONFLICTS = {
    "watch": ("fix", "diff", "write_baseline", "prune_baseline", "report"),
    "diff": ("write_baseline", "prune_baseline", "report"),
    "prune_baseline": ("write_baseline", "no_baseline"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{TARGET_HELP} (default: .)")
    add_search_options(parser)
    parser.add_argument("--watch", action="store_true", help="check again whenever a file changes")
    _add_rule_options(parser)
    _add_novelty_options(parser)
    _add_output_options(parser)
    _add_fix_options(parser)


def _add_rule_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("choosing rules").add_argument
    for flag, meaning in (("--select", "run only these rules"), ("--ignore", "do not run these rules")):
        add(flag, type=comma_list, action="extend", metavar="RULE,…", help=meaning)
    add("--strict", action="store_true", help="make the structural rules' warnings errors")
    add("--fail-on", choices=list(map(str, Severity)), help="exit 1 from here up (default: error)")
    add_host_option(parser, "hosts that must load the skills")


def _add_novelty_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("only what is new")
    group.add_argument(
        "--since", type=_filled, metavar="GIT_REF", help="check only the skills that changed since then"
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--baseline", type=_filled, metavar="FILE", help="hide the findings that this baseline accepts")
    add("--write-baseline", type=_filled, metavar="FILE", help="accept this run's findings into a baseline")
    add("--no-baseline", action="store_true", help="disregard the config's baseline")
    group.add_argument(
        "--prune-baseline", action="store_true", help="remove the baseline's stale entries; add none"
    )


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", choices=FORMATS, default="text", help="(default: text)")
    add(
        "--report",
        type=report_file,
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="also write a report to a file; may be repeated",
    )
    add("--notes", action="store_true", help="show notes too; JSON and SARIF always hold them")
    add("--statistics", action="store_true", help="count the findings of each rule instead")
    add("--no-group", action="store_true", help="show every finding of a cause that repeats")


def _add_fix_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("fixing").add_argument
    add("--fix", action="store_true", help="repair the faults that have one right answer")
    add("--diff", action="store_true", help="print those repairs as a patch, and write nothing")
    add("--unsafe-fixes", action="store_true", help="include repairs that could break something")


def _filled(text: str) -> str:
    """An unset variable in a CI script must not pass for a flag that was left out."""
    if not text:
        raise argparse.ArgumentTypeError("is empty")
    return text


def run(arguments: argparse.Namespace) -> int:
    _refuse_conflicts(arguments)
    if arguments.watch:
        require_extra("watch", "watchfiles")
        from skillfit.cli.check_watch import watch

        return watch(arguments)
    result, fail_on = run_check(arguments)
    if arguments.diff:
        return print_patch(result)
    save_reports(result, fail_on, arguments)
    print_report(result, fail_on, arguments)
    return int(result.fails(fail_on))


def _refuse_conflicts(arguments: argparse.Namespace) -> None:
    for option, others in _CONFLICTS.items():
        for other in others:
            if getattr(arguments, option) and getattr(arguments, other):
                raise SkillfitError(f"--{option} cannot be used with --{other}".replace("_", "-"))
