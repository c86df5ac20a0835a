"""The formats for programs, shared by every command that has findings."""

from collections.abc import Callable, Iterable
from typing import Any

from skillfit.core.findings import RuleInfo
from skillfit.core.results import CheckResult

MACHINE_FORMATS = ("json", "sarif", "github", "gitlab")


def render_machine(
    name: str, result: CheckResult, rules: Iterable[RuleInfo], record: Callable[[CheckResult], dict[str, Any]]
) -> Iterable[str]:
    """The lines of a report in one of `MACHINE_FORMATS`. `record` makes the command's own JSON object."""
    if name == "github":
        from skillfit.report.github import render_github

        return render_github(result.findings)
    if name == "gitlab":
        from skillfit.report.gitlab import render_gitlab

        return render_gitlab(result.findings)
    from skillfit.report.json_report import to_json, to_json_document

    if name == "sarif":
        from skillfit.report.sarif import sarif_record

        return [to_json(sarif_record(result.findings, rules, result.origins))]
    return [to_json_document(record(result))]
