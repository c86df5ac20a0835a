"""A body as a reader meets it: blocks of text and code in order, with the list items that hold them.

`markdown.py` keeps only structure, which is all that `check` needs. This fold keeps the words as well.
"""

from typing import Any, Literal, NamedTuple

from skillfit.core.spans import Span
from skillfit.syntax.markdown import events, language_of

BlockKind = Literal["paragraph", "heading", "cell", "code"]

_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))


class Run(NamedTuple):
    """A stretch of text. Escapes and entities are resolved, and a line break is a space."""

    start: int
    text: str
    is_code: bool = False  # inline code


class Item:
    """A list item, with the item that it is nested in."""

    __slots__ = ("is_ordered", "parent", "span")

    def __init__(self, span: Span, is_ordered: bool, parent: "Item | None") -> None:
        self.span = span
        self.is_ordered = is_ordered
        self.parent = parent


class Block(NamedTuple):
    """A paragraph, heading, table cell or code block. Link targets and HTML are left out."""

    kind: BlockKind
    start: int
    runs: list[Run]
    item: Item | None
    is_quoted: bool
    level: int = 0  # of a heading
    language: str = ""  # of a fenced code block

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


class Prose(NamedTuple):
    blocks: list[Block]
    items: list[Item]
    html: list[Run]  # the lines of HTML blocks, comments included


def parse_prose(data: bytes, start: int = 0) -> Prose:
    """Fold the body that starts at `start`."""
    fold = _Fold()
    for event, where in events(data, start, tables=True):
        if "End" in event:
            fold.close(event["End"])
            continue
        offset = start + where["start"]
        if "Text" in event:
            fold.add(Run(offset, event["Text"]))
        elif "Start" in event:
            fold.open(event["Start"], offset, start + where["end"])
        elif "Code" in event:
            fold.add(Run(offset, event["Code"], True))
        elif event in ("SoftBreak", "HardBreak"):
            fold.add(Run(offset, " "))
        elif "Html" in event:
            fold.prose.html.append(Run(offset, event["Html"]))
        elif "InlineHtml" in event and event["InlineHtml"][:3].lower() == "<br":
            fold.add(Run(offset, " "))
    return fold.prose


class _Fold:
    def __init__(self) -> None:
        self.prose = Prose([], [], [])
        self.runs: list[Run] | None = None
        self.item: Item | None = None
        self.lists: list[bool] = []
        self.quotes = 0

    def add(self, run: Run) -> None:
        # The text of a tight list item comes with no paragraph around it.
        runs = self._begin("paragraph", run.start) if self.runs is None else self.runs
        runs.append(run)

    def open(self, tag: Any, start: int, end: int) -> None:
        name = tag if tag.__class__ is str else next(iter(tag))
        if name in _INLINE:
            return
        self.runs = None
        if name == "Item":
            self.item = Item(Span(start, end), self.lists[-1], self.item)
            self.prose.items.append(self.item)
        elif name == "TableCell":
            self._begin("cell", start)
        elif name == "Heading":
            self._begin("heading", start, level=int(tag[name]["level"][1]))
        elif name == "CodeBlock":
            self._begin(
                "code", start, language="" if tag[name] == "Indented" else language_of(tag[name]["Fenced"])
            )
        elif name == "List":
            self.lists.append(tag[name] is not None)
        elif name == "BlockQuote":
            self.quotes += 1

    def close(self, tag: Any) -> None:
        name = tag if tag.__class__ is str else next(iter(tag))
        if name in _INLINE:
            return
        self.runs = None
        if name == "Item" and self.item:
            self.item = self.item.parent
        elif name == "List":
            self.lists.pop()
        elif name == "BlockQuote":
            self.quotes -= 1

    def _begin(self, kind: BlockKind, start: int, level: int = 0, language: str = "") -> list[Run]:
        self.runs = []
        self.prose.blocks.append(Block(kind, start, self.runs, self.item, self.quotes > 0, level, language))
        return self.runs
