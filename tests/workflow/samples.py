"""Skills and shorthands that the tests of this folder share."""

from tests.support import git, skill_md

DESCRIPTIONS = {
    "csv": "Tidies CSV files. Use when an export has ragged rows.",
    "pdf": "Merges PDF documents. Use when several scans belong in one volume.",
    "svg": "Shrinks SVG icons. Use when a web page loads slowly.",
}


def skill(name, body="Follow the steps.\n"):
    return {f"skills/{name}/SKILL.md": skill_md(name, body, DESCRIPTIONS[name])}


FILES = {
    **skill("csv", "Read [the guide](references/guide.md).\n"),
    "skills/csv/references/guide.md": "Trim each cell.\n",
    **skill("pdf", "Read [the forms](forms.md).\n"),  # the old fault
    "README.md": "Our skills.\n",
}


def commit(root, message="Change"):
    git(root, "add", "-A")
    git(root, "commit", "-qm", message)


def found(outcome):
    """The findings of a JSON report, as `rule path:line`."""
    return [f"{one['rule']} {one['path']}:{one['line']}" for one in outcome.json["findings"]]
