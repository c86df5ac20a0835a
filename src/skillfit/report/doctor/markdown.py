"""The doctor's report as Markdown, for a pull request or a job summary. Skill text makes no markup in it."""

import re
from collections.abc import Iterable, Iterator, Sequence

from skillfit.core.text import printable
from skillfit.report.doctor import wording
from skillfit.risk.records import Condition, Report

_LINES_SHOWN = 5
# Markup, and the starts of what a forge would turn into a link or a formula.
_ACTIVE = re.compile(r"[\\`*\[\]<>|~&$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=[wW]{3})\.")


def markdown_lines(report: Report, depth: int = 1) -> Iterator[str]:
    """`depth` is the level of the first heading."""

    def section(heading: str, lines: Iterable[str]) -> list[str]:
        body = list(lines)
        return ["", f"{'#' * (depth + 1)} {heading}", "", *body] if body else []

    yield from (f"{'#' * depth} {wording.TITLE}", "", *_labelled(wording.header(report)))
    yield from section(wording.MEASURES_HEADING, [wording.MEASURES])
    yield from section(wording.BASELINE_HEADING, _baseline(report))
    yield from section(
        wording.EDITS_HEADING, _skill_edits(report) if report.single else _workspace_edits(report)
    )
    yield from section("Findings", _findings(report))
    yield from section("Packages", _packages(report) if report.status == "workspace" else ())
    yield from ("", f"**Likely consequence:** {wording.likely_consequence(report)}")
    yield from ("", f"**Recommended next step:** {_rich(' '.join(wording.next_steps(report)))}")
    yield from section(wording.BASIS_HEADING, _citations(report))


def _plain(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(text))


def _rich(text: str) -> str:
    """A sentence whose pairs of backticks stay code. A table would split at `|` even there, so that is no code."""
    parts = re.split(r"(?<!`)(`[^`|\\]+`)(?!`)", printable(text))
    return "".join(part if index % 2 else _plain(part) for index, part in enumerate(parts))


def _labelled(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"- **{label}:** {_plain(value)}" for label, value in pairs)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield f"| {' | '.join(headings)} |"
    yield "|---" * len(headings) + "|"
    yield from (f"| {' | '.join(map(str, row))} |" for row in rows)


def _baseline(report: Report) -> Iterator[str]:
    yield from _labelled(wording.baseline(report))
    for notice in wording.notices(report):
        yield from ("", f"> Note: {_plain(notice)}")


def _skill_edits(report: Report) -> Iterator[str]:
    for condition in wording.edits(report.conditions):
        lever = wording.LEVERS[condition.lever]
        yield f"- **−{condition.points} {condition.signal.remedy}** ({lever}). {_rich(condition.advice)}"
        for evidence in [evidence for evidence in condition.evidence if evidence.text][:_LINES_SHOWN]:
            yield f"  - Line {evidence.line}: {_plain(evidence.text)}"


def _workspace_edits(report: Report) -> Iterator[str]:
    for spread in wording.workspace_edits(report):
        lever, reach = wording.LEVERS[spread.example.lever], _plain(wording.reach(spread, report))
        yield f"- **−{spread.points:,} {spread.example.signal.remedy}** ({lever}; {reach})"


def _findings(report: Report) -> Iterator[str]:
    if not report.conditions:
        yield wording.NO_FINDINGS
        return
    yield from _table(("Points", "Level", "Finding", "Measured", "Where"), map(_finding, report.conditions))
    rows = [
        (f"{s.points:,}", f"{s.packages:,}", _named(s.example), _plain(wording.place(s.example.evidence[0])))
        for s in wording.spreads(report)
    ]
    if rows:
        yield from ("", *_table(("Points in all", "Packages", "Finding", "Example"), rows))


def _named(condition: Condition) -> str:
    return f"{condition.signal.title} (`{condition.id}`)"


def _finding(condition: Condition) -> tuple[object, ...]:
    measured = _rich(
        wording.sentence(condition.summary) + ("" if condition.lever else f" {condition.advice}")
    )
    return condition.points, condition.level, _named(condition), measured, _plain(wording.places(condition))


def _packages(report: Report) -> Iterator[str]:
    headings = (
        "Package",
        "Path",
        "Role",
        "Drift",
        "Discovery",
        "Removable in SKILL.md",
        "Tokens",
        "Findings",
    )
    rows = []
    for package in report.ranked():
        one = package.assessment
        findings = [f"{c.signal.title} +{c.points} (line {c.evidence[0].line})" for c in one.conditions]
        notes = [*(f"{label}: {value}" for label, value in wording.contract_lines(one)), *one.notices]
        identity = _plain(package.package_id), _plain(package.path), package.role
        figures = one.discovery_level, one.editable_points, f"{one.surface.activation_estimated_tokens:,}"
        rows.append(
            (*identity, f"{one.level} ({one.score})", *figures, "; ".join([*findings, *map(_plain, notes)]))
        )
    return _table(headings, rows)


def _citations(report: Report) -> Iterator[str]:
    for source in wording.sources(wording.all_conditions(report)):
        name = f"[{source.citation}]({source.url})" if source.url else source.citation
        yield f"- {name} (`{source.id}`): {_plain(source.claim)}"
