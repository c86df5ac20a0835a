"""Where the result of `check` goes: the terminal, a pipe or report files."""

import argparse
from collections.abc import Iterator

from skillfit.cli.console import say, stdout_style, write_lines, write_patch
from skillfit.core.findings import Severity
from skillfit.core.results import CheckResult
from skillfit.core.text import plural, series
from skillfit.report.formats import MACHINE_FORMATS, render_machine
from skillfit.report.json_report import check_record
from skillfit.report.style import PLAIN, Style
from skillfit.report.text import closing_lines, render_findings, render_statistics
from skillfit.rules.registry import RULES
from skillfit.source.write import write_named_file

FORMATS = ("text", *MACHINE_FORMATS, "markdown")
_WITH_EVERY_NOTE = ("json", "sarif")


def report_file(text: str) -> tuple[str, str]:
    """The value of `--report`, as a format and a path."""
    name, _, path = text.partition("=")
    if name not in FORMATS or not path:
        raise argparse.ArgumentTypeError(f"expected FORMAT=FILE, with {series(FORMATS, 'or')} as the format")
    return name, path


def print_patch(result: CheckResult) -> int:
    """Print what `--diff` would repair, and give the exit code."""
    write_patch(b"".join(repair.patch for repair in result.repairs))
    faults, files = sum(repair.fixed for repair in result.repairs), len(result.repairs)
    outcome = f"would fix {plural(faults, 'fault')} in {plural(files, 'file')}" if files else "nothing to fix"
    say(f"Checked {plural(len(result.skills), 'skill')}: {outcome}.")
    return int(bool(files) or result.fails())


def print_report(result: CheckResult, fail_on: Severity, arguments: argparse.Namespace) -> None:
    if arguments.statistics and arguments.format != "text":
        say("\n".join(render_statistics(result.findings, PLAIN)))
    write_lines(_render(arguments.format, result, fail_on, arguments, stdout_style()))


def save_reports(result: CheckResult, fail_on: Severity, arguments: argparse.Namespace) -> None:
    for name, path in arguments.report:
        text = "".join(f"{line}\n" for line in _render(name, result, fail_on, arguments, PLAIN))
        write_named_file(path, text.encode(errors="backslashreplace"))


def _render(
    name: str, result: CheckResult, fail_on: Severity, arguments: argparse.Namespace, style: Style
) -> Iterator[str]:
    notes_shown = arguments.notes or fail_on is Severity.NOTE or name in _WITH_EVERY_NOTE
    shown = tuple(f for f in result.findings if notes_shown or f.severity is not Severity.NOTE)
    if name == "text":
        if arguments.statistics:
            yield from render_statistics(result.findings, style)
        else:
            yield from render_findings(
                shown, style, grouped=not arguments.no_group, is_on_disk=result.is_on_disk
            )
        yield from closing_lines(result, style, notes_shown=notes_shown or arguments.statistics)
    elif name == "markdown":
        from skillfit.report.job_summary import render_job_summary

        yield from render_job_summary(result, shown, notes_shown=notes_shown)
    else:
        rules = (rule.info for rule in RULES.values())
        yield from render_machine(name, result._replace(findings=shown), rules, check_record)
        if name == "github":
            yield from closing_lines(result, PLAIN, notes_shown=notes_shown)
