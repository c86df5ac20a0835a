"""Reads the commonest YAML, a `key: value` on every line, without importing PyYAML.

That import is a fifth of a one-skill run. Anything in doubt is left to the real parser, and a property test
holds the two to the same tree.
"""

import re

from skillfit.core.spans import Span
from skillfit.syntax.yaml_nodes import Node, plain_kind

_LINE = re.compile(
    rb"""([A-Za-z][\w-]{0,99}): +"""
    rb"""(?:"([^"\\\n]*)"|'([^'\n]*)'|([^-?:,\[\]{}#&*!|>'"%@`\s][^\n]*)(?<![ :]))\n"""
)


def read_flat(data: bytes, offset: int) -> Node | None:
    """The tree of a flat mapping of one-line scalars; None for any other text."""
    if not data.decode().replace("\n", "").isprintable():
        return None
    pairs: dict[bytes, tuple[Node, Node]] = {}
    position = 0
    while position < len(data):
        line = _LINE.match(data, position)
        if not line or line[1] in pairs or (line[4] and (b": " in line[4] or b" #" in line[4])):
            return None
        position = line.end()
        key = line[1].decode()
        pairs[line[1]] = Node(plain_kind(key), _span(line, 1, offset), key), _value(line, offset)
    if not pairs:
        return None
    return Node("mapping", Span(offset, offset + len(data) - 1), pairs=tuple(pairs.values()))


def _value(line: re.Match[bytes], offset: int) -> Node:
    if line[4]:
        text = line[4].decode()
        return Node(plain_kind(text), _span(line, 4, offset), text)
    group, quote = (2, '"') if line[2] is not None else (3, "'")
    start, end = _span(line, group, offset)
    return Node("text", Span(start - 1, end + 1), line[group].decode(), quote)


def _span(line: re.Match[bytes], group: int, offset: int) -> Span:
    return Span(offset + line.start(group), offset + line.end(group))
