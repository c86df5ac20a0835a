"""The hosts' keys, as flags and config spell them."""

from collections.abc import Iterable

from skillfit.core.errors import SkillfitError
from skillfit.core.text import did_you_mean, quoted, series

AGENTS = ("claude-code", "codex", "copilot", "gemini", "opencode", "pi")
HOST_KEYS = (*AGENTS, "skills-cli", "skills-ref", "claude-upload")


def chosen_hosts(names: Iterable[str]) -> tuple[str, ...]:
    """The hosts that a user named, in the standard order. `all` stands for every one."""
    named = set(names)
    for name in sorted(named - {"all", *HOST_KEYS}):
        advice = did_you_mean(name, HOST_KEYS) or f"; the hosts are {series(HOST_KEYS)}"
        raise SkillfitError(f"unknown host {quoted(name)}{advice}")
    return tuple(key for key in HOST_KEYS if key in named or "all" in named)
