"""What a description offers to do: "Create, edit and merge PDF files"."""

import re
from collections.abc import Iterator

from skillfit.classify.cues import NEGATION
from skillfit.classify.effects import Effect
from skillfit.classify.orders import VERBS, orders_in
from skillfit.classify.schema import Level

_OFFER_ENDS = re.compile(r"\. |\b(?:[Uu]se|[Tt]riggers?|[Aa]ctivate)\b")
_VERB = re.compile(rf"(?i)(?:^|(?:,|\band|\bor|—|\bthen) )({'|'.join(VERBS)})(?:e?s)?\b(?![/-])")
_MORE_VERBS = re.compile(r"(?:(?:,| and| or|, and|, or) [a-z/-]+)+(?= )")


def offered_changes(description: str) -> Iterator[Effect]:
    """The changes that the opening of a description names outright, with the thing that is changed."""
    offer = _OFFER_ENDS.split(re.sub(r'"[^"]*"', "", description[:400]), 1)[0]
    for verb in _VERB.finditer(offer):
        if NEGATION.search(offer[: verb.start()].lower()):
            return
        others = _MORE_VERBS.match(offer, verb.end())
        for order in orders_in(verb[1].lower(), offer[(others or verb).end() :]):
            if order.effect.level is Level.HIGH and (not order.is_vague or order.effect.detail == "a file"):
                yield order.effect
