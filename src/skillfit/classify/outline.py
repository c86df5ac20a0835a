"""The surroundings of a place in a Markdown file: its section, its list and its sentence."""

import re
from bisect import bisect_right
from typing import NamedTuple

from skillfit.classify import cues
from skillfit.classify.cues import Role
from skillfit.model.document import Document
from skillfit.syntax.markdown import Markdown, parse_markdown

_REACH = 300  # bytes that are looked at on either side of a place
_LIST_REACH = 1500
_ITEM = re.compile(r"[ \t>]*(?:[-*+]|\d+[.)]) ")
_NUMBERED = re.compile(r"[ \t>#*]*(?:\d+(?:\.\d+)*[.)]|\d+\.\d+ |step \d)")
_BLOCK_START = re.compile(r"[ \t>]*(?:[-*+] |\d+[.)] |[#|<]|```|~~~|\*\*|$)")
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?](?:\s|$)|。|\n(?=[ \t>]*(?:[-*+] |\d+[.)] |[#|\n]|```|\*\*))")


class Section(NamedTuple):
    start: int
    level: int
    title: str  # in lower case
    own_role: Role
    role: Role  # its own, or the one that it inherits


class Outline:
    """All text that it gives is in lower case, but for `rest`."""

    def __init__(self, document: Document) -> None:
        self.data = document.data
        self.markdown = _structure(document)
        self.sections = _sections(self.data, self.markdown)
        self._starts = [section.start for section in self.sections]

    def section(self, offset: int) -> Section:
        return self.sections[bisect_right(self._starts, offset) - 1]

    def line_before(self, offset: int) -> str:
        """The part of a line that precedes a place."""
        return self._text(offset - _REACH, offset).rpartition("\n")[2]

    def lead(self, offset: int) -> str:
        """The paragraph or list item that holds a place, as far as that place."""
        lines = self._text(offset - _REACH, offset).split("\n")
        text = lines.pop()
        continues = not text.strip()
        while (
            lines and (continues or not _BLOCK_START.match(text)) and lines[-1].strip(" >")[:1] not in "#`~|<"
        ):
            text, continues = f"{lines.pop()} {text.lstrip(' >')}", False
        return text

    def rest(self, offset: int) -> str:
        """The sentence from a place on."""
        text = self.data[offset : offset + _REACH].decode(errors="ignore")
        return _SENTENCE_END.split(text, 1)[0].replace("\n", " ")

    def caption(self, offset: int) -> str:
        """The text just above a code block; empty under a heading or another block."""
        above = self.data[max(0, offset - _REACH) : offset].rstrip()
        end = max(0, offset - _REACH) + len(above)
        text = self.lead(end)
        return "" if text.lstrip().startswith(("#", "```", "~~~", "---")) else text

    def list_caption(self, offset: int) -> str:
        """The line that introduces the list or table around a place, such as `Never do these:`."""
        *lines, own = self._text(offset - _LIST_REACH, offset).split("\n")
        if not _ITEM.match(own + " ") and not own.startswith("|"):
            return ""
        for line in reversed(lines):
            is_caption = line.rstrip("* ").endswith((":", "：")) or (line[:2] == "**" == line.rstrip()[-2:])
            if _ITEM.match(line) and is_caption and _indent(line) < _indent(own):
                return line
            if line.strip() and not _ITEM.match(line) and not line.startswith((" ", "|")):
                return line if is_caption and not line.startswith("#") else ""
        return ""

    def _text(self, start: int, end: int) -> str:
        return self.data[max(0, start) : end].decode(errors="ignore").lower().replace("’", "'")


def is_numbered(text: str) -> bool:
    return bool(_NUMBERED.match(text))


def last_clause(text: str) -> str:
    return cues.CLAUSE_BREAK.split(text)[-1]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _structure(document: Document) -> Markdown:
    """An agent reads the Markdown inside `<steps>` or a comment, where CommonMark sees only HTML."""
    markdown, data = document.markdown, document.data
    if not any(data.find(b"`", *span) >= 0 or data.find(b"\n#", *span) >= 0 for span in markdown.html):
        return markdown
    return parse_markdown(re.sub(rb"(?m)^( {0,3})<", rb"\1_", data), document.body_start)


def _sections(data: bytes, markdown: Markdown) -> list[Section]:
    """The first section holds what precedes any heading. A file's title gives no role."""
    sections = [Section(0, 0, "", "plain", "plain")]
    open_sections = sections[:]
    for start, end, level in markdown.headings:
        title = data[start : min(end, start + _REACH)].decode(errors="ignore").lower().strip("# \n")
        while open_sections[-1].level >= level:
            open_sections.pop()
        is_title = level == 1 and len(sections) == 1
        own_role = "plain" if is_title else _role_of(title)
        sections.append(
            Section(start, level, title, own_role, _inherited(open_sections[-1].role, own_role, title))
        )
        open_sections.append(sections[-1])
    return sections


def _role_of(title: str) -> Role:
    if re.match(r"\W*(?:step|phase) \d", title):  # whatever it goes on to say
        return "steps"
    return next((role for role, cue in cues.HEADING_ROLES.items() if cue.search(title)), "plain")


def _inherited(parent: Role, own: Role, title: str) -> Role:
    is_remedy = re.match(r"\W*(?:good|correct|right|do|instead|fix|safe)\b|✅", title)
    if parent in ("forbidden", "aside") and not is_remedy:
        return parent
    if parent == "example" and own == "steps":
        return parent
    return parent if own == "plain" and not is_remedy else own
