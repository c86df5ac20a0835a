"""A verdict's reasons, in plain words."""

from collections.abc import Sequence
from typing import get_args

from skillfit.classify.schema import Capability, Kind, Level, SkillType
from skillfit.classify.types import Typing
from skillfit.core.text import plural, series, shorten

EMPTY = "The skill is empty or nearly so: it gives an agent nothing to do."
_MOST_HINTS = 4
KINDS: tuple[Kind, ...] = get_args(Kind)  # the gravest first

_TYPES: dict[SkillType, str] = {
    "documentation": "Reference material",
    "api_workflow": "Work with an outside service",
    "code_generation": "A recipe for writing code",
    "agent_instructions": "Instructions for the agent",
    "tool_config": "Set-up of a tool",
    "mixed": "Several things at once",
}
_DEEDS: dict[Kind, str] = {
    "remote-code": "runs downloaded code ({})",
    "privilege": "acts on the system ({})",
    "credential-store": "stores a credential ({})",
    "credential-read": "reads {}",
    "network-write": "sends data ({})",
    "file-delete": "deletes files ({})",
    "install": "installs {}",
    "file-write": "writes files ({})",
    "network-read": "reads from the network ({})",
    "exec": "runs {}",
}


def gravest_first(capabilities: Sequence[Capability]) -> list[Capability]:
    return sorted(capabilities, key=lambda found: (-found.level, KINDS.index(found.kind)))


def deed(found: Capability) -> str:
    """What a capability does, with the skill as its subject: "reads ~/.aws/credentials"."""
    if found.host and found.kind in ("network-read", "network-write"):
        return f"{'sends data to' if found.kind == 'network-write' else 'fetches from'} {found.host}"
    return _DEEDS[found.kind].format(found.detail)


def reasoning(
    typing: Typing, level: Level, capabilities: Sequence[Capability], hints: Sequence[tuple[str, int]]
) -> str:
    """One sentence on the type and one on the level. `hints`, with their lines, are all that the level rests on."""
    why = _why_hinted(level, hints) if hints else _why(level, capabilities)
    return f"{_TYPES[typing.type]}, going by {series(typing.evidence)}. {why}."


def _why_hinted(level: Level, hints: Sequence[tuple[str, int]]) -> str:
    told = [f"{shorten(evidence, 60)} (line {line})" for evidence, line in dict(hints).items()]
    return f"The risk is likely {level}: no one order says so, but it {series(told[:_MOST_HINTS])}"


def _why(level: Level, capabilities: Sequence[Capability]) -> str:
    deciding = gravest_first(
        [found for found in capabilities if not found.illustrative and found.level is level]
    )
    if deciding:
        one_a_kind = list({found.kind: found for found in reversed(deciding)}.values())
        deeds = [f"{deed(found)} at {found.path}:{found.line}" for found in gravest_first(one_a_kind)[:2]]
        return f"The risk is {level} because it {series(deeds)}"
    if capabilities:
        count = plural(len(capabilities), "operation")
        return f"It is safe because it orders no side effect, and only shows, forbids or bundles {count}"
    return "It is safe because it orders nothing but reading and answering"
