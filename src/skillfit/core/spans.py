"""Ranges of a document's bytes, and replacements of them."""

from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    """Byte offsets into `Document.data`; the end is excluded."""

    start: int
    end: int

    def of(self, data: bytes) -> str:
        """The text that this span covers."""
        return data[self.start : self.end].decode(errors="replace")

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


FILE_START = Span(0, 0)


class Edit(NamedTuple):
    """New text for a span. Its line breaks are written as the file's own."""

    span: Span
    text: str


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Apply edits that do not overlap."""
    pieces, position = [], 0
    for span, text in sorted(edits):
        pieces += [data[position : span.start], text.encode()]
        position = span.end
    return b"".join([*pieces, data[position:]])


def line_at(data: bytes, offset: int) -> Span:
    """The line that holds an offset, without its line break."""
    end = data.find(b"\n", offset)
    return Span(data.rfind(b"\n", 0, offset) + 1, len(data) if end < 0 else end)
