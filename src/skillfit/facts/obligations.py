"""What a body asks of its reader: obligations, numbered steps and nested conditions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.facts.sentences import Sentences, Words, sentences
from skillfit.model.document import Document
from skillfit.syntax.prose import Item

_IMPERATIVES = ("ask", "check", "only")  # they bind only at the head of a clause: "a health check" does not
_BINDING = Words("must", "never", "always", "avoid", "forbid", "forbidden", "do not", "don't", *_IMPERATIVES)
_CONDITIONS = Words("if", "unless")
_OPERATIONS = Words(
    *"run execute use call fetch open click install create generate browse shell python bash api".split()
)

_LOOK_BACK = 32
_BEFORE_FIRST_WORD = r"(?:\[[xX]\])?[^\w\x01\n]*"  # a ticked box, quotes, emoji
_SENTENCE_HEAD = re.compile(_BEFORE_FIRST_WORD)
_CLAUSE_HEAD = re.compile(r"(?:[,;:]|(?<![\w-])(?:then|first|and)) *\Z", re.IGNORECASE)
_CONDITIONAL_OPENING = re.compile(rf"{_BEFORE_FIRST_WORD}(?:if|unless|when)(?!-?\w)", re.IGNORECASE)


class Obligation(NamedTuple):
    offset: int  # on the line where the sentence starts
    text: str  # with secrets masked


def obligations(document: Document) -> list[Obligation]:
    """The sentences that order or forbid something, in order."""
    prose = document.fact(sentences)
    return [
        Obligation(prose.offset(sentence.start), prose.written(*sentence))
        for sentence, words in prose.by_sentence(_BINDING)
        if any(word not in _IMPERATIVES or _heads_clause(prose, sentence, at.start) for at, word in words)
    ]


def _heads_clause(prose: Sentences, sentence: Span, place: int) -> bool:
    start = max(sentence.start, place - _LOOK_BACK)
    is_first = start == sentence.start and _SENTENCE_HEAD.fullmatch(prose.text, start, place)
    return bool(is_first or _CLAUSE_HEAD.search(prose.text, start, place))


def numbered_steps(document: Document) -> list[int]:
    """The offset of each item of an ordered list."""
    return [item.span.start for item in document.fact(sentences).prose.items if item.is_ordered]


def nested_conditionals(document: Document) -> list[int]:
    """The offset of each sentence with two conditions, and of each conditional item under another."""
    prose = document.fact(sentences)
    places = {sentence.start for sentence, words in prose.by_sentence(_CONDITIONS) if len(words) > 1}
    return [prose.offset(place) for place in sorted(places.union(_nested_items(prose)))]


def _nested_items(prose: Sentences) -> Iterator[int]:
    openings = {block.item: start for block, (start, _) in reversed(prose.blocks) if block.item}
    conditional: set[Item | None] = set()  # items that open with a condition, or lie under one that does
    for item in prose.prose.items:
        opens = item in openings and _CONDITIONAL_OPENING.match(prose.text, openings[item])
        if opens and item.parent in conditional:
            yield openings[item]
        if opens or item.parent in conditional:
            conditional.add(item)


def operations(document: Document) -> Iterator[tuple[int, str]]:
    """The offset of each word of the prose that has an agent act, with the word."""
    prose = document.fact(sentences)
    return ((prose.offset(at.start), word) for at, word in prose.find(_OPERATIONS))
