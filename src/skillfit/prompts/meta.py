"""What a prompt's `meta.yml` says. A value of the wrong type counts as absent here; the checks report it."""

import re
from typing import NamedTuple

from skillfit.model.prompt import Prompt
from skillfit.prompts.fields import LABEL, MAPPING, TEXT, entries, field, filled
from skillfit.syntax.yaml_nodes import Node

ALIAS_FORMAT = "^[A-Za-z_][A-Za-z0-9_-]*$"

# YAML 1.2 reads `yes` as text, but authors who write it mean what YAML 1.1 makes of it.
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Input(NamedTuple):
    name: Node
    required: bool
    entry: Node


def flag(node: Node) -> bool | None:
    """An unquoted truth value; None for anything else."""
    return None if node.style else _FLAGS.get(node.text.lower())


def prompt_id(prompt: Prompt) -> str:
    """The `id`, or without one the folder's name."""
    node = filled(prompt.meta.mapping, "id", LABEL)
    return node.text if node else prompt.folder.name


def inputs(prompt: Prompt) -> list[Input]:
    found = []
    for entry in entries(prompt.meta.mapping, "inputs", MAPPING):
        if name := filled(entry, "name", LABEL):
            required = field(entry, "required")
            found.append(Input(name, bool(required and flag(required)), entry))
    return found


def is_legal_alias(alias: str) -> bool:
    return re.fullmatch(ALIAS_FORMAT, alias) is not None


def aliases(prompt: Prompt) -> dict[str, Node]:
    """The well-formed aliases, each once."""
    return {
        node.text: node for node in entries(prompt.meta.mapping, "aliases", TEXT) if is_legal_alias(node.text)
    }


def phrases(prompt: Prompt, key: str) -> list[str]:
    """The items of `triggers` or `not_for`, each on one line."""
    return [one_line(node.text) for node in entries(prompt.meta.mapping, key, TEXT)]


def text_of(mapping: Node | None, key: str) -> str:
    """A text value on one line; empty when there is none."""
    node = filled(mapping, key, TEXT)
    return one_line(node.text) if node else ""


def one_line(text: str) -> str:
    return " ".join(text.split())
