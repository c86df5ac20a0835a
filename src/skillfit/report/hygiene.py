"""The hygiene gates' findings, as the lines that scripts match and as JSON."""

from collections.abc import Sequence
from typing import Any

from skillfit.core.findings import Finding, Severity
from skillfit.core.results import CheckResult
from skillfit.core.text import plural, printable
from skillfit.facts.secrets import mask
from skillfit.report.json_report import finding_record, severity_counts

SCHEMA = "skillfit.validate/1"


def harmless(text: str) -> str:
    """Text with secrets masked, and a `?` for each control or invisible character."""
    return mask(text if text.isprintable() else "".join(c if printable(c) == c else "?" for c in text))


def finding_line(finding: Finding) -> str:
    """`[warning ]HYG<n> <path>[:<line>]: <message>`. Line 0 means the whole file."""
    tier = "warning " if finding.severity is Severity.WARNING else ""
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    advice = f"; {finding.help}" if finding.help else ""
    return harmless(f"{tier}{finding.rule} {place}: {finding.message}{advice}")


def passed_line(name: str, warnings: Sequence[Finding]) -> str:
    count = f" ({plural(len(warnings), 'warning')})" if warnings else ""
    return harmless(f"{name}: hygiene passed{count}.")


def failure_lines(name: str, errors: Sequence[Finding]) -> list[str]:
    return [harmless(f"Hygiene failed for {name}:"), *map(finding_line, errors)]


def remaining_lines(errors: Sequence[Finding]) -> list[str]:
    """What `fix` could not repair."""
    return [f"Still needs you ({len(errors)}):", *(f"  {finding_line(error)}" for error in errors)]


def validate_record(result: CheckResult) -> dict[str, Any]:
    (skill,) = result.skills
    return {
        "schema": SCHEMA,
        "name": skill.name,
        "path": skill.path,
        "passed": not result.fails(),
        "findings": [finding_record(finding) for finding in result.findings],
        "summary": severity_counts(result.findings),
    }
