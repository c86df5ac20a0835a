"""Wording that is true only at the time of writing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.facts.scan import Pattern
from skillfit.model.document import Document

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_YEAR = r"20[1-3]\d"
_DATE = rf"(?:{_MONTH} (?:\d\d?(?:st|nd|rd|th)?,? )?{_YEAR}|{_YEAR}-[01]\d-[0-3]\d|Q[1-4] {_YEAR})"
_CANDIDATE = Pattern(
    rf"\b(?:{_DATE}|(?:[Ii]n|[Ss]ince|[Uu]ntil|[Bb]efore|[Aa]fter) {_YEAR}|[Aa]s\sof|[Cc]urrently|[Rr]ecently"
    r"|[Ll]atest|[Jj]ust\s(?:been\s)?(?:released|launched|shipped|announced)|[Nn]ewly\s(?:released|launched)"
    r"|[Tt]he\snew\s(?:[\w.-]+\s){0,2}(?:API|SDK|CLI|syntax)|time of writing)\b"
)
_STAGE = r"(?:an? )?(?:public |private |open |closed |limited |technical |early )?(?:beta|preview|alpha|experimental|early access)"
# Each is matched where a candidate starts, in lower-case text on one line.
_STALE_CLAIM = (
    rf"as of (?:(?:early|mid|late|the end of)[ -])?(?:(?:\d\d? )?{_DATE.lower()}|{_YEAR}|today|now|this writing)\b"
    r"|time of writing|(?:just (?:been )?|newly |recently )(?:released|launched|announced)|just shipped"
    rf"|currently (?:(?:available |only )?in )?{_STAGE}\b"
    r"|latest (?:stable |lts )?(?:version|release|model)(?: of [\w.-]+)?(?: is|:) (?:currently )?[*`]*[a-z-]*\d"
)
_NEW_THING = r"the new .*?(?:api|sdk|cli|syntax)\b"
_CLAIM_VERB = (
    r" (?:is|has|uses|supports|replaces|requires|accepts|returns|adds|offers|provides|allows|instead)\b"
)
_ABOUT_THE_TASK = (
    r"currently,? (?:being |not )?(?!support|limit|requir|deprecat|recommend|maintain)"
    r"(?:\w+(?:ed|ing)|active|open|in use|in progress|set|visible|shown|on|at|have|has|do|does|exists?|lives?)\b"
    r"|recently[ -](?!released|launched|announced|introduced|deprecated|renamed|added an? )\w+(?:ed|t|en|run|active)\b"
    r"|latest(?! (?:[\w.+-]+ ){0,2}(?:versions?|releases?|models?|stable|lts|api|sdk|features?|spec\w*|standards?)\b)"
    r"|as of (?:the |a |that |this |each |when |date|time|[{<\[])"
)
_TASK_LEAD = (
    r"(?:most|least|more|you|user|they|you're|are|what's|which|that|what|how \w+) (?:(?:are|is|have) )?$"
)
_CUT_OFF_LEAD = r"\b(?:before|after|until|starting|from|by|on|in)(?: \d\d?)? $"
_CUT_OFF = r"\b(?:use|will|deprecated|retire|sunset|no longer|switch)"
_CITATION = (
    r"©|\(c\)|copyright|et al\b|\bdoi\b|arxiv|\bisbn\b|\bpp\.|\bvol\.|retrieved|accessed|published|journal|proceedings"
    r"|\b(?:paper|study|article|blog post|talk)\b"
)
_REACH = 160


class Dated(NamedTuple):
    span: Span
    text: str
    is_claim: bool  # about the world, and sure to go stale; else only a sign of one


def dated_wording(document: Document) -> Iterator[Dated]:
    """Dates and words such as "currently", less those about the task at hand. Code is not told from prose."""
    data = document.data
    for match in _CANDIDATE.find(document, document.body_start):
        start, end = match.span()
        if data[start - 1 : start] in (b"@", b":", b"/", b"=", b"-", b".", b'"') or data[end : end + 1] in (
            b"/",
            b"_",
        ):
            continue  # part of a tag, a URL, an identifier or a quotation
        before = data[max(0, start - _REACH) : start].rpartition(b"\n")[2].decode(errors="ignore").lower()
        after = data[start : start + _REACH].decode(errors="ignore").lower()
        verdict = _is_claim(before, " ".join(after.split()), after.partition("\n")[0], end - start)
        if verdict is not None:
            yield Dated(Span(start, end), " ".join(match[0].decode().split()), verdict)


def _is_claim(before: str, after: str, rest_of_line: str, length: int) -> bool | None:
    """True for a stale claim, False for a weaker sign, None for neither."""
    if re.match(_STALE_CLAIM, after):
        return None if re.search(_CITATION, before + rest_of_line) else True
    if new := re.match(_NEW_THING, after):
        is_advice = re.search(r"\b(?:use|using|prefer|to|with) $", before) and re.match(
            r"[.,;]|$", after[new.end() :]
        )
        return bool(re.match(_CLAIM_VERB, after[new.end() :]) or is_advice)
    if after.startswith(("currently", "recently", "latest", "as of")):
        is_about_the_task = re.match(_ABOUT_THE_TASK, after) or re.search(_TASK_LEAD, before)
        return None if is_about_the_task else False
    if re.search(_CITATION, before + rest_of_line) or re.search(r"(?:version|\bv|\()\W{0,4}$", before):
        return None
    return bool(re.search(_CUT_OFF_LEAD, before) and re.search(_CUT_OFF, rest_of_line[length:]))
