"""Ignore files mean what they mean to git."""

import pytest

from skillfit.source.ignores import is_ignored, with_ignore_file
from tests.support import git, lay_out

NAMES = ["a", "b", "z", "A", "1x", "[", "-", "last"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "pattern",
    [
        *"[z-a] [a-Z] [a-b] [a-] [!-a] [[:digit:]]x [![:upper:]] [[:lower:][:upper:]] [[:nope:]] [[] a[".split(),
        *("a\fb", "a\u2028b", "a\rb", "a\r"),
    ],
)
def test_a_pattern_names_the_files_that_git_ignores(tmp_path, capfd, pattern):
    root = lay_out(
        tmp_path, {f"in{n}/{name}": "" for n, name in enumerate(NAMES)} | {".gitignore": f"{pattern}\nlast\n"}
    )
    git(root, "init", "-q")
    files = [f"in{n}/{name}" for n, name in enumerate(NAMES)]
    chain = with_ignore_file((), str(root))
    ours = [file for file in files if is_ignored(chain, str(root / file), False)]
    assert ours == git(root, "check-ignore", *files).split()
    assert not capfd.readouterr().err
