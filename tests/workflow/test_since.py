"""`check --since`."""

import shutil

import pytest

from tests.support import Link, git, skill_md
from tests.workflow.samples import DESCRIPTIONS, FILES, commit, found, skill

SINCE = ("check", "--format", "json", "--since")


def checked(outcome):
    return [one["path"] for one in outcome.json["skills"]]


def test_no_change_passes(repository, tree, run):
    tree({"README.md": "Changed.\n"})
    assert run("check", "--since", "HEAD") == (0, "Checked 0 skills changed since HEAD: no findings.\n", "")


@pytest.mark.parametrize("step", [None, "add -A", "commit -qam Delete"])
def test_a_deleted_file_counts_whether_or_not_it_is_committed(repository, run, step):
    git(repository, "checkout", "-qb", "topic")
    (repository / "skills/csv/references/guide.md").unlink()
    if step:
        git(repository, *step.split())
    outcome = run(*SINCE, "main")
    assert (outcome.code, checked(outcome)) == (1, ["skills/csv"])
    assert found(outcome) == ["link-broken skills/csv/SKILL.md:5"]


def test_an_untracked_skill_counts_and_a_deleted_one_is_no_fault(repository, tree, run):
    shutil.rmtree(repository / "skills/csv")
    tree(skill("svg"))
    assert checked(run(*SINCE, "HEAD")) == ["skills/svg"]


def test_later_work_on_the_base_branch_does_not_count(repository, tree, run):
    git(repository, "branch", "topic")
    commit(tree(skill("pdf")))
    git(repository, "checkout", "-q", "topic")
    commit(tree(skill("svg")))
    assert checked(run(*SINCE, "main")) == ["skills/svg"]


def test_from_another_directory(repository, tree, run, monkeypatch):
    tree({"skills/csv/文書 1.txt": "New.\n"})
    monkeypatch.chdir(repository / "skills/pdf")
    assert checked(run(*SINCE, "HEAD", "..")) == ["../csv"]
    monkeypatch.chdir(repository.parent)
    assert checked(run(*SINCE, "HEAD", repository)) == [f"{repository.name}/skills/csv"]


def test_a_file_belongs_to_its_nearest_skill(repository, tree, run):
    commit(tree({"skills/csv/inner/SKILL.md": skill_md("inner", description=DESCRIPTIONS["svg"])}))
    tree({"skills/csv/inner/notes.txt": "New.\n"})
    assert checked(run(*SINCE, "HEAD")) == ["skills/csv/inner"]


def test_a_link_that_the_change_broke_from_outside(repository, tree, run):
    commit(tree(skill("svg", "Read [about us](../../README.md).\n")))
    (repository / "README.md").unlink()
    assert found(run(*SINCE, "HEAD")) == ["link-broken skills/svg/SKILL.md:5"]


def test_a_change_behind_a_symlink(repository, tree, run):
    commit(tree({**skill("svg"), "skills/svg/about.md": Link("../../README.md")}))
    tree({"README.md": "Changed.\n"})
    assert checked(run(*SINCE, "HEAD")) == ["skills/svg"]
    (repository / "README.md").unlink()
    assert checked(run(*SINCE, "HEAD")) == ["skills/svg"]


@pytest.mark.parametrize("folder", ["aaa", "zzz"])
@pytest.mark.parametrize(("rule", "name"), [("name-duplicate", "old"), ("description-overlap", "other")])
def test_a_new_skill_clashes_with_an_unchanged_one(repository, tree, run, folder, rule, name):
    commit(tree({".claude/skills/old/SKILL.md": skill_md("old")}))
    tree({f".claude/skills/{folder}/SKILL.md": skill_md(name)})
    outcome = run(*SINCE, "HEAD", "--select", rule)
    assert checked(outcome) == [f".claude/skills/{folder}"]
    assert found(outcome) == found(run("check", "--format", "json", "--select", rule)) != []

    commit(repository)
    tree(skill("svg"))
    assert found(run(*SINCE, "HEAD", "--select", rule)) == []


def test_an_unchanged_skills_comment_still_silences_a_clash(repository, tree, run):
    comment = "<!-- skillfit: ignore-file[description-overlap] -->\nTrim.\n"
    commit(tree({".claude/skills/old/SKILL.md": skill_md("old", comment)}))
    tree({".claude/skills/aaa/SKILL.md": skill_md("aaa")})
    assert found(run(*SINCE, "HEAD")) == []


def test_only_changed_skills_are_fixed(repository, tree, run):
    marked = {path: b"\xef\xbb\xbf" + text.encode() for path, text in FILES.items() if "SKILL" in path}
    commit(tree(marked))
    tree({"skills/csv/references/guide.md": "Changed.\n"})
    assert [one["path"] for one in run(*SINCE, "HEAD", "--fix").json["fixed"]] == ["skills/csv/SKILL.md"]


def test_a_shallow_clone_is_told_what_to_do(repository, tree, run, tmp_path_factory):
    commit(tree(skill("svg")))
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--depth=1", repository.as_uri(), ".")
    outcome = run("check", clone, "--since", "HEAD~1")
    assert outcome.code == 2
    assert "git fetch --unshallow" in outcome.err
    assert "fetch-depth: 0" in outcome.err


@pytest.mark.parametrize("ref", ["nope", "--output=written", ""])
def test_a_bad_ref(repository, run, ref):
    outcome = run("check", f"--since={ref}")
    assert (outcome.code, outcome.out) == (2, "")
    assert (f"no commit `{ref}`" if ref else "is empty") in outcome.err
    assert git(repository, "status", "--porcelain") == ""


def test_a_path_outside_git_overwrites_nothing(tree, run):
    root = tree(FILES)
    outcome = run("check", "skills", "--since", "main", "--write-baseline", "base.json")
    assert outcome.code == 2
    assert "skills: is not in a git repository" in outcome.err
    assert not (root / "base.json").exists()


def test_a_path_that_git_ignores(repository, tree, run):
    tree({".gitignore": "svg/\n", **skill("svg")})
    outcome = run("check", "skills/svg", "--since", "HEAD")
    assert outcome.code == 2
    assert "ignored by git" in outcome.err
