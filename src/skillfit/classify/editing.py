"""Skills whose whole subject is making edits, though no one sentence orders any."""

from skillfit.classify.cues import cue
from skillfit.classify.outline import Outline
from skillfit.classify.stances import hedge
from skillfit.facts.scan import Pattern

_EDITING = Pattern(
    r"(?i)\b(?:edit(?:s|ing|ed)?|modif(?:y|ying|ied)|(?:per|each|one|git|then|and|before) commit(?:s|ting)?"
    r"|(?:make|making|apply|applying) (?:[\w/]+ ){0,3}(?:changes?|fix(?:es)?))\b",
    gate="(?i)edit|modif|commit|change|fix",
)
_FOR_EDITING = cue(
    r"(?:when|for|and|or) (?:editing|modifying|rewriting|upgrading)|making (?:\S+ ){0,2}changes"
    r"|be (?:rewritten|edited|modified|migrated)|(?:to|and|or|,) (?:edit|modify)"
)
_TEXT_ONLY = cue(r"prose|essays?|paragraphs?|sentences?|wording|tone|text|read-only")
_SUBJECT_CHARACTERS = 120  # the name and the description's opening
_FEWEST_MENTIONS = 3


def editing_place(outline: Outline, summary: str) -> int | None:
    """Where a skill first speaks of editing, if its description is about that or its text keeps coming back to it.

    The start of the file stands for the description. Editing words that go back to the user as text are no edit.
    """
    if _TEXT_ONLY.search(summary[:_SUBJECT_CHARACTERS]):
        return None
    if _FOR_EDITING.search(summary):
        return 0
    places = []
    for match in outline.find(_EDITING):
        start = match.start()
        if not outline.markdown.in_code(start) and not hedge(
            outline, start, outline.lead(start), outline.rest(start)
        ):
            places.append(start)
        if len(places) == _FEWEST_MENTIONS:
            return places[0]
    return None
