"""The rule about suppression comments."""

from collections.abc import Collection, Iterator

from skillfit.core.findings import Problem, Severity
from skillfit.core.spans import Span
from skillfit.core.text import did_you_mean, quoted
from skillfit.rules.base import engine_rule


@engine_rule("suppression-unused", Severity.NOTE)
def suppression_unused(span: Span, rule: str, rules: Collection[str]) -> Iterator[Problem]:
    """A `skillfit: ignore` comment silences nothing.

    The fault that it excused is gone, has moved, or the rule's name is mistyped. Left in place, the comment
    would hide the next real fault on its line.
    """
    if rule in rules:
        yield Problem(span, f"there is no {quoted(rule)} finding here to silence", "remove it", subject=rule)
    else:
        advice = did_you_mean(rule, rules).removeprefix("; ") or "`skillfit rules` lists the names"
        yield Problem(span, f"this comment names {quoted(rule)}, which is no rule", advice, subject=rule)
