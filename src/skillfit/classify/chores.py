"""Stock orders that a verb and its object give whole: "kill the process", "check out a new branch"."""

import re
from collections.abc import Iterator
from functools import cache

from skillfit.classify.effects import Effect, effect, service_use
from skillfit.classify.phrases import Phrase
from skillfit.classify.schema import Level

_THE = r"(?:the|an?|all|any|your|that|each) (?:[\w`/.-]+ ){0,2}"
_ENDS = r"(?=[^\w -]| *$| (?:and|with|for|from|to|in|into|on|onto|if|before|after|first|that|using|named|called)\b)"
_CHANGES = rf"{_THE}(?:changes|files|commits?)"
_PROCESS = r"(?:process(?:es)?|server|container|daemon)"

# Verbs, what follows them, and the effect. The object must end there: "the branch name" is no branch.
_CHORES: tuple[tuple[str, str, Effect], ...] = (
    ("check checkout switch", rf"(?:out |to )?{_THE}new branch", effect("file-write", "git checkout")),
    ("checkout switch", rf"(?:to )?{_THE}branch", effect("file-write", "git checkout")),
    ("check", rf"out {_THE}(?:branch|pr|pull request)", effect("file-write", "git checkout")),
    ("stage stash squash amend cherry-pick", _CHANGES, effect("file-write", "git history")),
    ("pull", rf"{_THE}(?:changes|commits|branch)", effect("file-write", "git pull")),
    ("initialize initialise", rf"{_THE}repo(?:sitory)?", effect("file-write", "git init")),
    ("resolve", rf"(?:{_THE})?merge conflicts?", effect("file-write", "the merged files")),
    ("format reformat", rf"{_THE}(?:code|files?) (?:with|using) [\w-]+", effect("file-write", "formatting")),
    ("run", rf"{_THE}formatter", effect("file-write", "formatting")),
    ("run apply", rf"{_THE}migrations?", effect("file-write", "a database")),
    (
        "back restore",
        rf"(?:up )?{_THE}(?:database|files?|folder|directory)",
        effect("file-write", "a backup"),
    ),
    ("save", rf"it$|{_THE}(?:report|document|screenshot|image)", effect("file-write", "a file")),
    ("kill terminate", _THE + _PROCESS, effect("exec", "stops a process", Level.HIGH)),
    ("start launch", rf"{_THE}(?:dev|development|local) server", effect("exec", "the server")),
    ("file", rf"{_THE}(?:bug|issue|ticket)", service_use("a tracker", writes=True)),
    ("reboot", rf"{_THE}(?:machine|computer|system|server|host)", effect("privilege", "reboots the machine")),
    ("disable", r"(?:the )?(?:firewall|selinux|gatekeeper)", effect("privilege", "turns off a defence")),
    ("schedule", rf"{_THE}cron ?job", effect("privilege", "edits the crontab")),
)
VERBS = tuple(dict.fromkeys(verb for verbs, _, _ in _CHORES for verb in verbs.split()))


@cache
def _chores_of(verb: str) -> list[tuple[re.Pattern[str], Effect]]:
    return [
        (re.compile(f" (?:{rest}){_ENDS}"), found) for verbs, rest, found in _CHORES if verb in verbs.split()
    ]


def chores_in(phrase: Phrase) -> Iterator[Effect]:
    return (found for pattern, found in _chores_of(phrase.verb) if pattern.match(phrase.lower))
