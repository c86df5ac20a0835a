"""The mechanical faults of a description. These take plain text, so any system can ask."""

import re

MAX_DESCRIPTION_LENGTH = 1024

_TAG = r"</?[A-Za-z][\w:.-]*(?:[ |/][^<>\n]{0,80})?>"


def markup_tag(description: str) -> str | None:
    """The first XML-like tag. A comparison such as `a <b and c> d` is none."""
    if "<" not in description:
        return None
    tags = (match[0] for match in re.finditer(_TAG, description))
    return next((tag for tag in tags if not re.search(r" (?:and|or|&&|\|\|) .*[\w ]>$| >$", tag)), None)
