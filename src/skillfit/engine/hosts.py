"""Joins the hosts' verdicts to a skill's problems."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from skillfit.core.findings import HostEffect, Problem, Severity
from skillfit.engine.config import Config
from skillfit.engine.policy import Hit
from skillfit.hosts.judge import Judged, judge
from skillfit.hosts.verdict import Cause, Fault
from skillfit.model.skill import Skill
from skillfit.rules.hosts import host_rejects, with_host_names

# The rules whose findings say why, for each cause. The others are left to `host-rejects`.
_EXPLAINED_BY: dict[Cause, tuple[str, ...]] = {
    "unreadable": ("file-unreadable",),
    "file-name": ("file-name-case",),
    "encoding": ("file-encoding",),
    "fence": ("frontmatter-missing", "frontmatter-misplaced", "frontmatter-invalid"),
    "yaml": ("frontmatter-invalid",),
    "duplicate-key": ("frontmatter-duplicate-key",),
    "comment": ("value-truncated",),
    "dashes": ("value-truncated",),
    "missing": ("field-required", "field-type"),
    "type": ("field-type",),
    "unknown-field": ("field-unknown",),
    "format": ("name-format",),
    "length": ("name-length", "description-length", "field-type"),
    "reserved": ("name-reserved",),
    "markup": ("description-markup",),
    "folder": ("name-folder-mismatch",),
}


def with_hosts(
    skill: Skill, config: Config, hits: Iterable[Hit], counts: Callable[[Hit], bool]
) -> Iterable[Hit]:
    """Name the hosts that each problem breaks. `counts` says whether a new hit is not silenced."""
    judged = judge(skill, config.hosts)
    if not any(verdict.effects for verdict in judged.verdicts.values()):
        return hits
    known = list(hits)
    named: defaultdict[int, list[HostEffect]] = defaultdict(list)
    unexplained: defaultdict[Fault, list[str]] = defaultdict(list)
    for host, verdict in judged.verdicts.items():
        for kind, fault in verdict.effects:
            index = next((i for i, hit in enumerate(known) if _explains(hit, fault, skill)), None)
            if index is not None:
                named[index].append(HostEffect(host, kind))
            elif kind == "dropped" and fault.cause != "limit":
                unexplained[fault].append(host)
    for index, effects in named.items():
        known[index] = _naming(known[index], effects, config)
    return [*known, *filter(counts, _rejections(skill, config, judged, unexplained))]


def _explains(hit: Hit, fault: Fault, skill: Skill) -> bool:
    if hit.file != skill.folder.entry or hit.rule.name not in _EXPLAINED_BY.get(fault.cause, ()):
        return False
    return not fault.field or _is_about(hit.problem, fault.field, skill)


def _is_about(problem: Problem, field: str, skill: Skill) -> bool:
    pairs = (pair for pair in skill.header.pairs if pair[0].text == field)
    is_inside = any(key.span.start <= problem.span.start <= value.span.end + 2 for key, value in pairs)
    return is_inside or problem.subject == field or f"`{field}`" in problem.message


def _naming(hit: Hit, effects: Sequence[HostEffect], config: Config) -> Hit:
    """A drop is never a mere note, and is an error when the user chose the host."""
    severity = hit.problem.severity
    if any(effect == "dropped" for _, effect in effects):
        if config.hosts:
            severity = Severity.ERROR
        elif (severity or hit.rule.severity) is Severity.NOTE:
            severity = Severity.WARNING
    message = with_host_names(hit.problem.message, effects)
    return hit._replace(
        problem=hit.problem._replace(message=message, severity=severity, hosts=tuple(effects))
    )


def _rejections(skill: Skill, config: Config, judged: Judged, drops: dict[Fault, list[str]]) -> Iterator[Hit]:
    for fault, hosts in drops.items() if config.runs(host_rejects.name) else ():
        for problem in host_rejects.check(skill, judged, fault, hosts, bool(config.hosts)):
            yield Hit(host_rejects, skill.folder.entry, problem)
