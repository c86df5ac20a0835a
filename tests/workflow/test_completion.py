"""Completion scripts, tried in the shells that are installed."""

import shutil
import subprocess

import pytest

from tests.workflow.samples import FILES

# Each asks its shell what could complete the line in $1, given the script in `_skillfit`.
ASK = {
    "bash": """
        source ./_skillfit
        read -ra COMP_WORDS <<<"$1"
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _shtab_skillfit
        printf '%s\\n' "${COMPREPLY[@]}"
    """,
    "fish": "function skillfit; end; source ./_skillfit; complete -C $argv[-1]",
    # zsh completes only on a terminal. There, Tab completes the line and ^G prints its last word.
    "zsh": """
        zmodload zsh/zpty
        zpty shell zsh -f -i
        zpty -w shell 'fpath+=$PWD; autoload compinit; compinit -uD; bindkey -e "^G" show; zle -N show'
        zpty -w shell 'show() { print -r -- ${${(z)BUFFER}[-1]} >word; exit }; print rea""dy'
        zpty -r shell seen '*ready*'
        zpty -wn shell "$1"$'\\t\\C-g'
        while zpty -r shell seen; do :; done
        cat word
    """,
}


@pytest.mark.parametrize("shell", ASK)
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("skillfit che", "check"),
        ("skillfit check --write-b", "--write-baseline"),
        ("skillfit check --format gitl", "gitlab"),
        ("skillfit check --select link-b", "link-broken"),
        ("skillfit check --host cop", "copilot"),
        ("skillfit check REA", "README.md"),
        ("skillfit check --baseline REA", "README.md"),
        ("skillfit explain link-b", "link-broken"),
        ("skillfit prompts exp", "export-skill"),
    ],
)
def test_completion(tree, run, shell, line, word):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    tree({**FILES, "_skillfit": run("completion", shell).out, "ask": ASK[shell]})
    done = subprocess.run([shell, "ask", line], capture_output=True, text=True, timeout=60)
    assert [offer.split("\t")[0] for offer in done.stdout.splitlines()] == [word], done.stderr


def test_an_unknown_shell(run):
    outcome = run("completion", "cmd")
    assert outcome.code == 2
    assert "zsh" in outcome.err
