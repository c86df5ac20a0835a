"""A comment that silences nothing is a note, but only when its rule had the chance to fire."""

from tests.support import skill_md
from tests.workflow.samples import found, skill

JSON = ("check", "--format", "json")


def test_each_rule_in_a_comment_is_judged_by_itself(tree, run):
    tree(skill("csv", "<!-- skillfit: ignore[link-broken, secret] -->\n[a](a.md)\n"))
    outcome = run(*JSON)
    assert outcome.code == 0
    assert [(one["severity"], one["subject"]) for one in outcome.json["findings"]] == [("note", "secret")]


def test_a_mistyped_rule_gets_a_suggestion(tree, run):
    tree(skill("csv", "Trim. <!-- skillfit: ignore[link-brokn] -->\n"))
    assert run(*JSON).json["findings"][0]["help"] == "did you mean `link-broken`?"


def test_it_is_quiet_when_the_rule_or_the_comment_is_disregarded(tree, run):
    tree(skill("csv", "Trim. <!-- skillfit: ignore[link-broken] -->\n"))
    assert found(run(*JSON)) == ["suppression-unused skills/csv/SKILL.md:5"]
    assert found(run(*JSON, "--ignore", "link-broken")) == found(run(*JSON, "--isolated")) == []


def test_a_comment_on_a_clash_is_needed_while_the_rival_is_there(tree, run):
    comment = "<!-- skillfit: ignore-file[description-overlap] -->\nTrim.\n"
    root = tree({"skills/a/SKILL.md": skill_md("a"), "skills/b/SKILL.md": skill_md("b", comment)})
    assert found(run(*JSON)) == found(run(*JSON, "skills/b")) == []
    (root / "skills/a/SKILL.md").unlink()
    assert found(run(*JSON)) == ["suppression-unused skills/b/SKILL.md:5"]
