"""A description's language, as far as its script and its commonest words tell."""

import re

# `other` holds languages that skillfit cannot judge, so that they are not taken for a neighbour.
_COMMON_WORDS = {
    "other": "il di che della degli delle dei nel gli una è het een van voor wanneer och att för som yang dan "
    "untuk dengan się oraz dla và của các pro je og til af ogni questo questa sono",
    "en": "the and of for with to when or from that this is into on using your an by",
    "es": "el los las y del con para cuando que una por",
    "pt": "os com para quando que uma não do da dos das em",
    "fr": "le les des et du avec pour une dans sur est",
    "de": "der die das und für mit von zu den ein eine wenn",
    "tr": "ve için ile bir bu veya olarak",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_SCRIPTS = (
    ("ja", "[\u3040-\u30ff]"),
    ("ko", "[\uac00-\ud7a3]"),
    ("zh", "[\u4e00-\u9fff]{2}"),
    ("other", "[іїєґўђјљњћџ\u0590-\u0dff\u0e00-\u10ff]|[\u03ac-\u03ce]{4}"),
    ("ru", "[а-я]{3}"),
)


def language_of(text: str) -> str:
    """A two-letter code, or `other`. Plain ASCII with no telling word counts as English."""
    lowered = text.lower()
    words = re.findall(r"\w+", lowered)
    counts = {language: len(common.intersection(words)) for language, common in _WORDS.items()}
    best = max(counts, key=counts.__getitem__)
    if not lowered.isascii() and counts["en"] < 2:
        for language, letters in _SCRIPTS:
            if re.search(letters, lowered):
                return language
    if counts[best]:
        return best
    return "en" if all(word.isascii() for word in words) else "other"
