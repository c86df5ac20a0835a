"""A prompt of a library: its three files, each read and parsed on first use."""

import os
from functools import cached_property
from typing import NamedTuple

from skillfit.core.errors import os_reason
from skillfit.core.limits import DEFAULT_LIMITS, Limits, size_text
from skillfit.model.document import Document
from skillfit.source.disk import TooLargeError, is_within, read_bytes, same_name
from skillfit.source.prompt_folders import EVAL_NAMES, META_NAMES, TEXT_NAMES, PromptFolder
from skillfit.syntax.yaml import parse_yaml
from skillfit.syntax.yaml_nodes import Node, Yaml


class PromptFile(NamedTuple):
    """A file's text, or why there is none."""

    name: str
    document: Document | None = None
    fault: str = ""  # follows the name in a sentence: "is missing"
    is_absent: bool = False
    rival: str | None = None  # a file with the other spelling of the name, which is not read

    @property
    def yaml(self) -> Yaml:
        return self.document.fact(_parsed) if self.document else Yaml(None)

    @property
    def mapping(self) -> Node | None:
        """The file's YAML, if that is a mapping."""
        root = self.yaml.root
        return root if root and root.kind == "mapping" else None


def _parsed(document: Document) -> Yaml:
    return parse_yaml(document.data, 0, document.limits)


class Prompt:
    def __init__(self, folder: PromptFolder, limits: Limits = DEFAULT_LIMITS) -> None:
        self.folder = folder
        self.limits = limits

    @cached_property
    def meta(self) -> PromptFile:
        return self._file(META_NAMES)

    @cached_property
    def text(self) -> PromptFile:
        return self._file(TEXT_NAMES)

    @cached_property
    def evals(self) -> PromptFile:
        return self._file(EVAL_NAMES)

    @cached_property
    def fault(self) -> str:
        """Why the folder itself cannot be read, to follow "the folder"; empty when it can."""
        if not self._stays_inside(self.folder.location):
            return "is a link that leads out of the library, and was not read"
        try:
            os.listdir(self.folder.location)
        except OSError as error:
            return f"cannot be listed: {os_reason(error)}"
        return ""

    def _file(self, spellings: tuple[str, ...]) -> PromptFile:
        names = [] if self.fault else os.listdir(self.folder.location)
        name, *rivals = [spelling for spelling in spellings if spelling in names] or [""]
        if name:
            return self._read(name)._replace(rival=rivals[0] if rivals else None)
        if other := min((n for n in names if any(same_name(n, s) for s in spellings)), default=None):
            return PromptFile(spellings[0], fault=f"is missing; rename {other}, whose letter case differs")
        return PromptFile(spellings[0], fault="is missing", is_absent=True)

    def _read(self, name: str) -> PromptFile:
        location = os.path.join(self.folder.location, name)
        if not self._stays_inside(location):
            return PromptFile(name, fault="is a link that leads out of the library, and was not read")
        try:
            document = Document(name, read_bytes(location, self.limits.file_bytes), self.limits)
        except OSError as error:
            return PromptFile(name, fault=f"cannot be read: {os_reason(error)}")
        except TooLargeError as error:
            limit = size_text(self.limits.file_bytes)
            fault = f"is {size_text(error.size)}, over the limit of {limit} (`limits.file-bytes`)"
            return PromptFile(name, fault=fault)
        if document.encoding.damaged or b"\0" in document.data:
            return PromptFile(name, fault=f"is not valid {document.encoding.label} text; save it as UTF-8")
        return PromptFile(name, document) if document.text.strip() else PromptFile(name, fault="is empty")

    def _stays_inside(self, location: str) -> bool:
        return is_within(os.path.realpath(location), self.folder.fence)
