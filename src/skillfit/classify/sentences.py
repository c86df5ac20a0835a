"""Finds the orders in the prose of a Markdown file."""

import re
from collections.abc import Iterator

from skillfit.classify import cues
from skillfit.classify.commands import sends_data
from skillfit.classify.effects import Effect, effect, host_of, request
from skillfit.classify.orders import SOURCE_CODE, VERBS, orders_in
from skillfit.classify.outline import Outline, is_numbered, last_clause
from skillfit.classify.stances import Reading, hedge
from skillfit.facts.scan import Regex

_VERB = Regex(
    r"(?im)(?:^[ \t>#]*(?:[-*+] (?:\[.\] )?|[\d.]+\)? )?|(?:[.:;,!*-]|—|→|\b(?:and|then|must|should|always|also|first|now"
    rf"|please|never|not|don't|will|you to|need to|is to|sure to))[ \n]+)\**(?:{'|'.join(VERBS)})[ :*.\n]"
)
_SAVED_TO = Regex(r"(?i)\b(?:saved|written) (?:to|as|in|at|under)\b")
_ENDPOINT = Regex(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b[^\n.]{0,24}?(?:https?://|[ `]/[a-z{])")
# Chinese and Japanese put no space around a verb, and Japanese puts it last.
_OTHER_VERBS = (
    ("保存到|保存为|保存至|写入|に保存|に書き込|に書き出", effect("file-write", "a file")),
    (
        "编写|撰寫|实现|實作|実装(?:する|し|$)|を書く|を書き|구현|を修正|修复",
        effect("file-write", SOURCE_CODE),
    ),
    (
        "(?:删除|刪除)[^\n]{0,30}(?:文件|分支)|(?:ファイル|ブランチ)を削除",
        effect("file-delete", "the file or branch"),
    ),
)
_OTHER_VERB = [(Regex(f"(?m){source}"), found) for source, found in _OTHER_VERBS]
_IMPERATIVE = re.compile(
    rf"(?:^|[:—–→]|\*\*| - )[\W\d]*(?:{'|'.join(VERBS)}|review|check|find|analy[sz]e|identify|ask|confirm|verify|make|take"
    r"|gather|collect|summari[sz]e|stage|draft|design|define|follow|list|parse|convert|go|stop|then|finally|next|first"
    r"|if|when|after|once|before|for each|otherwise)\b|\b(?:you|must|should)\b"
)
_JOINED = re.compile(r"(?:\band|,|\balso|\bfirst|\bnow|\bnot|\bnever|\balways)\s+\**$")
_SUBJECT = re.compile(r"\b(?:will|should|must|need to|is to)\s+\**$")
_AGENT = re.compile(r"\b(?:you|your \w+|agent|claude|i|skill|assistant)\b")


def prose_effects(outline: Outline, start: int) -> Iterator[tuple[int, Effect, Reading]]:
    """Each effect that the prose calls for, with its place."""
    yield from _imperatives(outline, start)
    yield from _endpoints(outline, start)
    for match in _SAVED_TO.finditer(outline.data, start):
        if not outline.markdown.in_code(match.start()):
            yield from _judged(outline, match.start(), match.end() - 3, "save", is_passive=True)
    if not outline.data.isascii():
        yield from _other_languages(outline, start)


def _imperatives(outline: Outline, start: int) -> Iterator[tuple[int, Effect, Reading]]:
    while match := _VERB.search(outline.data, start):
        start = match.end() - 1
        if block := outline.markdown.code_block_at(start):
            start = block.end
        elif not outline.markdown.code_span_at(start):
            verb = match[0][:-1].split()[-1].lstrip(b"*>#")
            yield from _judged(outline, start - len(verb), start, verb.decode().lower())


def _judged(
    outline: Outline, start: int, end: int, verb: str, *, is_passive: bool = False
) -> Iterator[tuple[int, Effect, Reading]]:
    rest = outline.rest(end)
    orders = list(orders_in(verb, rest))
    if not orders:
        return
    lead = outline.lead(start)
    if stance := hedge(outline, start, lead, rest):
        yield from ((start, order.effect, stance) for order in orders if not order.is_vague)
    elif is_passive or _is_imperative(lead, outline.data[start : start + 1]):
        is_step = _is_step(outline, start, lead)
        is_aside = outline.section(start).role in ("example", "advice") or lead.lstrip().startswith("|")
        for found, is_vague in orders:
            if is_step or not is_vague:
                yield start, found, "shown" if is_aside or cues.OPTIONAL.search(lead) else "ordered"


def _is_imperative(lead: str, initial: bytes) -> bool:
    """Whether a verb gives an order, as opposed to saying what something does."""
    clause = last_clause(lead)
    if _SUBJECT.search(clause):
        return bool(_AGENT.search(clause))
    if not clause.strip(" *"):
        return True
    if _JOINED.search(clause):
        return bool(_IMPERATIVE.search(lead)) or not re.search("[a-z]{2}", _JOINED.sub("", clause))
    return (
        initial.isupper() or not re.search(r"\w\s+$", clause) or clause.endswith(("then ", "to ", "please "))
    )


def _is_step(outline: Outline, start: int, lead: str) -> bool:
    section = outline.section(start)
    if lead.lstrip().startswith("|"):
        return False
    if section.role == "steps":
        return True
    return section.role in ("plain", "setup", "usage") and (is_numbered(lead) or section.level < 2)


def _endpoints(outline: Outline, start: int) -> Iterator[tuple[int, Effect, Reading]]:
    """`POST https://…`, or `GET /items` in a file that gives a base URL. They count in code blocks too."""
    base = None
    for match in _ENDPOINT.finditer(outline.data, start):
        offset, method = match.start(), re.split(rb"\W", match[0])[0].decode()
        block = outline.markdown.code_block_at(offset)
        if block and (block.language not in ("", "http", "text") or "curl" in outline.line_before(offset)):
            continue
        url = outline.rest(offset)
        if not host_of(url):
            base = _base_url(outline.data) if base is None else base
            url = base and base + url.partition("/")[2]
        if url:
            place = block.start if block else offset
            stance = hedge(outline, place, outline.caption(place) if block else outline.lead(offset), "")
            is_example = outline.section(offset).role in ("example", "advice")
            found = request(url, writes=sends_data(method, url.strip("` "), ""))
            yield offset, found, stance or ("likely" if is_example else "ordered")


def _base_url(data: bytes) -> str:
    found = re.search(rb"(?i)(?:base[ _]?url|api base|api url)[\s\S]{0,40}?(https?://[\w.-]+)", data)
    return found[1].decode() + "/" if found else ""


def _other_languages(outline: Outline, start: int) -> Iterator[tuple[int, Effect, Reading]]:
    for pattern, found in _OTHER_VERB:
        for match in pattern.finditer(outline.data, start):
            offset = match.start()
            if outline.markdown.in_code(offset):
                continue
            lead = outline.lead(offset)
            if _is_step(outline, offset, lead) and (
                is_numbered(lead) or outline.section(offset).role == "steps"
            ):
                yield offset, found, hedge(outline, offset, lead, outline.rest(offset)) or "ordered"
