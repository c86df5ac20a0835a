"""Builds HTML in which every string is text, unless it came from here."""

import re
from collections.abc import Iterable
from html import escape

from skillfit.core.text import printable


class Html(str):
    """Markup that is safe to emit."""

    __slots__ = ()


Child = str | Iterable[str] | None


def joined(*children: Child) -> Html:
    """Children side by side. A plain string is escaped, an iterable is flattened, and None is left out."""
    pieces = []
    for child in children:
        if isinstance(child, Html):
            pieces.append(child)
        elif isinstance(child, str):
            pieces.append(Html(escape(printable(child), quote=False)))
        elif child:
            pieces.append(joined(*child))
    return Html("".join(pieces))


def element(selector: str, *children: Child, **attributes: object) -> Html:
    """`element("p.note.wide", text, aria_label=…)`. An attribute that is True has no value."""
    name, _, classes = selector.partition(".")
    opening = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        opening += f" {key.replace('_', '-')}" + (
            "" if value is True else f'="{escape(printable(str(value)))}"'
        )
    return Html(f"<{opening}>" if name == "input" else f"<{opening}>{joined(*children)}</{name}>")


def rich(text: str) -> Html:
    """A sentence whose pairs of backticks mark code."""
    parts = re.split(r"`([^`]+)`", text)
    return joined(element("code", part) if index % 2 else part for index, part in enumerate(parts))
