"""The public Python API."""

import pytest

import skillfit
from tests.support import skill_md


def test_check_gives_what_the_command_gives(tree, run):
    root = tree({"demo/SKILL.md": skill_md(description="Use when: ragged.")})
    result = skillfit.check(root / "demo")
    (finding,), (printed,) = result.findings, run("check", "--format", "json").json["findings"]
    for key in (
        "rule",
        "severity",
        "confidence",
        "path",
        "line",
        "column",
        "skill",
        "message",
        "help",
        "fixable",
    ):
        assert getattr(finding, key) == printed[key]
    assert "copilot" in finding.hosts
    assert result.skills == (skillfit.CheckedSkill(path="demo", name=None),)
    assert result.fails()
    assert not skillfit.check(["demo"], ignore=["frontmatter-invalid", "host-rejects"]).fails("note")


def test_check_files_needs_no_disk():
    files = {"SKILL.md": skill_md(body="[a](a.md) [b](B.py)\n"), "a.md": b"A", "b.py": "B"}
    result = skillfit.check_files(files, folder="other")
    assert [finding.rule for finding in result.findings] == ["name-folder-mismatch", "link-broken"]
    assert [finding.rule for finding in skillfit.check_files(files).findings] == ["link-broken"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: skillfit.check("gone"),
        lambda: skillfit.check("."),
        lambda: skillfit.check_files({}),
        lambda: skillfit.check_files({"SKILL.md": ""}, select=["nope"]),
    ],
)
def test_what_would_exit_2_raises(tree, call):
    with pytest.raises(skillfit.SkillfitError):
        call()
