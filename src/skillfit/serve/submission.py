"""What a client asked to have checked. It crosses to a worker."""

from typing import Literal, NamedTuple


class Submission(NamedTuple):
    kind: Literal["text", "archive", "git"]  # text: a SKILL.md without its folder, pasted or uploaded
    name: str  # a file's name, or the URL
    location: str = ""  # where the bytes wait on disk; a URL has none
