"""The parts of the prompt checks that are skillfit's own choice, and not eva's."""

from typing import NamedTuple


class PromptSettings(NamedTuple):
    """Each field is a key of the config's `[prompts]` table, with `-` for `_`."""

    required_meta: tuple[str, ...] = ("id", "title", "description", "version", "status", "tags", "inputs")
    skip_prefixes: tuple[str, ...] = (".", "_")
    require_eval: bool = False
    check_inputs_from: bool = True
    check_triggering: bool = True
    max_id_length: int | None = None  # None: the skill format's own limit
    max_description_length: int | None = None  # likewise
    warn_no_trigger: bool = True
    warning_marker: str = "!"
    ok_line: str = "{count} prompt(s) OK"


DEFAULT_PROMPT_SETTINGS = PromptSettings()
