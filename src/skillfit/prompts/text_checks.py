"""The checks of `prompt.xml` and its slots. The file is often not well-formed XML, so it is read as text."""

import re
from collections.abc import Iterator

from skillfit.core.findings import Problem
from skillfit.core.spans import FILE_START, Span
from skillfit.model.document import Document
from skillfit.model.prompt import Prompt
from skillfit.prompts.context import Context
from skillfit.prompts.fields import field, named, safe, suggestion
from skillfit.prompts.meta import inputs

_BRACED = re.compile(rb"\{\{([^{}]*+)\}\}")
_VARIABLE = re.compile(r"\w[\w.-]*")
_MAX_SUGGESTIONS = 50  # each is compared with every input


def braced(document: Document) -> dict[str, Span]:
    """Each text that stands in double braces, with its first place.

    `${{ github.ref }}` is left out: it is the syntax of a workflow file that the prompt quotes.
    """
    found: dict[str, Span] = {}
    for match in _BRACED.finditer(document.data):
        text = match[1].decode().strip()
        if not ("." in text and document.data.endswith(b"$", 0, match.start())):
            found.setdefault(text, Span(*match.span()))
    return found


def text_exists(prompt: Prompt, _: Context) -> Iterator[Problem]:
    """prompt.xml exists and is not empty."""
    if prompt.text.document is None:
        yield Problem(FILE_START, f"{prompt.text.name} {prompt.text.fault}", "")


def slots_are_declared(prompt: Prompt, _: Context) -> Iterator[Problem]:
    """Every `{{var}}` in prompt.xml is the name of an input."""
    document, declared = prompt.text.document, field(prompt.meta.mapping, "inputs")
    if not document or not prompt.meta.mapping or (declared and declared.kind != "list"):
        return
    names = {one.name.text for one in inputs(prompt)}
    slots = document.fact(braced)
    undeclared = (slot for slot in slots if slot not in names and _VARIABLE.fullmatch(slot))
    for count, slot in enumerate(undeclared):
        advice = suggestion(slot, names) if count < _MAX_SUGGESTIONS else ""
        message = f"{document.path} references undeclared var: {{{{ {safe(slot)} }}}}{advice}"
        help_ = f"declare it under `inputs` in {prompt.meta.name}, or correct the name"
        yield Problem(slots[slot], message, help_, subject=slot)


def required_inputs_are_used(prompt: Prompt, _: Context) -> Iterator[Problem]:
    """Every input with `required: true` has a slot in prompt.xml."""
    document = prompt.text.document
    for name, required, _entry in inputs(prompt):
        if document and required and name.text not in document.fact(braced):
            message = f"required input {named(name.text)} is never used in {document.path}"
            help_ = f"add {{{{ {safe(name.text)} }}}} to the prompt, or make the input optional"
            yield Problem(name.span, message, help_, subject=name.text)
