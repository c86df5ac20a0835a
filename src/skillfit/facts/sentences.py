"""A body's prose as one text with a sentence a line, in which whole words can be found and traced to the file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from skillfit.core.spans import Span
from skillfit.facts.scan import Regex
from skillfit.facts.terms import is_unspaced
from skillfit.model.document import Document
from skillfit.syntax.prose import Item, Prose, parse_prose

OPAQUE = "\x01"  # stands for each character of inline code or of a URL: no word, but not nothing either

_URL = re.compile(r"https?://[^\s\x01]*[^\s\x01.,;:!?)]")
_TAG = r"</?[A-Za-z][\w-]*(?:[ \t][^<>\n]*)?/?>|<!--[^\n>]*-->"
_LINE_AFTER_TAGS = Regex(rf"(?m)^ {{0,3}}((?:(?:{_TAG})[ \t]*)+)([^\n]*)")
_VERBATIM_TAG = rb"(?i)</?(?:pre|code|script|style|textarea)\b"
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


class Words(Regex):
    """Alternatives in lower case, to be found as whole words. A space in one matches any run of spaces."""

    def __init__(self, *words: str) -> None:
        super().__init__(rf"\b(?:{'|'.join(words).replace(' ', ' +')})\b")


class Sentences:
    """A *place* is an index into `text`. Code, comments and link targets hold no word there."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        pieces: list[str] = []
        code: list[int] = []
        first_pieces: dict[Item | None, int] = {}
        self._offsets: list[int] = []
        for block in prose.blocks:
            if block.kind != "code":
                first_pieces.setdefault(block.item, len(pieces))
                for start, text, is_code in block.runs:
                    if is_code:
                        code.append(len(pieces))
                    pieces.append(f"`{text}`" if is_code else text)
                    self._offsets.append(start)
                pieces.append("\n")
                self._offsets.append(block.start)
        self._places = list(accumulate(map(len, pieces), initial=0))
        self._written = "".join(pieces)
        self.inline_code = [(self._offsets[index], pieces[index][1:-1]) for index in code]
        self.item_places = {item: self._places[index] for item, index in first_pieces.items() if item}
        for index in code:
            pieces[index] = OPAQUE * len(pieces[index])
        self.text = _sentence_a_line("".join(pieces))
        self._searched = self.text.encode("ascii", "replace").lower()  # a byte a character, so places agree

    def find(self, words: Words) -> Iterator[tuple[Span, str]]:
        """The place of each whole word, and the word in lower case."""
        for match in words.finditer(self._searched):
            start, end = match.span()
            if not _joins(self.text[max(0, start - 2) : start][::-1]) and not _joins(
                self.text[end : end + 2]
            ):
                yield Span(start, end), self._searched[start:end].decode()

    def by_sentence(self, words: Words) -> Iterator[tuple[Span, list[tuple[Span, str]]]]:
        """Each sentence that holds any of the words, with those that it holds."""
        sentence = Span(0, 0)
        held: list[tuple[Span, str]] = []
        for found in self.find(words):
            if (place := found[0].start) >= sentence.end:
                if held:
                    yield sentence, held
                sentence, held = Span(self.text.rfind("\n", 0, place) + 1, self.text.index("\n", place)), []
            held.append(found)
        if held:
            yield sentence, held

    def written(self, sentence: Span) -> str:
        """A sentence as a reader sees it, inline code included."""
        return self._written[sentence.start : sentence.end].strip()

    def offset(self, place: int) -> int:
        """An offset into the file, on the line of the first character from a place on that is no space."""
        while self.text[place] == " ":
            place += 1
        return self._offsets[bisect_right(self._places, place) - 1]


def sentences(document: Document) -> Sentences:
    untagged = _without_leading_tags(document)
    return Sentences(parse_prose(untagged, document.body_start) if untagged else document.prose)


def _without_leading_tags(document: Document) -> bytes | None:
    """The text less the tags that open lines, or None if there are none. Every line keeps its offset.

    CommonMark leaves what follows a `<rules>` line unparsed, but an agent reads it like any other prose.
    """
    data = None
    for line in _LINE_AFTER_TAGS.finditer(document.data, document.body_start):
        if not re.search(_VERBATIM_TAG, line[0]):
            data = data or bytearray(document.data)
            data[line.start(1) : line.end()] = line[2].ljust(line.end() - line.start(1))
    return bytes(data) if data else None


def _sentence_a_line(text: str) -> str:
    """No replacement changes the length."""
    if "://" in text:
        text = _URL.sub(lambda url: OPAQUE * len(url[0]), text)
    for old, new in (("\t", " "), ("\u00a0", " "), ("’", "'"), (". ", ".\n"), ("! ", "!\n"), ("? ", "?\n")):
        text = text.replace(old, new)
    return text


def _joins(beyond: str) -> bool:
    """Whether the two characters beside a word, nearest first, make it part of a longer one."""
    neighbour = beyond[1:] if beyond[:1] == "-" else beyond[:1]
    return neighbour.isalnum() and not is_unspaced(neighbour)


def is_mostly_non_latin(document: Document) -> bool:
    """Whether most letters of the prose are in other scripts, where English words will not be found."""
    text = document.fact(sentences).text
    plain = text.encode("ascii", "ignore")
    latin = len(plain.translate(None, _NOT_LETTERS))
    if len(text) - len(plain) <= latin:
        return False
    letters = [character for character in text if character > "\x7f" and character.isalpha()]
    accented = sum(letter < "\u0250" or "\u1e00" <= letter <= "\u1eff" for letter in letters)
    return len(letters) - accented > latin + accented
