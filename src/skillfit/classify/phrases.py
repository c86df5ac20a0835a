"""A verb with the rest of its sentence, and the things that they name."""

import re
from typing import NamedTuple

from skillfit.classify.effects import tidy_path

_FILE_ENDINGS = (
    "md|txt|jsonl?|ya?ml|toml|csv|html|pdf|png|svg|docx|xlsx|pptx|xml|log|env|ini|cfg|conf|py|tsx?|jsx|sh|sql|tf|ipynb"
    "|mdx|mjs|css|vue|go|rs|java|kt|cs|rb|php|swift|proto|bicep|tsp"
    r"|(?<![A-Z][a-z]{3}\.)(?<![A-Z][a-z]{2}\.)js"  # but not Node.js or Vue.js
)
_PATH = re.compile(
    r"(?<![\w/:.~$<>{}(-])(?:[~.]?/|\$\w+/|\.(?=[a-z]{3}))[\w.~$/{}<>*-]*[\w}>/]"  # by how it starts
    r"|(?<![\w/:.~$(-])[\w{<\[][\w./{}<>\[\]*-]{0,120}"
    rf"\.(?:{_FILE_ENDINGS})\b"  # by how it ends
    r"|(?<=`)[\w.{}<>/-]+/(?=`)"  # a folder
)
_NOT_A_TARGET = re.compile(
    r"\b(?:from|using|based on|per|see|following|against|according|described|specified|defined|template|by)\b|[(;]"
)
_LATE_DESTINATION = re.compile(r"(?<!according)(?<!refer)( (?:to|into) `[^` ]+`)")


class Phrase(NamedTuple):
    verb: str
    text: str  # the rest of the sentence, as written
    lower: str
    target: str  # as far as it can hold the verb's object or destination

    @property
    def is_definite(self) -> bool:
        """Whether it points at particular things, as advice in general does not."""
        return self.lower.startswith((" the ", " all ", " your ", " it"))

    def names(self, pattern: re.Pattern[str], reach: int = 45) -> str:
        """The verb's object, if it is of a given sort."""
        found = pattern.search(self.lower, 0, min(reach, len(self.target)))
        return found[0] if found else ""


def paths_in(text: str) -> list[str]:
    return [tidy_path(path) for path in _PATH.findall(text)] if "." in text or "/" in text else []


def phrase_of(verb: str, rest: str) -> Phrase:
    target = _NOT_A_TARGET.split(rest, 1)[0]
    if verb in ("write", "save", "append", "record") and (
        place := _LATE_DESTINATION.search(rest, len(target))
    ):
        target += place[1]
    return Phrase(verb, rest, rest.lower(), target)
