"""Quick fixes and hover text."""

import pytest
from lsprotocol import types

from tests.support import SECRETS, skill_md

SKILL = "demo/SKILL.md"
SECRET = SECRETS["github"]
UNQUOTED = skill_md(description="Tidies 😀 表: all rows. Use when ragged.")
QUOTED = skill_md(description='"Tidies 😀 表: all rows. Use when ragged."')


@pytest.fixture(autouse=True)
def _skill(tree):
    tree({SKILL: skill_md()})


@pytest.mark.parametrize("editor", ["utf-8", "utf-16", "utf-32", None], indirect=True)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_safe_fix_is_preferred_and_mends_the_text(editor, newline):
    [found] = editor.open(SKILL, UNQUOTED.replace("\n", newline))
    [fix] = [action for action in editor.actions(SKILL, 2).values() if action.is_preferred]
    assert (fix.kind, list(fix.diagnostics)) == ("quickfix", [found])
    assert editor.apply(SKILL, fix) == QUOTED.replace("\n", newline)
    assert editor.diagnostics(SKILL) == []


def test_an_unsafe_fix_says_so_and_is_not_preferred(editor):
    editor.open(SKILL, skill_md("other"))
    [fix] = [action for title, action in editor.actions(SKILL, 1).items() if "(unsafe: " in title]
    assert not fix.is_preferred
    assert fix.edit.document_changes[0].text_document.version == 1
    assert editor.actions(SKILL, 1, only=["source.fixAll"]) == {}
    assert editor.apply(SKILL, fix) == skill_md()


def test_a_mark_in_the_text_can_be_removed(editor):
    editor.open(SKILL, "\ufeff" + skill_md())
    [fix] = [action for action in editor.actions(SKILL, 0).values() if action.is_preferred]
    assert editor.apply(SKILL, fix) == skill_md()


def test_fix_all_goes_through_every_round(editor):
    editor.open(SKILL, "\n" + UNQUOTED)
    [fix] = editor.actions(SKILL, 0, only=["source"]).values()
    assert fix.kind == "source.fixAll.skillfit"
    assert editor.apply(SKILL, fix) == QUOTED


def test_only_what_was_asked_for_is_offered(editor):
    editor.open(SKILL, UNQUOTED)
    assert (
        editor.actions(SKILL, 4)
        == editor.actions(SKILL, 99)
        == editor.actions(SKILL, 2, only=["refactor"])
        == {}
    )


def silence(editor, path, text, scope):
    """The text after the secret in it is silenced; None if that is not on offer."""
    text = text.replace("KEY", SECRET)
    [found] = [d for d in editor.open(path, text) if d.code == "secret"]
    action = editor.actions(path, found.range.start.line).get(f"Silence secret {scope}")
    if action is None:
        return None
    silenced = editor.apply(path, action)
    assert not {"secret", "suppression-unused", "frontmatter-invalid"} & {
        d.code for d in editor.diagnostics(path)
    }
    return silenced.replace(SECRET, "KEY")


@pytest.mark.parametrize(
    ("file", "silenced"),
    [
        ("SKILL.md", skill_md(body="😀 KEY⟦ <!-- skillfit: ignore[secret] -->⟧\nMore.\n")),
        ("SKILL.md", skill_md(body="- KEY⟦ <!-- skillfit: ignore[secret] -->⟧  \n  More.\n")),
        ("SKILL.md", skill_md(body="⟦<!-- skillfit: ignore[secret] -->\n⟧# KEY\n")),
        ("SKILL.md", skill_md(body="<!-- skillfit: ignore[link-broken⟦, secret⟧] -->\n[KEY](gone.md)\n")),
        ("SKILL.md", skill_md(extra="metadata:\n⟦  # skillfit: ignore[secret]\n⟧  key: KEY\n")),
        ("run.py", "def f():\r\n⟦    # skillfit: ignore[secret]\r\n⟧    return 'KEY'\r\n"),
        ("run.js", "⟦// skillfit: ignore[secret]\n⟧use('KEY')"),
        ("run", "#!/bin/sh\n⟦# skillfit: ignore[secret]\n⟧use KEY\n"),
    ],
)
def test_silencing_a_line_adds_only_a_comment(editor, file, silenced):
    before, added, after = silenced.replace("⟧", "⟦").split("⟦")
    assert silence(editor, f"demo/{file}", before + after, "on this line") == before + added + after


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("SKILL.md", skill_md(body="```json\nKEY\n```\n")),
        ("SKILL.md", skill_md(extra="compatibility: >\n  Needs\n  KEY\n")),
        ("run.sh", "use \\\n  KEY\n"),
        ("run.sh", "#!/bin/use KEY"),
        ("steps.yml", "key: |\n  a\n  KEY\n"),
    ],
)
def test_where_a_comment_would_do_harm_only_the_file_can_be_silenced(editor, file, text):
    assert silence(editor, f"demo/{file}", text, "on this line") is None
    assert silence(editor, f"demo/{file}", text, "in this file").startswith(text)


@pytest.mark.parametrize("scope", ["on this line", "in this file"])
def test_json_takes_no_comment(editor, scope):
    assert silence(editor, "demo/data.json", '{\n"key": "KEY"}\n', scope) is None


def test_hover_says_which_hosts_read_a_key(editor):
    editor.open(SKILL, skill_md(extra="argument-hint: a file\n"))
    name, hint = editor.hover(SKILL, 1, 2), editor.hover(SKILL, 3, 0)
    assert editor.marked(SKILL, hint.range) == "argument-hint"
    assert hint.contents.kind == types.MarkupKind.Markdown
    assert "Read by Claude Code, Codex" in name.contents.value
    readers, others = hint.contents.value.split("Read by")[1].split("Not read by")
    assert "Claude Code" in readers
    assert "Codex" in others


@pytest.mark.parametrize("editor", [None], indirect=True)
def test_hover_works_in_half_typed_frontmatter_and_suggests_a_key(editor):
    editor.open(SKILL, '---\r\ndescripton: "open\r\nname')
    hover = editor.hover(SKILL, 1, 3)
    assert hover.contents.kind == types.MarkupKind.PlainText
    assert "did you mean `description`?" in hover.contents.value


@pytest.mark.parametrize(("line", "character"), [(0, 1), (1, 8), (4, 3), (6, 1), (99, 0)])
def test_no_hover_on_anything_but_a_top_level_key(editor, line, character):
    editor.open(SKILL, skill_md(extra="metadata:\n  name: a\n", body="name: in the body\n"))
    assert editor.hover(SKILL, line, character) is None
