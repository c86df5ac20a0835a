"""The reports of `prompts doctor`. The text keeps eva's lines, which scripts match."""

from collections.abc import Iterator, Sequence
from typing import Any

from skillfit.core.findings import Severity
from skillfit.core.prompt_settings import PromptSettings
from skillfit.core.text import printable
from skillfit.prompts.doctor import Diagnosis
from skillfit.report.json_report import finding_record, severity_counts
from skillfit.report.style import Style

SCHEMA = "skillfit.prompts/1"


def render_diagnosis(diagnosis: Diagnosis, settings: PromptSettings, style: Style) -> Iterator[str]:
    verdict = style("red", "FAIL") if diagnosis.problems else style("green", "PASS")
    yield f"{verdict} {printable(diagnosis.name)}"
    for finding in diagnosis.findings:
        is_problem = finding.severity is Severity.ERROR
        marker = "-" if is_problem else style("yellow", printable(settings.warning_marker))
        yield f"  {marker} {printable(finding.message)}"


def count_line(diagnoses: Sequence[Diagnosis], settings: PromptSettings) -> str:
    failing = [len(diagnosis.problems) for diagnosis in diagnoses if diagnosis.problems]
    if failing:
        return f"{sum(failing)} problem(s) across {len(failing)} prompt(s)"
    return printable(settings.ok_line.replace("{count}", str(len(diagnoses))))


def prompts_record(diagnoses: Sequence[Diagnosis]) -> dict[str, Any]:
    findings = [finding for diagnosis in diagnoses for finding in diagnosis.findings]
    return {
        "schema": SCHEMA,
        "prompts": [{"id": one.name, "path": one.path, "passed": not one.problems} for one in diagnoses],
        "findings": [
            {"prompt" if key == "skill" else key: value for key, value in finding_record(finding).items()}
            for finding in findings
        ],
        "summary": {
            "prompts": len(diagnoses),
            "failed": sum(bool(diagnosis.problems) for diagnosis in diagnoses),
            **severity_counts(findings),
        },
    }
