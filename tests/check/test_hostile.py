"""Hostile input gets the right finding, and the skill beside it is still checked."""

import pytest

from tools.hostile import INPUTS, lay_out

SLOW = ("10 MB SKILL.md", "1 MB line of broken links", "1 MB line of dates", "1 MB line of backslash paths")


@pytest.mark.parametrize("title", [title for title in INPUTS if title not in SLOW])
def test_hostile_input(title, tmp_path, run):
    lay_out(tmp_path, INPUTS[title])
    report = run("check", "--format", "json").json
    visible = {finding["rule"] for finding in report["findings"] if finding["severity"] != "note"}
    assert INPUTS[title].rule in (visible or {None})
    assert report["skills"][-1] == {"path": "sound", "name": "sound"}


def test_a_flood_of_findings_is_counted_and_not_listed(tree, run):
    tree(
        {"demo/SKILL.md": "---\nname: demo\ndescription: Sorts. Use when asked.\n---\n" + "[a](b.md)\n" * 620}
    )
    findings = run("check", "--select", "link-broken", "--format", "json").json["findings"]
    assert len(findings) == 500
    assert findings[-1]["message"].endswith("(and 120 more like it in this file)")
