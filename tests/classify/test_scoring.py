"""The command that scores the classifier."""

import json
import subprocess
import sys

from tests.classify.support import fenced
from tests.support import ROOT, skill_md

FLAGS = {"api_access": False, "code_sandbox": True, "browser_rendering": False, "type": "agent_instructions"}


def score():
    command = [sys.executable, ROOT / "tools" / "score_classifier.py", "labels.jsonl", ".", "--misses"]
    return subprocess.run(command, capture_output=True, text=True)


def test_strict_lenient_and_baseline(tree):
    labels = [
        {"path": "a", "risk_level": "critical", **FLAGS},
        {"path": "a", "risk_level": "high", "risk_also": ["critical"], **FLAGS},
        {"path": "a", "risk_level": "high", **FLAGS},
        {"path": "a", "risk_level": "high", **FLAGS},
    ]
    tree({"a/SKILL.md": skill_md("a", fenced("sudo id")), "labels.jsonl": "\n".join(map(json.dumps, labels))})
    lines = [" ".join(line.split()) for line in score().stdout.splitlines()]
    assert lines[1] == "risk_level 25.0% (1/4) 50.0% (2/4) always high: 75.0% (3/4), 75.0% (3/4)"
    assert "high 0 0 0 3" in lines
    assert sum(line.startswith("a: risk_level is high, not critical") for line in lines) == 2


def test_a_bad_label_is_named(tree):
    tree({"labels.jsonl": '\n{"path": "a"}'})
    outcome = score()
    assert (outcome.returncode, outcome.stderr) == (2, "labels.jsonl:2: has no `risk_level`\n")
