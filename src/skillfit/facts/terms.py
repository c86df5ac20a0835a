"""How specific the words of a description are."""

import re
from typing import NamedTuple

# Thai, Hangul, kana and Han: scripts that set no space between a word and its neighbour or its particle.
_UNSPACED = (
    "[\u0e01-\u0e4e\u1100-\u11ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3131-\u318e\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af]"
)
_TERM = r"(?:[^\W_]|[-\u0300-\u036f\u0900-\u0963\u0980-\u0dff]){3,}"  # accents and Indic vowels join letters
_STOP = frozenset("and are for from into that the this when with your".split())
_GENERIC_STEMS = (
    "analyze assistant create generate handle help helper manage process review skill summarize tool update "
    "use work workflow".split()
)
_GENERIC = frozenset(
    form
    for word in _GENERIC_STEMS
    for form in (word, f"{word}s", *(word.removesuffix("e") + ending for ending in ("es", "ed", "ing")))
)


class Terms(NamedTuple):
    total: int
    generic: int  # occurrences of words that would suit any skill
    domain: int  # distinct words that are neither generic nor mere grammar


def count_terms(description: str) -> Terms:
    """Two characters of an unspaced script count as one domain term."""
    text, unspaced = (description, 0) if description.isascii() else re.subn(_UNSPACED, " ", description)
    terms = re.findall(_TERM, text.lower())
    domain = set(terms) - _STOP - _GENERIC
    return Terms(len(terms), sum(term in _GENERIC for term in terms), len(domain) + unspaced // 2)


def is_unspaced(character: str) -> bool:
    return not character.isascii() and re.match(_UNSPACED, character) is not None
