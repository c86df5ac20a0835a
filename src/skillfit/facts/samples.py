"""Text that shows what the agent should produce. Its paths and dates are the user's, not the skill's."""

import re

from skillfit.model.document import Document
from skillfit.syntax.markdown import heading_text

_TEMPLATE_FILE = r"(?i)(?:^|/)(?:assets|fixtures?)/|(?:^|[/_.-])(?:templates?|boilerplate)(?:[/_.-]|$)"
_EXAMPLE_FILE = r"(?i)(?:^|[/_.-])(?:samples?|examples?)(?:[/_.-]|$)"
_SAMPLE_HEADING = r"(?i)\b(?:templates?|samples?|examples?|output|format)\b|示例|模板|出力|テンプレート|例"
_SAMPLE_LEAD = rb"(?i)\b(?:e\.g\.|(?:for example|such as|like this|format)\b|examples?\**:)(?:[^.]|\.\S)*$"
_LINE_REACH = 400


def is_template_file(path: str) -> bool:
    """Whether a file's path marks it as something to copy into the user's project."""
    return re.search(_TEMPLATE_FILE, path) is not None


def is_sample_file(path: str) -> bool:
    """Whether a file's path marks it as a template or an example."""
    return is_template_file(path) or re.search(_EXAMPLE_FILE, path) is not None


def is_in_sample(document: Document, offset: int) -> bool:
    """Whether a place lies under a heading, or after words on its line, that announce an example."""
    if re.search(_SAMPLE_LEAD, document.data[max(0, offset - _LINE_REACH) : offset].rpartition(b"\n")[2]):
        return True
    heading = document.markdown.heading_before(offset) if document.is_markdown else None
    if not heading or heading is document.markdown.headings[0] or heading.end - heading.start > _LINE_REACH:
        return False
    return re.search(_SAMPLE_HEADING, heading_text(document.data, heading)) is not None
