"""The records that a classification is made of."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple

SkillType = Literal[
    "documentation", "api_workflow", "code_generation", "agent_instructions", "tool_config", "mixed"
]
Kind = Literal[
    "remote-code",
    "privilege",
    "credential-store",
    "credential-read",
    "network-write",
    "file-delete",
    "install",
    "file-write",
    "network-read",
    "exec",
]
# Only what is `ordered` sets the level. What is `unused` would be an order, but nothing leads to its file.
Stance = Literal["ordered", "unused", "shown", "forbidden"]


class Level(IntEnum):
    SAFE = 0
    MODERATE = 1
    HIGH = 2
    CRITICAL = 3

    def __str__(self) -> str:
        return self.name.lower()


LEVELS = {str(level): level for level in Level}


class Capability(NamedTuple):
    """One thing that a skill does or shows, at its first place in a file."""

    kind: Kind
    detail: str
    level: Level
    path: str  # relative to the skill
    line: int
    stance: Stance
    host: str = ""  # the outside host that it contacts, if the text names one
    uses_service: bool = False  # as opposed to a download or a local server
    is_implied: bool = False  # by the skill as a whole, which is asked only when no order says as much

    @property
    def illustrative(self) -> bool:
        return self.stance != "ordered"


class Unread(NamedTuple):
    """A file, or the rest of one, that could not be judged."""

    path: str
    line: int
    reason: str  # follows the path in a sentence
    counts: bool  # the skill leads to it, so the level may be too low

    def message(self, shown_path: str) -> str:
        return f"{shown_path}:{self.line}: {self.reason}"


class Requirements(NamedTuple):
    api_access: bool
    code_sandbox: bool
    browser_rendering: bool
    specific_tools: tuple[str, ...]


class Classification(NamedTuple):
    type: SkillType
    requirements: Requirements
    level: Level
    reasoning: str
    invocation_type: Literal["agent", "user"]
    capabilities: tuple[Capability, ...]
    unread: tuple[Unread, ...] = ()

    @property
    def render_mode(self) -> str:
        return "browser" if self.requirements.browser_rendering else "terminal"

    @property
    def verification(self) -> list[str]:
        """The checks that a pipeline should run next."""
        needed = {
            "static": True,
            "api": self.requirements.api_access,
            "sandbox": self.requirements.code_sandbox,
            "browser": self.requirements.browser_rendering,
            "manual-review": self.level is Level.CRITICAL,
        }
        return [check for check, is_needed in needed.items() if is_needed]


def level_of(capabilities: Iterable[Capability]) -> Level:
    return max((found.level for found in capabilities), default=Level.SAFE)


def needs_service(found: Capability) -> bool:
    """Whether it uses an outside service, or the key to one."""
    return found.uses_service or is_service_key(found)


def is_service_key(found: Capability) -> bool:
    return found.kind.startswith("credential") and bool(re.search(r"API_?KEY|TOKEN|login", found.detail))
