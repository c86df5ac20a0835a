"""Which of the six types a skill is: each sign gives points to each type, and the most points win."""

from typing import NamedTuple

from skillfit.classify.manner import Sign
from skillfit.classify.schema import SkillType

TYPES: tuple[SkillType, ...] = (
    "documentation",
    "agent_instructions",
    "api_workflow",
    "code_generation",
    "tool_config",
)
# The points of a whole sign for each of TYPES, as `python -m tools.fit_types` prints them.
POINTS: dict[str, tuple[float, ...]] = {
    "advice": (0.8, -0.5, 0.0, -0.2, -0.1),
    "all words": (0.3, 0.7, 0.2, -1.2, 0.1),
    "any": (1.0, 0.6, -0.3, -0.1, -1.1),
    "calls": (-0.4, -0.2, 1.5, -0.7, -0.2),
    "code to write": (-0.1, 0.4, 0.1, -0.2, -0.2),
    "covering": (0.4, -0.2, 0.0, 0.1, -0.3),
    "developing": (-0.4, -0.5, -0.2, 0.9, 0.1),
    "dialogue": (-1.1, 0.8, 0.9, -0.6, 0.0),
    "endpoint": (0.0, -0.7, 0.8, -0.2, 0.0),
    "exchanging": (-0.2, 0.0, 0.6, -0.2, -0.2),
    "guide description": (0.6, 0.0, -0.8, 0.4, -0.2),
    "guide name": (0.2, -0.3, 0.0, -0.4, 0.5),
    "installs": (0.4, -0.5, 0.0, 0.0, 0.2),
    "judging": (0.0, 0.8, -0.2, -0.1, -0.4),
    "library": (-0.1, -0.3, 0.3, 0.1, 0.1),
    "no procedure": (0.2, -0.2, -0.4, 0.1, 0.3),
    "orders": (-0.8, 1.3, -0.3, 0.1, -0.2),
    "promises a service": (-0.5, -0.6, 0.9, -0.1, 0.3),
    "promises code": (-0.4, 0.1, -0.6, 0.2, 0.7),
    "role": (-0.6, 0.8, 0.1, 0.1, -0.4),
    "samples": (0.6, 0.1, -0.5, 0.9, -1.1),
    "service": (0.0, -0.2, 0.3, 0.0, 0.0),
    "service key": (-0.3, -0.6, 1.1, -0.5, 0.3),
    "set-up": (-0.3, -0.4, -0.7, 0.3, 1.1),
    "set-up first": (-0.1, -0.1, -0.4, -0.1, 0.8),
    "set-up sections": (0.4, -0.4, -0.4, -0.6, 1.1),
    "settings": (-0.3, -1.3, 0.4, -0.3, 1.5),
    "settings file": (-0.3, 0.0, 0.2, -0.4, 0.4),
    "share of calls": (-0.6, -0.3, 0.9, 0.0, 0.0),
    "share of set-up": (-0.9, -0.5, -0.6, -0.4, 2.5),
    "shell": (0.1, 0.0, 0.6, -0.7, 0.0),
    "short": (-0.5, 0.5, 0.1, 0.3, -0.4),
    "source file": (0.0, -0.4, -0.5, 0.9, -0.1),
    "speaks of code": (-0.1, -0.1, -0.1, 1.0, -0.7),
    "stages": (-0.4, 0.9, -0.3, -0.3, 0.0),
    "steps": (-0.5, 0.6, -0.1, 0.2, -0.2),
    "system changes": (-0.2, -0.5, 0.7, -0.5, 0.5),
    "topics": (0.8, 0.2, -0.7, -0.2, -0.2),
    "writes": (-0.4, 0.2, -0.2, 0.2, 0.2),
    "writes code": (0.1, -0.3, -0.8, 1.3, -0.3),
}
_SIGNS_OF_ORDERS = ("steps", "stages", "orders", "role")
_KINDS_OF_WORK: set[SkillType] = {"api_workflow", "code_generation", "tool_config"}
# A skill is mixed when a second kind of work has this much support, and this share of the first one's.
_STRONG, _CLOSE = 3.3, 0.6


class Typing(NamedTuple):
    type: SkillType
    evidence: list[str]  # the strongest first


def type_of(signs: list[Sign], *, only_shows: bool) -> Typing:
    """`only_shows` says that a skill holds operations and orders none of them."""
    if only_shows and not any(sign.name in _SIGNS_OF_ORDERS for sign in signs):
        return Typing("documentation", ["its lack of a procedure"])
    points = {type_: _points(signs, type_) for type_ in TYPES}
    first = max(TYPES, key=lambda type_: sum(points[type_].values()))
    if first in _KINDS_OF_WORK:
        rival = max(_KINDS_OF_WORK - {first}, key=lambda type_: (_support(points[type_]), type_))
        if _support(points[rival]) >= max(_STRONG, _CLOSE * _support(points[first])):
            return Typing("mixed", list(dict.fromkeys(_evidence(points[one])[0] for one in (first, rival))))
    return Typing(first, _evidence(points[first])[:2])


def _points(signs: list[Sign], type_: SkillType) -> dict[Sign, float]:
    return {sign: POINTS[sign.name][TYPES.index(type_)] * sign.strength for sign in signs}


def _support(points: dict[Sign, float]) -> float:
    """What speaks for a type, whatever speaks against it."""
    return sum(value for value in points.values() if value > 0)


def _evidence(points: dict[Sign, float]) -> list[str]:
    ranked = sorted(
        (sign for sign in points if points[sign] > 0 and sign.evidence), key=lambda sign: -points[sign]
    )
    return list(dict.fromkeys(sign.evidence for sign in ranked)) or ["its lack of other signs"]
