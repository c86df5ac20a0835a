"""Findings as a GitLab Code Quality report."""

from collections import Counter
from collections.abc import Sequence

from skillfit.core.findings import Finding, Severity
from skillfit.core.fingerprints import digest
from skillfit.core.text import printable
from skillfit.report.json_report import to_json

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render_gitlab(findings: Sequence[Finding]) -> list[str]:
    """One JSON array. GitLab compares branches by fingerprint, so each is unique and holds no line number."""
    seen: Counter[tuple[str, str, str]] = Counter()
    issues = []
    for finding in findings:
        at = finding.location
        identity = at.path, finding.rule, digest(finding.subject)
        seen[identity] += 1
        issue = {
            "check_name": finding.rule,
            "description": printable("; ".join(filter(None, (finding.message, finding.help)))),
            "severity": _SEVERITIES[finding.severity],
            "fingerprint": digest(*identity, str(seen[identity]), length=32),
            "location": {"path": at.path, "lines": {"begin": at.line, "end": at.end_line}},
        }
        issues.append(f"  {to_json(issue)}")
    return ["[", ",\n".join(issues), "]"] if issues else ["[]"]
