"""The skill that a prompt becomes."""

import re
from collections.abc import Iterator

from skillfit.facts.size import line_count
from skillfit.model.prompt import Prompt
from skillfit.prompts.fields import LABEL, filled
from skillfit.prompts.meta import Input, inputs, one_line, phrases, prompt_id, text_of
from skillfit.source.folders import ENTRY
from skillfit.syntax.yaml import double_quoted, scalar

REFERENCE = "references/prompt.md"

_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？", "…")
# Each key of meta.yml, the words that open its sentence, and the same words where an item brings its own.
_CLAUSES = (
    ("triggers", "Use when", r"(?:use (?:this |it )?)?when "),
    ("not_for", "Not for", r"not for "),
)


def skill_description(prompt: Prompt) -> str:
    """The description on one line, followed by a sentence each for `triggers` and `not_for`."""
    description = text_of(prompt.meta.mapping, "description")
    for key, opening, repeated in _CLAUSES:
        items = [re.sub(f"(?i)^{repeated}", "", item).rstrip(".;。") for item in phrases(prompt, key)]
        if items:
            description = (
                f"{_sentence(description)} {_sentence(opening + ' ' + '; or '.join(items))}".lstrip()
            )
    return description


def _sentence(text: str) -> str:
    return text if not text or text.rstrip("\"')”’").endswith(_SENTENCE_ENDS) else f"{text}."


def skill_files(prompt: Prompt, text: str) -> dict[str, bytes]:
    """The skill's files by path. A text that would make SKILL.md too long gets a file of its own."""
    head = "\n".join(_head(prompt))
    text = text.strip("\n") + "\n"
    whole = f"{head}\n{text}".encode()
    if line_count(whole) < prompt.limits.body_lines:
        return {ENTRY: whole}
    pointer = f"Read [{REFERENCE}]({REFERENCE}) in full, and follow it.\n"
    return {REFERENCE: text.encode(), ENTRY: f"{head}\n{pointer}".encode()}


def _head(prompt: Prompt) -> Iterator[str]:
    name, declared = prompt_id(prompt), inputs(prompt)
    yield from (
        "---",
        f"name: {scalar(name)}",
        f"description: {_quoted(skill_description(prompt))}",
        "---",
        "",
    )
    yield from (f"# {text_of(prompt.meta.mapping, 'title') or one_line(name)}", "", "## Inputs", "")
    if declared:
        yield "Fill each slot of the prompt from the user's request. Ask for any required input that is missing."
        yield from ("", *map(_input_line, declared))
    else:
        yield "None."
    yield from ("", "## Prompt", "")


def _quoted(description: str) -> str:
    """Claude Code ends the frontmatter at any `---`, so a run of hyphens is broken up with an escape."""
    return re.sub("(?<=-)-(?=-)", r"\\u002D", double_quoted(description))


def _input_line(declared: Input) -> str:
    default = filled(declared.entry, "default", (*LABEL, "boolean"))
    need = "required" if declared.required else "optional"
    details = f"{need}, default: {one_line(default.text)}" if default else need
    meaning = text_of(declared.entry, "description")
    return f"- `{{{{ {one_line(declared.name.text)} }}}}` ({details}){': ' if meaning else ''}{meaning}"
