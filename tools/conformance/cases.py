"""Edge cases: a few files, and what each host said of the skill among them.

A case file holds one JSON object a line, with these keys:

    format   1
    id, why  a unique label, and what is odd about the case
    folder   the skill in question, below the skills folder
    files    path -> text, {"base64": ...} or {"symlink": ...}
    hosts    hosts, with spaces between -> {"loads", "listed", "name", "description"}, as last recorded
"""

import base64
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tools.conformance.install import ConformanceError

FORMAT = 1
CASES = Path(__file__).with_name("cases.jsonl")
Content = str | dict[str, str]
Answer = dict[str, Any]


class Case(NamedTuple):
    id: str
    why: str
    folder: str
    files: dict[str, Content]
    hosts: dict[str, Answer]


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if row.pop("format", FORMAT) != FORMAT:
                raise ValueError(f"only format {FORMAT} is known")
            answers = {
                host: answer for hosts, answer in row.pop("hosts", {}).items() for host in hosts.split()
            }
            cases.append(Case(**row, hosts=answers))
        except (ValueError, TypeError, AttributeError) as error:
            raise ConformanceError(f"{path}:{number}: not a case: {error}") from error
    return cases


def write_cases(path: Path, cases: list[Case]) -> None:
    draft = path.with_name(f".{path.name}.new")
    rows = ({"format": FORMAT, **case._asdict(), "hosts": _grouped(case.hosts)} for case in cases)
    draft.write_text("".join(json.dumps(row) + "\n" for row in rows))
    draft.replace(path)


def _grouped(answers: dict[str, Answer]) -> dict[str, Answer]:
    """Each distinct answer once, under the names of the hosts that gave it."""
    return {
        " ".join(sorted(host for host in answers if answers[host] == answer)): answer
        for answer in answers.values()
    }


def cases_from_tree(tree: Path) -> list[Case]:
    """A case for each real skill below a folder, made of the files that loaders read."""
    cases = []
    for file in sorted(tree.resolve().rglob("SKILL.md")):
        if file.is_file():
            folder = file.parent
            files: dict[str, Content] = {
                f"{folder.name}/{name}": {"base64": base64.b64encode(path.read_bytes()).decode()}
                for name in ("SKILL.md", "agents/openai.yaml")
                if (path := folder / name).is_file()
            }
            cases.append(Case(os.path.relpath(folder), "A real skill.", folder.name, files, {}))
    return cases


def content_bytes(content: Content) -> bytes:
    if isinstance(content, str):
        return content.encode()
    return base64.b64decode(content.get("base64", ""))


def lay_out(root: Path, files: Mapping[str, Content]) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = Path(os.path.normpath(root / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict) and "symlink" in content:
            path.symlink_to(content["symlink"])
        else:
            path.write_bytes(content_bytes(content))
