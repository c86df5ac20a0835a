"""Runs the rules on one skill."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from skillfit.core.findings import Finding, Location, Problem, Severity
from skillfit.core.spans import FILE_START
from skillfit.engine.config import Config
from skillfit.engine.hosts import with_hosts
from skillfit.engine.policy import Hit, is_waived, severity_of
from skillfit.engine.suppress import Suppressor
from skillfit.facts.locate import locate
from skillfit.facts.secrets import mask, scrub
from skillfit.facts.suppressions import Suppression
from skillfit.hosts.judge import judge
from skillfit.model.document import Document
from skillfit.model.skill import Skill
from skillfit.rules.base import Rule, Summary
from skillfit.rules.files import file_unreadable
from skillfit.rules.registry import COLLECTION_RULES, FILE_RULES, RULES, SKILL_RULES
from skillfit.rules.suppression import suppression_unused

MAX_FINDINGS = 500  # of one rule and severity in one file; the last says how many more there are
_MAX_COUNTED = 10_000  # of its own severity, after which a rule leaves the file: nothing graver can follow

_COLLECTION_RULE_NAMES = frozenset(rule.name for rule in COLLECTION_RULES)


class Deferred(NamedTuple):
    """A comment that names a rule about collections. Only the whole run shows whether it was needed."""

    comment: Suppression
    if_unused: tuple[Finding, ...]


class Checked(NamedTuple):
    """What a worker sends back."""

    summary: Summary
    findings: list[Finding]
    deferred: list[Deferred]


class SkillCheck:
    """One skill under one config."""

    def __init__(self, skill: Skill, config: Config) -> None:
        self.skill = skill
        self.config = config
        self._suppressor = Suppressor()

    def run(self) -> Checked:
        hits = with_hosts(self.skill, self.config, self.hits(), self.counts)
        findings = self._findings(hits)
        deferred = []
        for document, comment in self._unused_comments():
            unused = self._findings(self._unused_hits(document, comment))
            if comment.rule in _COLLECTION_RULE_NAMES and document is self.skill.entry:
                deferred.append(Deferred(comment, tuple(unused)))
            else:
                findings += unused
        return Checked(summarise(self.skill, self.config), findings, deferred)

    def hits(self) -> Iterator[Hit]:
        """The problems that count, from every rule that the config runs."""
        skill, runs = self.skill, self.config.runs
        yield from self._run([rule for rule in SKILL_RULES if runs(rule.name)], skill.folder.entry, skill)
        file_rules = [rule for rule in FILE_RULES if runs(rule.name)]
        for document in skill.documents:
            if (document.data or document is skill.entry) and document.path not in skill.folder.repeats:
                yield from self._run(file_rules, document.path, document, skill)

    def counts(self, hit: Hit) -> bool:
        """Whether neither the config nor a comment silences a problem."""
        name = hit.rule.name
        document = None if self.config.isolated else self.skill.document(hit.file)
        if document and self._suppressor.silences(document, name, hit.problem.span.start):
            return False
        return not is_waived(self.config, name, hit.problem.subject, self.skill.folder, hit.file)

    def _run(self, rules: Iterable[Rule[Any]], file: str, *inputs: object) -> Iterator[Hit]:
        """A rule that fails on one input fails the run, but does not end it."""
        for rule in rules:
            gravest = 0
            try:
                for problem in rule.check(*inputs):
                    hit = Hit(rule, file if problem.file is None else problem.file, problem)
                    if self.counts(hit):
                        yield hit
                        gravest += hit.file == file and problem.severity in (None, rule.severity)
                        if gravest == _MAX_COUNTED:
                            break
            except Exception as error:
                if os.environ.get("SKILLFIT_DEBUG"):
                    raise
                message = f"skillfit's rule {rule.name} failed on this file with {type(error).__name__}"
                help_ = "this is a bug in skillfit; set SKILLFIT_DEBUG=1 to see where"
                yield Hit(file_unreadable, file, Problem(FILE_START, message, help_))

    def _unused_comments(self) -> Iterator[tuple[Document, Suppression]]:
        for document in () if self.config.isolated else self.skill.documents:
            if document.path not in self.skill.folder.repeats:
                yield from ((document, comment) for comment in self._suppressor.unused(document))

    def _unused_hits(self, document: Document, comment: Suppression) -> Iterator[Hit]:
        could_fire = comment.rule not in RULES or self.config.runs(comment.rule)
        if could_fire and self.config.runs(suppression_unused.name):
            yield from self._run([suppression_unused], document.path, comment.span, comment.rule, RULES)

    def _findings(self, hits: Iterable[Hit]) -> list[Finding]:
        findings: list[Finding] = []
        counts: Counter[tuple[str, str, Severity | None]] = Counter()
        last_shown = {}
        for hit in hits:
            key = hit.rule.name, hit.file, hit.problem.severity
            counts[key] += 1
            if counts[key] <= MAX_FINDINGS:
                last_shown[key] = len(findings)
                findings.append(self._finding(hit))
        for key, index in last_shown.items():
            if counts[key] > MAX_FINDINGS:
                bound = "at least " if counts[key] == _MAX_COUNTED else ""
                more = f" (and {bound}{counts[key] - MAX_FINDINGS:,} more like it in this file)"
                findings[index] = findings[index]._replace(message=findings[index].message + more)
        return findings

    def _finding(self, hit: Hit) -> Finding:
        rule, file, problem = hit
        folder, document = self.skill.folder, self.skill.document(file)
        path = folder.shown(file)
        wording = [problem.message, problem.help, problem.subject]
        message, help_, subject = (scrub(text, document) if document else mask(text) for text in wording)
        return Finding(
            rule.name,
            severity_of(self.config, rule, problem.severity),
            locate(document, problem.span, path) if document else Location(path),
            message,
            help_,
            folder.path,
            rule.confidence,
            problem.fix,
            subject,
            problem.measure,
            problem.hosts,
        )


def summarise(skill: Skill, config: Config) -> Summary:
    """What the rules about collections need. It reads SKILL.md's frontmatter and nothing else."""
    entry, header = skill.entry, skill.header
    nodes = header.text("name"), header.text("description")
    name, description = (scrub(node.text, entry) if entry and node else None for node in nodes)
    head = entry.data[: header.body_start] if entry and header.root else b""
    folder, judged = skill.folder._replace(files=()), judge(skill, config.hosts)
    return Summary(folder, name, description, head, skill.limits, config.hosts, judged)
