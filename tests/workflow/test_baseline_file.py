"""A baseline is read however it was saved; a bad one stops the run, and nothing is overwritten."""

import json

import pytest

from tests.workflow.samples import FILES

ENTRY = {"path": "a/SKILL.md", "rule": "link-broken", "fingerprint": "0", "context": "0"}


def baseline(**changes):
    return json.dumps({"schema": "skillfit.baseline/1", "searched": ["."], "entries": [ENTRY], **changes})


BAD = {
    "cut short": (baseline()[:-9], "not valid JSON"),
    "binary": (bytes(range(256)), "not valid JSON"),
    "nested": ("[" * 100_000, "not valid JSON"),
    "conflict": ("{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}", "merge conflict"),
    "newer": (baseline(schema="skillfit.baseline/2", entries=0), "format version 2, newer"),
    "a report": (baseline(schema="skillfit.check/1"), "is not a baseline"),
    "a list": ("[]", "is not a baseline"),
    "searched": (baseline(searched=[1]), "`searched` must be"),
    "entries": (baseline(entries={}), "`entries` must be"),
    "entry": (baseline(entries=[ENTRY, 3]), "entry 2 must be"),
    "path": (baseline(entries=[{**ENTRY, "path": "a\0"}]), "`path` of entry 1"),
    "count": (baseline(entries=[{**ENTRY, "count": 0}]), "`count` of entry 1"),
    "measure": (baseline(entries=[{**ENTRY, "measure": "9"}]), "`measure` of entry 1"),
}


@pytest.mark.parametrize("flags", ["--baseline", "--prune-baseline --baseline", "--write-baseline"])
@pytest.mark.parametrize(("content", "cause"), BAD.values(), ids=list(BAD))
def test_a_bad_baseline_stops_the_run(tree, run, content, cause, flags):
    fixable = b"\xef\xbb\xbf" + FILES["skills/pdf/SKILL.md"].encode()
    root = tree({"skills/pdf/SKILL.md": fixable, "base.json": content})
    before = (root / "base.json").read_bytes()
    outcome = run("check", "--fix", *flags.split(), "base.json")
    assert (outcome.code, outcome.out) == (2, "")
    assert outcome.err.startswith("skillfit: base.json: ")
    assert cause in outcome.err
    assert (root / "base.json").read_bytes() == before
    assert (root / "skills/pdf/SKILL.md").read_bytes() == fixable


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--baseline", "base.json"], "base.json: no such baseline"),
        (["--baseline", "skills"], "skills: cannot be read"),
        (["--baseline", ""], "--baseline: is empty"),
        (["--write-baseline", "missing/base.json"], "missing/base.json: cannot be written"),
        (["--write-baseline", "README.md"], "README.md: "),
        (["--prune-baseline"], "needs --baseline FILE"),
        (["--write-baseline", "base.json", "--diff"], "--diff cannot be used with --write-baseline"),
    ],
)
def test_misuse(tree, run, flags, cause):
    root = tree(FILES)
    outcome = run("check", *flags)
    assert outcome.code == 2
    assert cause in outcome.err
    assert (root / "README.md").read_text() == FILES["README.md"]


def test_an_empty_file_may_be_written_but_not_used(tree, run):
    tree({**FILES, "base.json": ""})
    assert "the file is empty" in run("check", "--baseline", "base.json").err
    assert run("check", "--write-baseline", "base.json").code == 0


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_reformatted_baseline_is_read_and_left_as_it_is(tree, run, codec):
    root = tree(FILES)
    run("check", "--write-baseline", "base.json")
    document = json.loads((root / "base.json").read_text())
    saved = json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n").encode(codec)
    tree({"base.json": saved})
    assert run("check", "--baseline", "base.json", "--prune-baseline").code == 0
    assert (root / "base.json").read_bytes() == saved
