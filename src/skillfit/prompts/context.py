"""What a check knows beyond the prompt in hand."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skillfit.core.prompt_settings import PromptSettings
from skillfit.model.prompt import Prompt
from skillfit.prompts.meta import aliases


class Context(NamedTuple):
    settings: PromptSettings
    folders: frozenset[str]
    alias_owners: Mapping[str, str]  # each alias, with the folder of the first prompt to claim it


def context_of(library: Sequence[Prompt], settings: PromptSettings) -> Context:
    """`library` holds every prompt, in sorted order."""
    owners: dict[str, str] = {}
    for prompt in library:
        for alias in aliases(prompt):
            owners.setdefault(alias, prompt.folder.name)
    return Context(settings, frozenset(prompt.folder.name for prompt in library), owners)
