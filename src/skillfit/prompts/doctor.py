"""Runs the ten checks on a prompt."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from skillfit.core.findings import Finding, Location, Problem, RuleInfo, Severity
from skillfit.core.spans import FILE_START
from skillfit.facts.locate import locate
from skillfit.facts.secrets import mask
from skillfit.model.prompt import Prompt, PromptFile
from skillfit.prompts import eval_checks, meta_checks, shipping_checks, text_checks
from skillfit.prompts.context import Context


class Check(NamedTuple):
    name: str
    run: Callable[[Prompt, Context], Iterable[Problem]]
    file: Callable[[Prompt], PromptFile] = attrgetter("meta")  # unless a problem names prompt.xml

    @property
    def info(self) -> RuleInfo:
        return RuleInfo(self.name, Severity.ERROR, self.run.__doc__ or self.name)


META = Check("prompt-meta", meta_checks.meta_keys)
EXPORT = Check("prompt-export", shipping_checks.would_ship)
CHECKS = (
    META,
    Check("prompt-id", meta_checks.id_matches_folder),
    Check("prompt-status", meta_checks.status_is_known),
    Check("prompt-text", text_checks.text_exists, attrgetter("text")),
    Check("prompt-undeclared-var", text_checks.slots_are_declared, attrgetter("text")),
    Check("prompt-unused-input", text_checks.required_inputs_are_used),
    Check("prompt-alias-format", meta_checks.aliases_are_well_formed),
    Check("prompt-alias-collision", meta_checks.aliases_are_unique),
    Check("prompt-eval", eval_checks.evals_are_sound, attrgetter("evals")),
    EXPORT,
)


class Diagnosis(NamedTuple):
    """One prompt's findings, in the order of the checks. What eva calls a problem is an error."""

    name: str
    path: str
    findings: Sequence[Finding]

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]


def diagnose(prompt: Prompt, context: Context) -> Diagnosis:
    if prompt.fault:
        findings = [_finding(prompt, META, Problem(FILE_START, f"the folder {prompt.fault}", ""))]
    else:
        findings = [
            _finding(prompt, check, problem) for check in CHECKS for problem in check.run(prompt, context)
        ]
    return Diagnosis(mask(prompt.folder.name), prompt.folder.path, findings)


def _finding(prompt: Prompt, check: Check, problem: Problem) -> Finding:
    file = prompt.text if problem.file == prompt.text.name else check.file(prompt)
    path = prompt.folder.shown(file.name)
    return Finding(
        check.name,
        problem.severity or Severity.ERROR,
        locate(file.document, problem.span, path) if file.document else Location(path),
        mask(problem.message),
        mask(problem.help),
        prompt.folder.path,
        subject=mask(problem.subject),
    )
