"""The project's own skill is sound, and what it tells an agent is true."""

import re

from tests.support import ROOT
from tests.workflow.samples import FILES

TEXT = (ROOT / "skills/checking-skills/SKILL.md").read_text()


def test_it_has_no_finding(run):
    outcome = run("check", ROOT / "skills", "--strict", "--host", "all", "--format", "json")
    assert outcome.json["summary"] == {"skills": 1, "errors": 0, "warnings": 0, "notes": 0}


def test_its_commands_run(tree, run):
    tree(FILES)
    commands = re.findall(r"(?m)^ +skillfit (.*)", TEXT)
    assert [run(*command.replace("SKILL", "skills/csv").split()).code for command in commands] == [0] * 4


def test_the_keys_that_it_names_exist(tree, run):
    tree({"skills/pdf/SKILL.md": b"\xef\xbb\xbf" + FILES["skills/pdf/SKILL.md"].encode()})
    fixable = run("check", "--format", "json").json["findings"][0]
    report = run("check", "--fix", "--format", "json").json
    keys = {*report, *fixable, *(f"fix.{key}" for key in fixable["fix"])}
    keys |= {f"summary.{key}" for key in report["summary"]}
    other_words = {"skillfit", "secret", "error", "warning", "note"}
    assert set(re.findall(r"`([a-z.]+)`", TEXT)) - other_words <= keys
