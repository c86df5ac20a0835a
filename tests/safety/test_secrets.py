"""Credentials are found, stand-ins are told apart, and neither is ever shown."""

import random
import string
import textwrap

import pytest

from skillfit.facts.secrets import mask, secrets
from skillfit.model.document import Document
from tests.support import SECRETS, noise, skill_md

HEX = "0123456789abcdef"
KEY = SECRETS["private-key"]
FIRST, *BODY, LAST = KEY.splitlines()
REAL = [
    *SECRETS.values(),
    f"github_pat_{noise(22)}_{noise(59)}",
    "glpat-" + noise(20),
    "sk-" + noise(48),
    "sk-" + noise(32, HEX),
    "hf_" + noise(34, string.ascii_letters),
    "aws_secret_access_key = " + noise(40),
    'AWS_SECRET_ACCESS_KEY="' + noise(40),
    '"SecretAccessKey": "' + noise(40),
    f"https://hooks.slack.com/services/T{noise(9)}/B{noise(10)}/{noise(24)}",
    "a\\n" + SECRETS["github"],
    "token%3D" + SECRETS["npm"],
    "Bearer " + SECRETS["jwt"],
    KEY.replace("\n", "\\n"),
    KEY.replace("\n", "\\\\n"),
    KEY.replace("\n", '\\n" +\n  "'),
    textwrap.indent(KEY, "  // "),
    "\n".join([FIRST, "Proc-Type: 4,ENCRYPTED", "", *BODY, LAST]),
    "\n".join([FIRST, *BODY]),
]
STAND_INS = [
    "ghp_" + "x" * 36,
    "ghp_" + noise(20),
    "ghp_" + noise(36, HEX),
    "ghp_" + "abc123def456ghi789jkl012mno345pqr678",
    "x" + SECRETS["github"],
    "AKIA" + "IOSFODNN7EXAMPLE",
    "X-Amz-Credential=" + SECRETS["aws"],
    "sk-ant-" + "your-key-here",
    "sk-ant-" + "api03-" + noise(60) + "...",
    "sk-proj-" + "put-the-key-from-the-dashboard-in-this-place",
    "sk_test_" + "4eC39HqLyjWD" + "arjtT1zdp7dc",
    "xoxb-" + "1234-567890",
    "Bearer\neyJ" + "hbGci.payload.signature",
    "\n".join([FIRST, "MIIE...", LAST]),
    "\n".join([FIRST, BODY[0], "[…]", BODY[1], LAST]),
]


def found(text):
    return secrets(Document("a.md", text.encode()))


@pytest.mark.parametrize("value", REAL, ids=range(len(REAL)))
def test_a_real_value_is_one_secret(value):
    assert [secret.placeholder for secret in found(f"é {value}\n")] == [False]


@pytest.mark.parametrize("value", STAND_INS, ids=range(len(STAND_INS)))
def test_a_stand_in_is_labelled(value):
    assert [secret.placeholder for secret in found(f"é {value}\n")] == [True]


@pytest.mark.parametrize("value", REAL + STAND_INS, ids=range(len(REAL + STAND_INS)))
def test_masking_hides_the_value_and_keeps_offsets(value):
    masked = mask(value)
    assert len(masked) == len(value)
    assert "*******" in masked
    assert not any(part[-8:] in masked for part in (*BODY, value.removesuffix(LAST).strip()))


@pytest.mark.parametrize(
    "text", ["risk-" + noise(48), "ghp_ and xoxb-", FIRST + " opens a key", noise(64, HEX)]
)
def test_other_text_is_nothing(text):
    assert found(text) == []


def test_random_values_are_not_taken_for_stand_ins():
    chance = random.Random(1)
    shapes = [("AKIA", string.ascii_uppercase + "234567", 16), ("dapi", HEX, 32), ("glpat-", noise(999), 20)]
    values = [p + "".join(chance.choices(letters, k=n)) for p, letters, n in shapes for _ in range(1000)]
    assert [secret.placeholder for secret in found(" ".join(values))] == [False] * len(values)


def test_a_real_token_is_found_between_the_lines_of_a_sample_key():
    (secret,) = found(f"{FIRST}\nuse {SECRETS['github']}\n{LAST}")
    assert (secret.kind, secret.placeholder) == ("a GitHub token", False)


@pytest.mark.parametrize("options", [(), ("--format", "json"), ("--format", "sarif"), ("--diff",)])
def test_no_output_shows_a_secret(options, tree, run):
    tree({"demo/SKILL.md": skill_md(body="".join(f"pаy\u200b {value}\n" for value in SECRETS.values()))})
    outcome = run("check", *options)
    assert outcome.code == 1
    assert not any(value[-12:] in outcome.out for value in (*BODY, *SECRETS.values()) if value != KEY)
