"""The main sections of a long Markdown file, found without parsing all of it."""

import re
from itertools import accumulate, islice
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.model.document import Document
from skillfit.syntax.markdown import heading_text, parse_markdown

_HEADING_OR_FENCE = rb"\n(?:#|[ ]{0,3}(?:```|~~~))[^\n]*"
_MOST_LINES = 50_000  # past these, the rest of the file counts as one section


class Section(NamedTuple):
    title: str
    span: Span


def largest_sections(document: Document, count: int) -> list[Section]:
    """The largest at the highest heading level that divides the body; none if nothing divides it.

    The parser gets only the lines that can be headings or fences, which is enough to tell one from the other.
    """
    data = document.data
    lines = list(
        islice(re.compile(_HEADING_OR_FENCE).finditer(data, max(0, document.body_start - 1)), _MOST_LINES)
    )
    skeleton = b"".join([line[0] for line in lines])
    starts = accumulate((len(line[0]) for line in lines), initial=1)
    in_file = dict(zip(starts, (line.start() + 1 for line in lines), strict=False))
    headings = [heading for heading in parse_markdown(skeleton).headings if heading.start in in_file]
    if len(headings) < 2:
        return []
    level = sorted(heading.level for heading in headings)[1]
    tops = [heading for heading in headings if heading.level <= level]
    bounds = [*(in_file[top.start] for top in tops), len(data)]
    largest = sorted(range(len(tops)), key=lambda index: bounds[index] - bounds[index + 1])[:count]
    return [Section(heading_text(skeleton, tops[i]), Span(bounds[i], bounds[i + 1])) for i in largest]
