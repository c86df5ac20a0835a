"""Where a description speaks as "I" or to "you"."""

import re
from typing import NamedTuple

from skillfit.facts.language import language_of

_PRONOUNS = frozenset(("I", "me", "my", "My", "we", "We", "our", "Our", "you", "You", "YOU", "your", "Your"))
_QUOTED = (
    r'"[^"]*"|“[^”]*”|„[^“”]*[“”]|「[^」]*」|«[^»]*»|`[^`]*`'
    r"|(?<!\w)['‘](?:[^'’]|(?<=\w)['’](?=\w))*['’](?!\w)"
)
_ADDRESSES_YOU = r"(?i)(?:^|[.!?:;,—] ?|\b(?:help|guide|let|allow|enable|give|walk|show|teache?|so)s? )$"
_PRONOUN = r"(?<![\w/.@-])(?:I(?=['’]| [a-z])|me|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?|YOU)(?![\w/-]|\.\w)"
_TRIGGER_CLAUSE = (
    r"(?i)\b(?:when(?:ever)?|if|before|after|while|where|any ?time|asks?|says?|triggers?|for)\b[^.!?]*$"
)
_I_AND_A_VERB = r"I(?:['’](?:m|ll)| can| will| am| help)\b"
_NUMBERED = (
    r"(?i)\b(?:phase|type|part|class|level|tier|stage|grade|war|volume|chapter|complex|series|and|or) $"
)


class Pronoun(NamedTuple):
    words: str  # it and the next word, to find it by
    person: str  # "first" or "second"
    is_mild: bool  # a possessive, a passing "you", or inside a clause that says when to use the skill


def pronouns(description: str) -> list[Pronoun]:
    """The first- and second-person words of English in a description, outside quoted speech."""
    if _PRONOUNS.isdisjoint(description.replace("'", " ").replace("’", " ").replace(".", " ").split()):
        return []
    text = re.sub(_QUOTED, lambda quotation: "_" * len(quotation[0]), description)
    found = []
    for match in re.finditer(_PRONOUN, text):
        word, before = match[0].lower(), text[max(0, match.start() - 300) : match.start()]
        follows_a_word = re.search(r"\w $", before)
        if match[0] == "I":
            is_name = re.search(_NUMBERED, before) or re.search(r"\w [A-Z]\w* $", before)
        else:
            is_name = follows_a_word and match[0].istitle()  # the For You feed, Find My
        is_plainly_english = word.startswith("you") or re.match(_I_AND_A_VERB, text[match.start() :])
        if not is_name and (is_plainly_english or language_of(description) == "en"):
            is_mild = word in ("my", "our", "your") or re.search(_TRIGGER_CLAUSE, before) is not None
            is_mild = is_mild or (word == "you" and not re.search(_ADDRESSES_YOU, before))
            words = " ".join(description[match.start() :].split(maxsplit=2)[:2])
            found.append(Pronoun(words, "second" if word.startswith("you") else "first", is_mild))
    return found
