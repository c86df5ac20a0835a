"""Arranges stored records for reading. It must take the records of every earlier release, too."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from skillfit.core.findings import SEVERITIES, Severity

Record = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_ROWS_PER_PAGE = 50
_LEVELS = ("safe", "low", "moderate", "medium", "high", "critical")  # the doctor's and the classifier's


class Page(NamedTuple):
    rows: list[tuple[int, Record]]  # each with its skill's number in the report
    number: int
    last: int
    query: str
    matches: int


class Spread(NamedTuple):
    """How far one rule's findings of one severity reach in a collection."""

    severity: str
    rule: str
    findings: int
    skills: int


def page_of(rows: Sequence[Record], number: int, query: str) -> Page:
    """One page of the skills that match a query, those that need a look first."""
    matching = [(place, row) for place, row in enumerate(rows, 1) if _matches(row, query.strip().casefold())]
    matching.sort(key=lambda numbered: _urgency(numbered[1]), reverse=True)
    start, last = (number - 1) * _ROWS_PER_PAGE, math.ceil(len(matching) / _ROWS_PER_PAGE) or 1
    return Page(matching[start : start + _ROWS_PER_PAGE], number, last, query, len(matching))


def _matches(row: Record, query: str) -> bool:
    """A query is part of a name or a folder, or the whole name of a rule."""
    is_rule = any(query == found["rule"] for found in row["rules"])
    return is_rule or query in row["title"].casefold() or query in row["folder"].casefold()


def _urgency(row: Record) -> tuple[int, ...]:
    return row["errors"], len(row["dropped_by"]), gravity(row["risk_level"]), row["warnings"], row["score"]


def spreads(rows: Sequence[Record]) -> list[Spread]:
    """The gravest and commonest first."""
    groups = by_rule(found for row in rows for found in row["rules"])
    totals = [
        Spread(group[0]["severity"], group[0]["rule"], sum(found["findings"] for found in group), len(group))
        for group in groups
    ]
    return sorted(totals, key=lambda one: (SEVERITIES.index(Severity(one.severity)), -one.findings, one.rule))


def gravity(level: str | None) -> int:
    return _LEVELS.index(level) if level in _LEVELS else -1


def gravest_of(rows: Sequence[Record]) -> list[Record]:
    """The skills whose capabilities reach the highest level."""
    by_gravity = grouped(rows, lambda row: gravity(row["risk_level"]))
    return by_gravity[max(by_gravity)]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Items by a key, in the order of its first appearance."""
    groups: defaultdict[Key, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def by_rule(findings: Iterable[Record]) -> list[list[Record]]:
    """The findings of each rule and severity, the gravest first."""
    groups = grouped(findings, lambda finding: (finding["severity"], finding["rule"]))
    return sorted(groups.values(), key=lambda group: SEVERITIES.index(group[0]["severity"]))


def by_kind(capabilities: Iterable[Record]) -> list[list[Record]]:
    """The capabilities of each kind, the gravest first."""
    ranked = sorted(capabilities, key=lambda capability: -gravity(capability["level"]))
    return list(grouped(ranked, lambda capability: capability["kind"]).values())


def altering_hosts(verdicts: Mapping[str, Record], hosts: Sequence[Record]) -> list[Record]:
    """The hosts that load a skill, but change it in a way that its author may not want."""
    kinds = ((host, {effect["kind"] for effect in verdicts[host["host"]]["effects"]}) for host in hosts)
    return [host for host, found in kinds if found - {"dropped", "hidden", "escaped"}]


def as_the_model_sees(verdicts: Mapping[str, Record], hosts: Sequence[Record]) -> dict[Any, list[Record]]:
    """The hosts that list a skill, by the name and description that they give their model."""
    listing = (host for host in hosts if verdicts[host["host"]]["listed"])
    return grouped(
        listing, lambda host: (verdicts[host["host"]]["name"], verdicts[host["host"]]["description"])
    )
