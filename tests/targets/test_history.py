"""Earlier versions of a checkout."""

import os
from pathlib import Path

import pytest

from skillfit.core.errors import SkillfitError
from skillfit.source.history import Checkout
from tests.support import git
from tests.targets.forge import commit


def changed(root, ref):
    checkout = Checkout(str(root))
    return [os.path.relpath(path, root) for path in checkout.changed_since(checkout.fork_point(ref))]


def test_changes_of_every_kind(tree):
    root = tree({})
    commit(root, dict.fromkeys(["kept", "edited", "deleted", "moved"], "text") | {".gitignore": "*.log"})
    git(root, "mv", "moved", "renamed")
    (root / "deleted").unlink()
    tree({"edited": "more", "new/é\n": "", "run.log": ""})
    assert changed(root, "HEAD") == ["deleted", "edited", "moved", "new/é\n", "renamed"]


def test_what_the_other_branch_did_is_no_change(tree):
    commit(root := tree({}), {"a": "1"})
    git(root, "branch", "topic")
    commit(root, {"theirs": ""})
    git(root, "switch", "-q", "topic")
    commit(root, {"ours": ""})
    assert changed(root, "main") == ["ours"]


def test_the_repositorys_config_runs_nothing(tree):
    commit(root := tree({}), {"a": "1", ".gitattributes": "* filter=x=y diff=x\n"})
    for key in ("filter.x=y.clean", "core.fsmonitor", "diff.x.textconv", "diff.external"):
        git(root, "config", key, f"touch {root}/ran; cat")
    git(root, "config", "filter.x=y.required", "true")
    tree({"a": "2"})
    assert changed(root, "HEAD") == ["a"]


def test_a_hooks_environment_does_not_mislead(tree, monkeypatch):
    first = commit(tree({}), {"skills/a": "1"})
    monkeypatch.setenv("GIT_DIR", ".git")
    assert Checkout("skills").resolve("HEAD") == first


def test_a_copy_as_it_was(tree):
    first = commit(tree({}), {"a[1]/f": "old", "a1/f": "other"})
    tree({"a[1]/f": "new", "b/f": ""})
    with Checkout(".").copy_at(first, "a[1]") as copy:
        assert (Path(copy.location, "f").read_text(), copy.label) == ("old", "a[1]")
        assert os.listdir(copy.root) == ["a[1]"]
    with Checkout(".").copy_at(first, "b") as copy:
        assert os.listdir(copy.location) == []


def test_errors_say_what_to_do(tree):
    root = tree({})
    with pytest.raises(SkillfitError, match="is not in a git repository"):
        Checkout(".")
    commit(root / "full", {"a": "1"})
    commit(root / "full", {"a": "2"})
    git(root / "full", "branch", "topic")
    git(root, "clone", "-q", "--depth=1", "--no-single-branch", (root / "full").as_uri(), "shallow")
    for folder, ref, advice in [
        ("full", "--output=x", "check its spelling"),
        ("shallow", "HEAD~1", "git fetch --unshallow"),
        ("shallow", "topic", "did you mean `origin/topic`"),
    ]:
        with pytest.raises(SkillfitError, match=advice):
            Checkout(folder).resolve(ref)


def test_a_commit_may_be_named_by_its_message(tree):
    commit(root := tree({}), {"a": "1"})
    git(root, "commit", "--allow-empty", "-m", "Release two")
    assert Checkout(".").resolve(":/Release") == git(root, "rev-parse", "HEAD")


@pytest.mark.parametrize("variable", ["GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"])
def test_the_users_pathspec_mode_is_left_out(tree, monkeypatch, variable):
    first = commit(tree({}), {"a/f": "old"})
    monkeypatch.setenv(variable, "1")
    with Checkout(".").copy_at(first, "a") as copy:
        assert os.listdir(copy.location) == ["f"]


def test_a_touched_file_is_no_change(tree):
    commit(root := tree({}), {"a": "1"})
    git(root, "config", "diff.autoRefreshIndex", "false")
    os.utime(root / "a", (1, 1))
    assert changed(root, "HEAD") == []
