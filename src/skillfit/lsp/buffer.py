"""An editor's copy of a file, and the protocol's way of counting in it."""

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from skillfit.core.findings import Location
from skillfit.core.spans import Edit, Span
from skillfit.core.text import well_formed
from skillfit.model.document import Document

BOM = "\ufeff"

_LINE_BREAK = re.compile(r"\r\n?|\n")


def line_span(document: Document, number: int) -> Span:
    """A line without its break; past the last line, the file's end."""
    return document.fact(_line_spans).get(number, Span(len(document.data), len(document.data)))


def _line_spans(document: Document) -> dict[int, Span]:
    lines = re.finditer(rb"(?m)^.*", document.data)
    return {number: Span(*line.span()) for number, line in enumerate(lines, 1)}


class Buffer:
    """Translates between two counts.

    A Document leaves out a byte-order mark, counts characters, and ends no line at a stray CR. The protocol
    counts every code unit that the editor sent, and ends a line at CR, LF or both. pygls's own conversions
    are not used, because they also end a line at a form feed or U+2028.
    """

    def __init__(self, uri: str, location: str, text: str, version: int | None, codec: PositionCodec) -> None:
        self.uri = uri
        self.location = location
        self.text = well_formed(text)
        self.version = version
        self._codec = codec

    def range_of(self, at: Location) -> types.Range:
        return types.Range(self.position(at.line, at.column), self.position(at.end_line, at.end_column))

    def position(self, line: int, column: int) -> types.Position:
        """The protocol's position for a Document's line and column."""
        starts = self._document_lines
        return self._position_at(starts[line - 1] + column - 1 if line <= len(starts) else len(self.text))

    def line_number(self, position: types.Position) -> int:
        """The Document's line for a position."""
        starts = self._protocol_lines
        index = starts[position.line] if position.line < len(starts) else len(self.text)
        return max(1, bisect_right(self._document_lines, index))

    def text_edit(self, document: Document, edit: Edit) -> types.TextEdit:
        """An edit of this buffer's Document, with the buffer's own line breaks."""
        start, end = (self.position(*document.position(offset)) for offset in edit.span)
        first_break = _LINE_BREAK.search(self.text)
        return types.TextEdit(
            types.Range(start, end), edit.text.replace("\n", first_break[0] if first_break else "\n")
        )

    def replacement(self, length: int, text: str) -> types.TextEdit:
        """An edit that replaces the first `length` characters."""
        return types.TextEdit(types.Range(self._position_at(0), self._position_at(length)), text)

    def _position_at(self, index: int) -> types.Position:
        line = bisect_right(self._protocol_lines, index) - 1
        before = self.text[self._protocol_lines[line] : index]
        return types.Position(line, len(before) if before.isascii() else self._codec.client_num_units(before))

    @cached_property
    def _protocol_lines(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_BREAK.finditer(self.text))]

    @cached_property
    def _document_lines(self) -> list[int]:
        breaks = re.finditer("\n" if "\n" in self.text else "\r", self.text)
        return [int(self.text.startswith(BOM)), *(match.end() for match in breaks)]
