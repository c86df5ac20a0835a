"""Which of many short texts resemble each other, found without comparing every pair.

Each text is filed under its few rarest shared terms and meets only the latest texts filed there,
so the work for one text is bounded however many there are.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

_KEYS_PER_TEXT = 8
_NEIGHBOURS_PER_KEY = 8
_CANDIDATES_PER_TEXT = 3
_FEWEST_SHARED_TERMS = 3
_STEM_LENGTH = 6

# Scripts without spaces between words are read as overlapping pairs of characters.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
_FILLER = frozenset(
    """a about all also an and any are as ask asks at be best by can do does doesn for from get good has have how i if
    in include includes including into is it its like must need needs new not now of on or other s should skill such t
    that the their them then these they this to trigger triggers use used user users uses using via want wants was what
    when whenever which will with you your""".split()
)


class Likeness(NamedTuple):
    """Two texts, by index, and how much of their vocabulary they share (0 to 1)."""

    earlier: int
    later: int
    score: float
    shared: list[str]  # terms, the rarest first


def terms(text: str) -> dict[str, str]:
    """The stems that carry a text's meaning, each with a word that it stands for."""
    text = text.lower()
    pairs = []
    if not text.isascii():
        pairs = re.findall(f"(?=({_UNSPACED}{{2}}))", text)
        text = re.sub(f"{_UNSPACED}+", " ", text)
    words = re.findall(r"\w+[+#]*", text) + pairs
    return {
        word.removesuffix("s")[:_STEM_LENGTH].removesuffix("e"): word for word in words if word not in _FILLER
    }


def similar_pairs(texts: Sequence[dict[str, str]], threshold: float) -> Iterator[Likeness]:
    """Pairs of `terms` whose cosine, with rare terms weighing more, reaches the threshold.

    They come in the order of the later text, and for each the closest first.
    """
    counts = Counter(chain.from_iterable(texts))
    # The added constant keeps a small collection's shared terms from counting as common.
    weight = {term: math.log((len(texts) + 50) / count) for term, count in counts.items()}.__getitem__
    sizes = [sum(map(weight, text)) for text in texts]
    filed: defaultdict[str, list[int]] = defaultdict(list)
    for later, text in enumerate(texts):
        rarest = sorted((term for term in text if counts[term] > 1), key=counts.__getitem__)
        met: list[int] = []
        for term in rarest[:_KEYS_PER_TEXT]:
            met += filed[term][-_NEIGHBOURS_PER_KEY:]
            filed[term].append(later)
        found = []
        for earlier, _ in Counter(met).most_common(_CANDIDATES_PER_TEXT):
            shared = list(filter(texts[earlier].__contains__, rarest))
            score = sum(map(weight, shared)) / math.sqrt(sizes[earlier] * sizes[later])
            if score >= threshold and len(shared) >= _FEWEST_SHARED_TERMS:
                found.append(Likeness(earlier, later, score, shared))
        yield from sorted(found, key=lambda likeness: -likeness.score)


def words_for(shared: Sequence[str], text: dict[str, str]) -> list[str]:
    """The words behind some of a text's terms, with runs of character pairs joined up again."""
    words = {term: text[term] for term in shared}
    run = ""  # the term under which the last run of pairs is kept
    for pair in [term for term in text if term in words and not term.isascii() and re.match(_UNSPACED, term)]:
        if run and words[run][-1] == pair[0]:
            words[run] += words.pop(pair)[1:]
        else:
            run = pair
    return list(words.values())
