"""Masks a secret that is the name of a file or a folder. Until a result is shown, its paths must stay real."""

from skillfit.core.findings import Finding
from skillfit.core.results import CheckResult
from skillfit.facts.secrets import mask


def with_masked_paths(result: CheckResult) -> CheckResult:
    paths = "\n".join(
        {*(skill.path for skill in result.skills), *(finding.path for finding in result.findings)}
    )
    if mask(paths) == paths:
        return result
    return result._replace(
        skills=tuple(skill._replace(path=mask(skill.path)) for skill in result.skills),
        findings=tuple(map(_masked, result.findings)),
        repairs=tuple(repair._replace(path=mask(repair.path)) for repair in result.repairs),
    )


def _masked(finding: Finding) -> Finding:
    return finding._replace(
        location=finding.location._replace(path=mask(finding.path)),
        message=mask(finding.message),
        help=mask(finding.help),
        skill=mask(finding.skill),
        subject=mask(finding.subject),
    )
