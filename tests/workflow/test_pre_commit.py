"""The hook, installed by the real pre-commit from a local clone, and run by real commits."""

import os
import shutil
import site
import subprocess
import sys

import pytest

from tests.support import ROOT, git, lay_out
from tests.workflow.samples import commit, skill

SHIPPED = (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE")
# pip may not reach an index here, so it builds with this environment's packages, and the hook runs with them.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_COMPILE": "0"}


@pytest.fixture
def hooked(repository, tmp_path_factory, monkeypatch):
    source = tmp_path_factory.mktemp("skillfit")
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in SHIPPED:
        shutil.copy(ROOT / name, source)
    git(source, "init", "-q")
    commit(source)

    # Unlike an entry in PYTHONPATH, this leaves the hook's own copy of skillfit first in line.
    borrowed = f"import sys; sys.path += {site.getsitepackages()!r}\n"
    startup = lay_out(tmp_path_factory.mktemp("startup"), {"sitecustomize.py": borrowed})
    home = tmp_path_factory.mktemp("pre-commit")
    for name, value in {**OFFLINE, "PYTHONPATH": startup, "PRE_COMMIT_HOME": home}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("PATH", os.defpath)

    revision = git(source, "rev-parse", "HEAD")
    config = f"repos:\n- repo: {source}\n  rev: {revision}\n  hooks:\n  - id: skillfit\n"
    commit(lay_out(repository, {".pre-commit-config.yaml": config}))
    subprocess.run([sys.executable, "-m", "pre_commit", "install", "--install-hooks"], check=True)
    return repository


def refusal(root):
    """The errors for which a commit of everything is refused."""
    with pytest.raises(subprocess.CalledProcessError) as refused:
        commit(root)
    return [line for line in refused.value.stderr.splitlines() if ": error[" in line]


def test_a_commit_is_refused_for_a_new_fault_only(hooked, tree, run):
    tree({"README.md": "Changed.\n"})
    assert refusal(hooked) == ["skills/pdf/SKILL.md:5:18: error[link-broken] forms.md does not exist"]

    run("check", "--write-baseline", "base.json")
    commit(tree({"skillfit.toml": 'baseline = "base.json"\n'}))

    deleted = ["skills/csv/SKILL.md:5:18: error[link-broken] references/guide.md does not exist"]
    (hooked / "skills/csv/references/guide.md").unlink()
    assert refusal(hooked) == deleted
    assert refusal(tree(skill("svg"))) == deleted  # also when pre-commit has other files to pass
