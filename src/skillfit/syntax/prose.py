"""A body as a reader meets it: blocks of text and code in order, with the list items that hold them.

`markdown.py` keeps only structure, which is all that `check` needs. This fold keeps the words as well.
"""

from typing import Any, Literal, NamedTuple

from skillfit.core.spans import Span
from skillfit.syntax.markdown import HEADING_LEVELS, events, language_of

BlockKind = Literal["paragraph", "heading", "cell", "code"]
# A stretch of text: where it starts, its text, and whether it is inline code. Escapes and entities are resolved,
# and a line break is a space. There is one for every few words, so it is a bare tuple.
Run = tuple[int, str, bool]

_INLINE = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))


class Item:
    """A list item, with the item that it is nested in."""

    __slots__ = ("is_ordered", "parent", "span")

    def __init__(self, span: Span, is_ordered: bool, parent: "Item | None") -> None:
        self.span = span
        self.is_ordered = is_ordered
        self.parent = parent


class Block:
    """A paragraph, heading, table cell or code block. Link targets and HTML are left out."""

    __slots__ = ("item", "kind", "language", "level", "runs", "start")

    def __init__(
        self, kind: BlockKind, start: int, item: Item | None, level: int = 0, language: str = ""
    ) -> None:
        self.kind = kind
        self.start = start
        self.item = item
        self.level = level  # of a heading
        self.language = language  # of a fenced code block
        self.runs: list[Run] = []

    @property
    def text(self) -> str:
        return "".join([text for _, text, _ in self.runs])


class Prose(NamedTuple):
    blocks: list[Block]
    items: list[Item]


def parse_prose(data: bytes, start: int = 0) -> Prose:
    """Fold the body that starts at `start`."""
    prose = Prose([], [])
    block: Block | None = None
    item: Item | None = None
    lists: list[bool] = []  # whether each open list is ordered
    for event, where in events(data, start, tables=True):
        if "Text" in event:
            run = start + where["start"], event["Text"], False
        elif "End" in event:
            tag = event["End"]
            if tag.__class__ is dict:
                block = None
                if "List" in tag:
                    lists.pop()
            elif tag not in _INLINE:
                block, item = None, item.parent if item and tag == "Item" else item
            continue
        elif "Start" in event:
            tag = event["Start"]
            if tag == "Item":
                block, item = None, Item(Span(start + where["start"], start + where["end"]), lists[-1], item)
                prose.items.append(item)
            elif (name := tag if tag.__class__ is str else next(iter(tag))) not in _INLINE:
                if name == "List":
                    lists.append(tag[name] is not None)
                if block := _opened(name, tag, start + where["start"], item):
                    prose.blocks.append(block)
            continue
        elif "Code" in event:
            run = start + where["start"], event["Code"], True
        elif _is_line_break(event):
            run = start + where["start"], " ", False
        else:
            continue
        if block is None:  # a paragraph starts with its first text, as a tight list item has no tag for one
            prose.blocks.append(block := Block("paragraph", run[0], item))
        block.runs.append(run)
    return prose


def _opened(name: str, tag: Any, start: int, item: Item | None) -> Block | None:
    if name == "TableCell":
        return Block("cell", start, item)
    if name == "Heading":
        return Block("heading", start, item, level=HEADING_LEVELS[tag[name]["level"]])
    if name == "CodeBlock":
        language = "" if tag[name] == "Indented" else language_of(tag[name]["Fenced"])
        return Block("code", start, item, language=language)
    return None


def _is_line_break(event: Any) -> bool:
    return event in ("SoftBreak", "HardBreak") or (
        "InlineHtml" in event and event["InlineHtml"][:3].lower() == "<br"
    )
