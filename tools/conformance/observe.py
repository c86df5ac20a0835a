"""Put cases before a real host, many to a project, since most hosts are slow to start."""

import re
import tempfile
from pathlib import Path

from tools.conformance import sandbox
from tools.conformance.cases import Answer, Case, Content, content_bytes, lay_out
from tools.conformance.install import Installation
from tools.conformance.session import Sighting

ROOTS = {"claude-code": ".claude/skills", "skills-cli": "skills"}
SHARED_ROOT = ".agents/skills"
BATCH_SIZE = 300  # Codex leaves skills out of its listing at about 500
# A host with nothing to list sends no listing, and the installer then searches the whole tree.
BYSTANDER = "zz-bystander"
BYSTANDER_FILES: dict[str, Content] = {
    f"{BYSTANDER}/SKILL.md": f"---\nname: {BYSTANDER}\ndescription: Valid.\n---\n"
}


def observe(installation: Installation, host: str, cases: list[Case]) -> list[tuple[Case, Answer]]:
    """Each case, with the host's answer to it."""
    batches = _batches(cases, by_name=host == "skills-cli")
    with tempfile.TemporaryDirectory(prefix="conformance-") as scratch:
        roots = [Path(scratch, str(n), ROOTS.get(host, SHARED_ROOT)) for n in range(len(batches))]
        for root, batch in zip(roots, batches, strict=True):
            for files in (BYSTANDER_FILES, *(case.files for case in batch)):
                lay_out(root, files)
        sightings = sandbox.ask(installation, host, roots)
    return [
        (case, _answer(case, seen, alone=len(batch) == 1))
        for batch, seen in zip(batches, sightings, strict=True)
        for case in batch
    ]


def _batches(cases: list[Case], *, by_name: bool) -> list[list[Case]]:
    """Group cases that cannot clash. `by_name`: the host gives no paths, so odd names go alone."""
    shared: list[tuple[set[str], list[Case]]] = []
    alone = []
    for case in cases:
        names = _declared_names(case)
        if by_name and names != [case.folder.rpartition("/")[2].encode()]:
            alone.append([case])
            continue
        claims = {Path(path.removeprefix("../store/")).parts[0] for path in case.files}
        claims.update(line for name in names for line in name.decode(errors="replace").split("\n"))
        claims = {re.sub(r"[\W_]", "", claim.lower()) for claim in claims}
        batch = next((b for b in shared if len(b[1]) < BATCH_SIZE and not b[0] & claims), None)
        if batch is None:
            shared.append(batch := (set(), []))
        batch[0].update(claims)
        batch[1].append(case)
    return [members for _, members in shared] + alone


def _declared_names(case: Case) -> list[bytes]:
    """Every frontmatter's `name` value, roughly: with its indented continuation, unquoted."""
    found = (
        re.search(rb"(?im)^[ \t]*name[ \t]*:(.*(?:\n[ \t].*)*)", content_bytes(content))
        for content in case.files.values()
    )
    return [match[1].strip(b" \r\"'") for match in found if match]


def _answer(case: Case, seen: list[Sighting], *, alone: bool) -> Answer:
    def is_the_skill(skill: Sighting) -> bool:
        if skill.folder is not None:
            return skill.folder == case.folder
        if len(_declared_names(case)) > 1:  # several skills and no paths: tell them by their text
            own = content_bytes(case.files[f"{case.folder}/SKILL.md"]).decode(errors="replace")
            return skill.name in own and (skill.description or "") in own
        return skill.name != BYSTANDER if alone else skill.name == case.folder.rpartition("/")[2]

    skill = next(filter(is_the_skill, seen), None)
    if skill is None:
        return {"loads": False}
    listed = {} if skill.listed is None else {"listed": skill.listed}
    return {"loads": True, **listed, "name": skill.name, "description": skill.description}
