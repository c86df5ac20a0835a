"""Helpers for building skills, and made-up credentials that no file holds whole."""

import base64
import json
import os
import random
import string
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
SKILLFIT = [sys.executable, "-m", "skillfit"]
DESCRIPTION = "Tidies CSV files. Use when an export has ragged rows."


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Link(NamedTuple):
    """In a tree of files: a symlink."""

    target: str


def skill_md(name="demo", body="Trim each cell.\n", description=DESCRIPTION, extra=""):
    """A sound SKILL.md. Its body starts on line 5, plus the lines of `extra`."""
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\n{body}"


def lay_out(root, files):
    """Write text, bytes and links under `root`."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(root)


def spawn(*arguments, cwd=None, env=None, **options):
    """Run the command line as a real process."""
    command = [*SKILLFIT, *map(str, arguments)]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, timeout=120, **options)
    return Outcome(done.returncode, done.stdout.decode(errors="surrogateescape"), done.stderr.decode())


def git(folder, *arguments):
    """Run git with an identity of its own, and give its output."""
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    done = subprocess.run(
        ["git", *identity, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def _segment(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


_KEY_LINES = "\n".join(noise(384)[start : start + 64] for start in range(0, 384, 64))
SECRETS = {
    "github": "ghp_" + noise(36),
    "aws": "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "anthropic": "sk-ant-" + "api03-" + noise(93) + "AA",
    "openai": "sk-proj-" + noise(120),
    "slack": f"xoxb-{noise(12, string.digits)}-{noise(13, string.digits)}-{noise(24)}",
    "google": "AIza" + noise(35),
    "stripe": "sk_live_" + noise(24),
    "npm": "npm_" + noise(36),
    "private-key": "-----BEGIN RSA {0} KEY-----\n{1}\n-----END RSA {0} KEY-----".format(
        "PRIVATE", _KEY_LINES
    ),
    "jwt": ".".join([_segment({"alg": "HS256"}), _segment({"sub": noise(9), "exp": 4102444800}), noise(43)]),
}
