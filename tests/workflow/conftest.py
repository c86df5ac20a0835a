"""A small repository of skills, with one old fault."""

import pytest

from tests.support import git
from tests.workflow.samples import FILES


@pytest.fixture
def repository(tree):
    root = tree(FILES)
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    return root
