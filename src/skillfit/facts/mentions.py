"""Bundled files that a text names without linking to them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from skillfit.core.spans import Span
from skillfit.facts.links import local_links
from skillfit.facts.scan import Pattern
from skillfit.model.document import Document

BUNDLE_FOLDERS = ("scripts", "references", "reference", "assets", "templates", "examples", "resources")

_BUNDLED_PATH = Pattern(rf"[` ](?:\./)?((?:{'|'.join(BUNDLE_FOLDERS)})/[\w./-]*\w\.[A-Za-z]\w*)[` ]")


class Mention(NamedTuple):
    span: Span
    path: str


def bundled_looking_paths(document: Document) -> Iterator[Mention]:
    """Paths such as `scripts/x.py` that stand as a word of their own, in code or not."""
    for match in _BUNDLED_PATH.find(document, document.body_start):
        yield Mention(Span(*match.span(1)), match[1].decode())


def names_file(document: Document, path: str) -> bool:
    """Whether a text names a file: by a link, by its name, or by a telling stem such as `style-guide`."""
    name = posixpath.basename(path)
    stem = name.rpartition(".")[0]
    word = stem if "-" in stem or "_" in stem else name
    if (
        _has_word(document.data, word.encode(errors="replace"))
        or f"`{stem}`".encode(errors="replace") in document.data
    ):
        return True
    return b"%" in document.data and any(link.path == path for link in document.fact(local_links))


def names_folder(document: Document, folder: str) -> bool:
    """Whether a text names a folder itself, or a pattern of files in it, and not just one file there."""
    name = posixpath.basename(folder).encode(errors="replace")
    data, as_a_whole = (
        document.data,
        re.compile(rb"/(?![\w.%-]*\w(?![\w.-]*[*<{$\[]))|`|\)| (?:folder|director)"),
    )
    return any(as_a_whole.match(data, end) for end in _word_ends(data, name))


def _has_word(data: bytes, word: bytes) -> bool:
    return next(_word_ends(data, word), None) is not None


def _word_ends(data: bytes, word: bytes) -> Iterator[int]:
    """Where each occurrence ends that is not the tail of a longer name."""
    start = -1
    while word and (start := data.find(word, start + 1)) >= 0:
        before = data[max(0, start - 1) : start]
        if not (before.isalnum() or before == b"-"):
            yield start + len(word)
