"""Reads a rule's examples: small skills that `explain` shows, the docs hold and the tests run.

`examples/<rule>.md` has a section for each. Its heading is `## Fires: why` or `## Quiet: why`. Each fenced block
in it is a file, whose info string is `LANGUAGE PATH [TRAIT]`. The traits are `fixed` (the file after `--fix`),
`link` (the block holds a symlink's target) and a codec's name (how the file is saved). A line such as
`- error demo/SKILL.md:3:14` states a finding. Inside a file, `⟦U+200B⟧` is that character and `⟦500×text⟧`
repeats the text. An example with no `SKILL.md` gets a sound one, and a `SKILL.md` marked `body` gets sound
frontmatter of four lines.
"""

import os
import re
from typing import NamedTuple

from skillfit.core.limits import MIB
from skillfit.source.disk import read_named_file

SOUND_FRONTMATTER = (
    "---\nname: demo\ndescription: Tidies CSV files. Use when an export has ragged rows.\n---\n"
)


class ExampleFile(NamedTuple):
    path: str
    source: str  # as written in the example
    trait: str = ""

    @property
    def text(self) -> str:
        text = re.sub(r"⟦U\+([0-9A-F]+)⟧", lambda match: chr(int(match[1], 16)), self.source)
        text = re.sub(r"(?s)⟦(\d+)×(.*?)⟧", lambda match: match[2] * int(match[1]), text)
        return SOUND_FRONTMATTER + text if self.trait == "body" else text


class Example(NamedTuple):
    fires: bool
    title: str
    files: list[ExampleFile]
    findings: list[str]  # "error demo/SKILL.md:3:14"


def examples_of(rule: str) -> list[Example]:
    path = os.path.join(os.path.dirname(__file__), "examples", f"{rule}.md")
    text = read_named_file(path, MIB).decode().replace("\r\n", "\n")
    examples: list[Example] = []
    part = r"(?ms)^## (Fires|Quiet): (.*?)$|^(`{3,})\w+ (\S+) ?(\S*)\n(.*?)^\3$|^- (\w+ \S+)$"
    for verdict, title, _, file, trait, source, finding in re.findall(part, text):
        if verdict:
            examples.append(Example(verdict == "Fires", title, [], []))
        elif file:
            examples[-1].files.append(ExampleFile(file, source, trait))
        else:
            examples[-1].findings.append(finding)
    return examples
