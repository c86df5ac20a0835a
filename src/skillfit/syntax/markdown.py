"""Markdown structure from a CommonMark parser: one pass over its events, folded into short lists."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

import pyromark

from skillfit.core.spans import Span

# A table's cells make a fifth of all events, and its rows read as a paragraph give the same links and code.
_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_FOOTNOTES)
_TABLE_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES)
HEADING_LEVELS = {f"H{level}": level for level in range(1, 7)}


class Link(NamedTuple):
    start: int
    end: int
    target: str  # with Markdown's escapes resolved, and percent signs left alone
    is_image: bool

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class CodeBlock(NamedTuple):
    start: int
    end: int
    info: str | None  # what follows the opening fence; None for an indented block

    @property
    def language(self) -> str:
        return language_of(self.info or "")


class CodeSpan(NamedTuple):
    start: int
    end: int
    text: str


class Heading(NamedTuple):
    start: int
    end: int
    level: int


_Placed = TypeVar("_Placed", bound=tuple[Any, ...])
_START = itemgetter(0)


def _last_before(items: Sequence[_Placed], offset: int) -> _Placed | None:
    index = bisect_right(items, offset, key=_START)
    return items[index - 1] if index else None


def _around(items: Sequence[_Placed], offset: int) -> _Placed | None:
    item = _last_before(items, offset)
    return item if item and offset < item[1] else None


class Markdown(NamedTuple):
    """What a body holds besides prose. Each list is in file order, with offsets into the whole file."""

    links: list[Link]
    code_blocks: list[CodeBlock]
    code_spans: list[CodeSpan]
    headings: list[Heading]
    html: list[Span]  # inline tags and whole HTML blocks

    def code_block_at(self, offset: int) -> CodeBlock | None:
        return _around(self.code_blocks, offset)

    def code_span_at(self, offset: int) -> CodeSpan | None:
        return _around(self.code_spans, offset)

    def heading_before(self, offset: int) -> Heading | None:
        return _last_before(self.headings, offset)

    def in_code(self, offset: int) -> bool:
        return bool(self.code_block_at(offset) or self.code_span_at(offset))


@lru_cache(maxsize=256)
def language_of(info: str) -> str:
    """The language that a fence's info string names, in lower case."""
    word = re.match(r"[\s{.]*([\w+#-]*)", info)
    return word[1].lower() if word else ""


def events(data: bytes, start: int = 0, *, tables: bool = False) -> Iterator[tuple[Any, Any]]:
    """The parser's events for `data[start:]`. Their ranges count bytes from `start`."""
    return iter((_TABLE_PARSER if tables else _PARSER).events_with_range(data[start:].decode()))


def parse_markdown(data: bytes, start: int = 0) -> Markdown:
    """Fold the body that starts at `start`."""
    found = Markdown([], [], [], [], [])
    for event, where in events(data, start):
        if "Text" in event or "End" in event:  # two thirds of all
            continue
        if "Start" in event:
            tag = event["Start"]
            if tag.__class__ is dict:
                if "List" not in tag:
                    _fold_tag(found, tag, start + where["start"], start + where["end"])
            elif tag == "HtmlBlock":
                found.html.append(Span(start + where["start"], start + where["end"]))
        elif "Code" in event:
            found.code_spans.append(CodeSpan(start + where["start"], start + where["end"], event["Code"]))
        elif "InlineHtml" in event:
            found.html.append(Span(start + where["start"], start + where["end"]))
    return found


def _fold_tag(found: Markdown, tag: dict[str, Any], start: int, end: int) -> None:
    if "Heading" in tag:
        found.headings.append(Heading(start, end, HEADING_LEVELS[tag["Heading"]["level"]]))
    elif "CodeBlock" in tag:
        kind = tag["CodeBlock"]
        found.code_blocks.append(CodeBlock(start, end, None if kind == "Indented" else kind["Fenced"]))
    elif (link := tag.get("Link") or tag.get("Image")) and link["link_type"] != "Email":
        found.links.append(Link(start, end, link["dest_url"], "Image" in tag))


def heading_text(data: bytes, heading: Heading) -> str:
    """A heading as a reader sees it, without its markup."""
    source = data[heading.start : heading.end]
    plain = re.fullmatch(rb"#+ +([^\n#*_`\[<&\\]*)\n?", source)
    if plain:
        return plain[1].decode().strip()
    pieces, in_image = [], False
    for event, _ in events(source):
        if isinstance(event, dict):
            tag = event.get("Start") or event.get("End") or ""
            in_image = "Start" in event if "Image" in tag else in_image
            pieces.append("" if in_image else event.get("Text") or event.get("Code") or "")
    return "".join(pieces)
