"""Points a finding at its lines."""

from collections.abc import Iterable

from skillfit.core.spans import line_at
from skillfit.facts.secrets import masked_data
from skillfit.model.document import Document
from skillfit.risk.records import Evidence

PREVIEW_CHARACTERS = 180


def lines_at(document: Document, path: str, offsets: Iterable[int]) -> tuple[Evidence, ...]:
    """The lines that hold some offsets, once each and in order, with secrets masked."""
    data = document.fact(masked_data)
    found, end = [], -1
    for offset in sorted(offsets):
        if offset > end:
            start, end = line_at(data, offset)
            text = data[start:end].strip()[: PREVIEW_CHARACTERS * 4].decode(errors="ignore")
            found.append(Evidence(path, document.position(start)[0], text[:PREVIEW_CHARACTERS]))
    return tuple(found)
