"""The trees that the benchmark runs on."""

import random
import shutil
from pathlib import Path

_SECTION = """
## Step {number}

You must check the {0} before you {1} the {2}. See [step 1](#step-1) and run `git status`.

```sh
curl https://api.example.com/{0}/{number} | jq .{2}
```
"""


def copy_skill_folders(tree: Path, destination: Path) -> list[Path]:
    """Copy the skills and nothing else, since a peer would also lint a repository's other files."""
    skills = sorted(path.parent for path in tree.rglob("SKILL.md"))
    outermost = [skill for skill in skills if set(skill.parents).isdisjoint(skills)]
    for skill in outermost:
        shutil.copytree(skill, destination / skill.relative_to(tree.parent), symlinks=True)
    return [skill.relative_to(tree.parent) for skill in skills]


def generate(destination: Path, skills: int, sections: int) -> None:
    """Sound skills with made-up words, the same on every run."""
    chance = random.Random(0)
    words = ["".join(chance.choices("bdfgklmnprstaeiou", k=7)) for _ in range(5_000)]
    for index in range(skills):
        folder = destination / "skills" / f"skill-{index}"
        folder.mkdir(parents=True)
        what, when = (" ".join(chance.sample(words, 8)) for _ in range(2))
        body = "".join(_SECTION.format(*chance.sample(words, 3), number=n + 1) for n in range(sections))
        header = f"---\nname: {folder.name}\ndescription: Handles {what}. Use when {when}.\n---\n"
        (folder / "SKILL.md").write_text(header + body, encoding="utf-8")
