"""Measures a package: its sizes, and where its sections and obligations lie."""

from collections import Counter
from itertools import accumulate, pairwise

from skillfit.core.text import shorten
from skillfit.facts.obligations import obligations
from skillfit.facts.secrets import mask
from skillfit.facts.sentences import sentences
from skillfit.facts.size import line_count, tokens_of, word_count
from skillfit.model.document import Document, suffix_of
from skillfit.model.skill import Skill
from skillfit.risk.evidence import PREVIEW_CHARACTERS
from skillfit.risk.records import Outline, PlacedObligation, Section, Surface
from skillfit.source.disk import total_size

_PICTURES = frozenset(".png .jpg .jpeg .gif .webp .svg .pdf".split())
_POSITION_BANDS = ("early", "early_middle", "middle", "late_middle", "late")


def package_files(skill: Skill) -> list[str]:
    """Its files, less those whose name or folder starts with a dot."""
    return [path for path in skill.folder.files if "/." not in f"/{path}"]


def measure_surface(skill: Skill, entry: Document, outline: Outline) -> Surface:
    deferred = _deferred_sizes(skill)
    return Surface(
        frontmatter_bytes=entry.body_start,
        frontmatter_lines=line_count(entry.data[: entry.body_start]),
        activation_bytes=len(entry.data) - entry.body_start,
        activation_lines=sum(section.lines for section in outline.sections),
        activation_estimated_tokens=sum(section.tokens for section in outline.sections),
        deferred_bytes=sum(deferred),
        deferred_files=len(deferred),
    )


def _deferred_sizes(skill: Skill) -> list[int]:
    """The size of each other UTF-8 file. Text that is too large to read counts with its size on disk."""
    wanted = {p for p in package_files(skill) if p != skill.folder.entry and suffix_of(p) not in _PICTURES}
    sizes = [
        len(document.data)
        for document in skill.documents
        if document.path in wanted and document.encoding.codec == "utf-8" and not document.encoding.damaged
    ]
    too_large = [fault.path for fault in skill.faults if fault.kind == "limit" and fault.path in wanted]
    return sizes + [total_size(skill.folder.location, [path]) for path in too_large if skill.folder.location]


class _Ruler:
    """Counts the lines and tokens of a body that come before one of its lines."""

    def __init__(self, entry: Document) -> None:
        body = entry.data[entry.body_start :]
        lines = body.split(b"\n")
        self.first_line = line_count(entry.data[: entry.body_start]) + 1
        self.lines = line_count(body)
        self._size = len(body)
        self._bytes = list(accumulate(map(len, lines), initial=0))
        self._words = list(accumulate(map(word_count, body.decode().split("\n")), initial=0))
        self.tokens = self.tokens_before(self.first_line + self.lines)

    def tokens_before(self, line: int) -> int:
        before = line - self.first_line
        return tokens_of(min(self._size, self._bytes[before] + before), self._words[before])


def outline_of(entry: Document) -> Outline:
    ruler = _Ruler(entry)
    placed = [
        _placed(ruler, entry.position(offset)[0], mask(text)) for offset, text in entry.fact(obligations)
    ]
    return Outline(ruler.first_line, _sections(entry, ruler), tuple(placed))


def _placed(ruler: _Ruler, line: int, text: str) -> PlacedObligation:
    before = line - ruler.first_line
    return PlacedObligation(
        line,
        text[:PREVIEW_CHARACTERS],
        line_percent=_percent(before, ruler.lines),
        token_percent=_percent(ruler.tokens_before(line), ruler.tokens),
        band=_POSITION_BANDS[len(_POSITION_BANDS) * before // ruler.lines],
    )


def _percent(part: int, whole: int) -> float:
    """To one decimal, rounded half up."""
    return (2000 * part + whole) // (2 * whole) / 10


def _sections(entry: Document, ruler: _Ruler) -> tuple[Section, ...]:
    """The body, cut at the highest level of heading that occurs twice. The parts add up to the whole."""
    headings = [block for block in entry.fact(sentences).prose.blocks if block.level]
    levels = Counter(heading.level for heading in headings)
    depth = min((level for level, count in levels.items() if count > 1), default=6)
    titles = {entry.position(h.start)[0]: shorten(mask(h.text), 80) for h in headings if h.level <= depth}
    starts = list(titles)
    opening = entry.data[entry.body_start : headings[0].start if headings else None]
    if starts and not opening.strip() and headings[0].level <= depth:
        del starts[0]  # blank lines before the first heading belong to it
        titles[ruler.first_line] = next(iter(titles.values()))
    bounds = sorted({ruler.first_line, *starts, ruler.first_line + ruler.lines})
    return tuple(
        Section(
            titles.get(start, ""), start, end - start, ruler.tokens_before(end) - ruler.tokens_before(start)
        )
        for start, end in pairwise(bounds)
    )
