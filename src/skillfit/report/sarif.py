"""Findings as SARIF 2.1.0, within the limits of GitHub code scanning."""

import os
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from skillfit import __version__
from skillfit.core.findings import SEVERITIES, Finding, RuleInfo
from skillfit.core.results import Origin
from skillfit.core.text import printable, shorten

MAX_RESULTS = 25_000  # GitHub refuses a run with more
MAX_DESCRIPTION = 1024


def sarif_record(
    findings: Sequence[Finding], rules: Iterable[RuleInfo], origins: Sequence[Origin] = ()
) -> dict[str, Any]:
    """A log with one run. Past GitHub's limit the least grave findings are left out, and the log says so."""
    described = list(rules)
    index = {rule.name: position for position, rule in enumerate(described)}
    invocation: dict[str, Any] = {"executionSuccessful": True}
    if len(findings) > MAX_RESULTS:
        text = f"{len(findings) - MAX_RESULTS:,} findings of the lowest severity were left out; JSON has them all"
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": {"text": text}}]
        findings = sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))[:MAX_RESULTS]
    driver = {
        "name": "skillfit",
        "semanticVersion": __version__,
        "rules": [_rule(rule) for rule in described],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, index[finding.rule]) for finding in findings],
    }
    if origins:
        run["properties"] = {"origins": [origin._asdict() for origin in origins]}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: RuleInfo) -> dict[str, Any]:
    explanation = rule.explanation or rule.summary
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),  # SARIF forbids a name that equals the id
        "shortDescription": {"text": shorten(rule.summary, MAX_DESCRIPTION)},
        "fullDescription": {"text": shorten(explanation, MAX_DESCRIPTION)},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": rule.severity.value},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    at = finding.location
    region = {
        "startLine": at.line,
        "startColumn": at.column,
        "endLine": at.end_line,
        "endColumn": at.end_column,
    }
    place = {
        "artifactLocation": {"uri": _uri(at.path)},
        "region": region,
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity.value,
        "message": {"text": _plain_message(finding.message + (f"; {finding.help}" if finding.help else ""))},
        "locations": [{"physicalLocation": place}],
        "properties": {"confidence": finding.confidence, "skill": finding.skill, "fixable": finding.fixable},
    }


def _uri(path: str) -> str:
    if os.path.splitdrive(path)[0]:  # on another Windows drive or share, which no relative reference reaches
        return ("file:" if path.startswith("//") else "file:///") + quote(os.fsencode(path), "/:")
    return quote(os.fsencode(path), "/:@%" if "://" in path else "/")


def _plain_message(text: str) -> str:
    """In SARIF, braces mark placeholders and square brackets mark links."""
    text = printable(text).replace("{", "{{").replace("}", "}}")
    return text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") if "](" in text else text
