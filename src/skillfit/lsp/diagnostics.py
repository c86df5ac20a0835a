"""Findings in the protocol's form."""

from lsprotocol import types

from skillfit.core.findings import Finding, Severity
from skillfit.core.text import printable
from skillfit.lsp.buffer import Buffer

SOURCE = "skillfit"

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Hint,
}


def diagnostic(finding: Finding, buffer: Buffer) -> types.Diagnostic:
    parts = [finding.message, f"help: {finding.help}"] if finding.help else [finding.message]
    return types.Diagnostic(
        range=buffer.range_of(finding.location),
        message="\n".join(map(printable, parts)),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
    )
