"""From one skill to its classification."""

import re

from skillfit.classify import wording
from skillfit.classify.needs import requirements_of
from skillfit.classify.pages import Page
from skillfit.classify.schema import Classification, Level
from skillfit.classify.survey import Survey
from skillfit.classify.types import Typing, manner_of, type_of
from skillfit.core.errors import SkillfitError
from skillfit.facts.description import MANUAL_KEY
from skillfit.model.document import Document
from skillfit.model.skill import Skill


def classify(
    skill: Skill, *, strict_shell: bool = False, thorough: bool = False, listing: tuple[str, str] = ("", "")
) -> Classification:
    """Raises SkillfitError when SKILL.md cannot be read.

    `listing` is a name and a description that stand in for the frontmatter's. `Survey` explains the rest.
    """
    entry, summary = _entry(skill), _summary(skill, *listing)
    page = Page(entry)
    manner = manner_of(page.outline, summary)
    survey = Survey(skill, page, manner, strict_shell=strict_shell, thorough=thorough)
    capabilities = survey.capabilities
    ordered = [found for found in capabilities if not found.illustrative]
    level = max((found.level for found in ordered), default=Level.SAFE)
    if not capabilities and page.outline.is_minimal:
        typing, reasoning = Typing("documentation", []), wording.EMPTY
    else:
        typing = type_of(page.outline, manner, ordered)
        reasoning = wording.reasoning(typing, level, capabilities)
    return Classification(
        typing.type,
        requirements_of(skill, survey, summary, is_guide=typing.type == "documentation"),
        level,
        reasoning,
        "user" if skill.header.is_true(MANUAL_KEY) else "agent",
        tuple(capabilities),
        tuple(survey.unread),
    )


def _entry(skill: Skill) -> Document:
    if skill.entry is None:
        name = skill.folder.entry
        reason = next((f"{f.reason}; {f.help}" for f in skill.faults if f.path == name), "cannot be read")
        raise SkillfitError(f"{skill.folder.shown(name)}: {reason}")
    return skill.entry


def _summary(skill: Skill, name: str, description: str) -> str:
    """The name on one line and the description on the next, in lower case."""
    own = skill.header.text("description")
    name = re.sub(r"[\s_-]", " ", name or skill.name or skill.folder.name)
    return f"{name[:200]}\n{(description or (own.text if own else ''))[:1500]}".lower()
