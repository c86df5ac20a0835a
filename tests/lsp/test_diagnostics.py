"""Findings as one types."""

import os
import shutil
import signal

import pytest
from lsprotocol import types

from skillfit.cli import options
from tests.lsp.editor import Editor, uri_of
from tests.support import SECRETS, skill_md

SKILL = "demo/SKILL.md"
GUIDE = "demo/references/guide.md"
SOUND = skill_md()
BROKEN = skill_md(body="See [it](gone.md).\n")
LINKED = skill_md(body="See [it](references/guide.md).\n")


def rules(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


def test_a_finding_comes_and_goes_with_unsaved_edits(editor, tree):
    tree({SKILL: SOUND})
    assert editor.open(SKILL) == []
    [found] = editor.type(SKILL, BROKEN)
    assert (found.code, found.severity, found.source) == (
        "link-broken",
        types.DiagnosticSeverity.Error,
        "skillfit",
    )
    assert "gone.md" in found.message
    assert "\nhelp: " in found.message
    assert editor.type(SKILL, SOUND) == []


def test_closing_clears(editor, tree):
    tree({SKILL: BROKEN})
    assert rules(editor.open(SKILL)) == ["link-broken"]
    assert editor.close(SKILL) == []


def test_agrees_with_check(editor, tree, run):
    text = skill_md("Demo", "See [it](gone.md), and [this](#nowhere).\n```\n", extra="licence: MIT\n")
    tree({SKILL: text})
    grades = {1: "error", 2: "warning", 4: "note"}
    shown = [
        (d.code, grades[d.severity], d.range.start.line + 1, d.range.start.character + 1)
        for d in editor.open(SKILL)
    ]
    findings = run("check", "--format", "json").json["findings"]
    assert shown == [(f["rule"], f["severity"], f["line"], f["column"]) for f in findings]
    assert {grade for _, grade, _, _ in shown} == set(grades.values())


@pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32", None], indirect=True)
@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("", "\r\n"), ("", "\r"), ("\ufeff", "\r\n")])
def test_positions_are_right_after_any_text(editor, tree, start, newline):
    secret = SECRETS["github"]
    tree({SKILL: LINKED, GUIDE: ""})
    lines = [f"😀 漢字 é {secret} 😀", "a\u2028b\x0cc\x85d\re", f"👩‍👩‍👧 日本語 {secret}", ""]
    found = [d for d in editor.open(GUIDE, start + newline.join(lines)) if d.code == "secret"]
    assert [editor.marked(GUIDE, d.range) for d in found] == [secret, secret]
    assert [d.range.start.line for d in found] == [0, 3]
    assert secret not in found[0].message


def test_a_mark_that_the_editor_hides_is_still_reported(editor, tree):
    tree({SKILL: BROKEN.encode("utf-8-sig")})
    encoding, link = editor.open(SKILL, BROKEN)
    assert (encoding.code, link.code) == ("file-encoding", "link-broken")
    assert editor.marked(SKILL, link.range) == "gone.md"


def test_open_files_of_a_skill_see_each_other(editor, tree):
    tree({SKILL: skill_md(body="See [it](references/guide.md#steps).\n"), GUIDE: "# Steps\n"})
    assert editor.open(SKILL) == editor.open(GUIDE) == []
    editor.type(GUIDE, "# Other\n")
    assert rules(editor.diagnostics(SKILL)) == ["anchor-broken"]
    editor.close(GUIDE)
    assert editor.diagnostics(SKILL) == []


def test_a_file_that_changes_on_disk_is_parsed_again(editor, tree):
    tree({SKILL: skill_md(body="See [it](references/guide.md#steps).\n"), GUIDE: "# Steps\n"})
    assert editor.open(SKILL) == []
    tree({GUIDE: "# Other\n"})
    assert rules(editor.save(SKILL)) == ["anchor-broken"]


def test_a_file_belongs_to_its_nearest_skill(editor, tree):
    inner = "demo/inner/SKILL.md"
    tree({SKILL: SOUND, inner: skill_md("inner")})
    assert rules(editor.open(inner, skill_md("other"))) == ["name-folder-mismatch"]
    assert editor.open(SKILL) == []
    assert rules(editor.diagnostics(inner)) == ["name-folder-mismatch"]


def test_other_files_are_left_alone(editor, tree):
    tree({SKILL: SOUND, "README.md": BROKEN})
    assert editor.open("README.md") == []
    assert (editor.hover("README.md", 1, 0), editor.actions("README.md", 4)) == (None, {})
    editor.client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem("untitled:SKILL.md", "markdown", 1, BROKEN))
    )
    assert editor.open(SKILL) == []
    assert "untitled:SKILL.md" not in editor.published


def test_a_skill_that_was_never_saved_is_checked(editor):
    path = "new 技能#1/demo/SKILL.md"
    assert rules(editor.open(path, BROKEN)) == ["link-broken"]
    editor.open(path.replace("SKILL", "gone"), "Here.\n")
    assert editor.diagnostics(path) == []


def test_survives_every_prefix_of_a_skill(editor, tree):
    text = (
        '---\nname: demo\ndescription: "Tidies 😀: a. Use when b."\nmetadata: {a: [b]}\n---\n[a](#b)\n# B\n'
    )
    tree({SKILL: ""})
    editor.open(SKILL)
    for end in range(len(text) + 1):
        for diagnostic in editor.type(SKILL, text[:end]):
            assert diagnostic.code != "file-unreadable"
            editor.marked(SKILL, diagnostic.range)
        assert ("frontmatter-invalid" in rules(editor.diagnostics(SKILL))) == (
            3 <= end < text.rindex("---") + 3
        )


def test_half_an_emoji_is_no_obstacle(editor, tree):
    tree({SKILL: SOUND})
    [found] = editor.open(SKILL, skill_md(body="\ud83d [it](gone.md)\n"))
    assert found.range.start == types.Position(4, 7)


def test_survives_files_that_vanish(editor, tree):
    tree({SKILL: LINKED, GUIDE: "Text.\n"})
    assert editor.open(SKILL) == []
    os.unlink(GUIDE)
    assert rules(editor.report_change(GUIDE, SKILL)) == ["link-broken"]
    shutil.rmtree("demo")
    assert editor.type(SKILL, SOUND) == []
    assert [watch.method for watch in editor.registrations] == [types.WORKSPACE_DID_CHANGE_WATCHED_FILES]


def test_the_nearest_config_holds_and_is_read_again(editor, tree):
    tree({SKILL: BROKEN, "skillfit.toml": 'severity.link-broken = "warning"'})
    assert [found.severity for found in editor.open(SKILL)] == [types.DiagnosticSeverity.Warning]
    for setting in ('ignore = ["link-broken"]', 'exclude = ["demo"]'):
        tree({"skillfit.toml": setting})
        assert editor.save(SKILL) == []


def test_the_baseline_hides_old_findings_and_is_read_again(editor, tree, run):
    tree({SKILL: BROKEN, "skillfit.toml": 'baseline = "base.json"'})
    run("check", "--write-baseline", "base.json")
    assert editor.open(SKILL) == []
    edited = skill_md(body="First [this](new.md).\n\nSee [it](gone.md).\n")
    [found] = editor.type(SKILL, edited)
    assert editor.marked(SKILL, found.range) == "new.md"
    tree({SKILL: edited})
    run("check", "--write-baseline", "base.json")
    assert editor.report_change("base.json", SKILL) == []


def test_an_accepted_secret_is_known_by_the_unsaved_text(editor, tree, run):
    old = SECRETS["github"]
    tree({SKILL: skill_md(body=f"Use {old}\n"), "skillfit.toml": 'baseline = "base.json"'})
    run("check", "--write-baseline", "base.json")
    assert editor.open(SKILL, skill_md(body=f"Moved.\n\nUse {old}\n")) == []
    assert rules(editor.type(SKILL, skill_md(body=f"Use {old[:-8]}{old[:-9:-1]}\n"))) == ["secret"]


@pytest.mark.parametrize(("files", "cause"), [({}, "no such baseline"), ({"base.json": "{"}, "corrupt")])
def test_a_bad_baseline_is_told_once_and_hides_nothing(editor, tree, files, cause):
    tree({SKILL: SOUND, "skillfit.toml": 'baseline = "base.json"', **files})
    editor.open(SKILL)
    assert rules(editor.type(SKILL, BROKEN)) == ["link-broken"]
    [message] = editor.messages
    assert cause in message


def test_a_bad_config_is_told_once_and_the_defaults_are_used(editor, tree):
    tree({SKILL: SOUND, "skillfit.toml": "ignroe = []"})
    editor.open(SKILL)
    assert rules(editor.type(SKILL, BROKEN)) == ["link-broken"]
    [message] = editor.messages
    assert "skillfit.toml: unknown key `ignroe`; did you mean `ignore`?" in message
    tree({"skillfit.toml": 'ignore = ["link-broken"]'})
    assert editor.report_change("skillfit.toml", SKILL) == []


def test_takes_a_config_outlives_its_folder_and_exits_with_1_unless_shut_down(tree):
    root = tree({SKILL: BROKEN, "mine.toml": 'severity.link-broken = "note"', "start/a": ""})
    editor = Editor(root / "start", arguments=["--stdio", "--config", "../mine.toml"])
    shutil.rmtree("start")
    assert [found.severity for found in editor.open(SKILL)] == [types.DiagnosticSeverity.Hint]
    assert editor.published[uri_of(SKILL)].version == 1
    assert editor.quit(politely=False) == 1


def test_an_interrupt_ends_it(tmp_path):
    assert Editor(tmp_path).interrupt() == -signal.SIGINT


def test_says_how_to_install_the_extra(run, monkeypatch):
    monkeypatch.setattr(options, "find_spec", lambda _: None)
    outcome = run("lsp")
    assert outcome.code == 2
    assert '".[lsp]"' in outcome.err
