"""Text that YAML takes for a comment, though its author meant it as part of the value."""

import re
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.syntax.yaml_nodes import Node

_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？")
_MID_SENTENCE = r"(?i)(?:,|\b(?:the|an?|of|to|by|in|on|with|and|or|for|from|as|like|issue|ticket|pr))$"
_PROSE_WORDS = 4


class Cut(NamedTuple):
    span: Span  # from the `#` on
    is_sure: bool


def cut_by_comment(data: bytes, value: Node, *, is_prose: bool) -> Cut | None:
    """What an unquoted ` #` takes from a value. One that is not known to be prose needs stronger signs."""
    comment = re.compile(rb"[ \t]+(#[^\n]*[^\s])").match(data, value.span.end)
    if not comment or value.style or value.kind != "text" or re.match(rb"#\s*skillfit:", comment[1]):
        return None
    lost, is_long = comment[1].decode(), len(value.text.split()) >= _PROSE_WORDS or not value.text.isascii()
    is_glued = not lost[1].isspace()  # `#general`, `#1`
    if value.text.rstrip(")\"'”）」").endswith(_SENTENCE_ENDS):
        is_cut = is_sure = lost[1].isdigit() or (is_glued and lost.endswith(_SENTENCE_ENDS))
    else:
        is_sure = is_glued or lost.endswith(_SENTENCE_ENDS) or bool(re.search(_MID_SENTENCE, value.text))
        is_cut = is_long or is_sure
    return Cut(Span(*comment.span(1)), is_sure) if is_cut and (is_prose or (is_long and is_sure)) else None
