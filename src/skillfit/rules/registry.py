"""Every rule. Importing a topic's module declares its rules."""

from collections.abc import Iterable
from typing import Any

from skillfit.core.errors import SkillfitError
from skillfit.core.text import did_you_mean, quoted
from skillfit.rules import (  # noqa: F401
    body,
    description,
    fields,
    files,
    frontmatter,
    hosts,
    links,
    naming,
    overlap,
    portability,
    references,
    safety,
    suppression,
)
from skillfit.rules.base import Rule, collection_rule, engine_rule, file_rule, skill_rule

SKILL_RULES = tuple(skill_rule.rules)
FILE_RULES = tuple(file_rule.rules)
COLLECTION_RULES = tuple(collection_rule.rules)
COLLECTION_RULE_NAMES = frozenset(rule.name for rule in COLLECTION_RULES)

_ALL: list[Rule[Any]] = [*SKILL_RULES, *FILE_RULES, *COLLECTION_RULES, *engine_rule.rules]
RULES = {rule.name: rule for rule in sorted(_ALL, key=lambda rule: rule.name)}


def known_rules(names: Iterable[str]) -> frozenset[str]:
    """The names, each of which must be a rule's."""
    named = frozenset(names)
    for name in sorted(named - RULES.keys()):
        advice = did_you_mean(name, RULES) or "; `skillfit rules` lists them"
        raise SkillfitError(f"unknown rule {quoted(name)}{advice}")
    return named
