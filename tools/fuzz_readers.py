"""What the fuzzer drives: each reader's valid seeds, and the commands that take its file."""

import gzip
import io
import json
import tarfile
import zipfile
from collections.abc import Mapping
from typing import NamedTuple

SKILL = b"""\
---
name: demo
description: "Tidies CSV files. Use when an export has ragged rows."
allowed-tools: Bash(git:*) Read
metadata:
  version: 1.0.0
  tags: [csv, tables]
---
# Demo

1. You MUST read [the notes](notes.md#rows) first. <!-- skillfit: ignore link-broken -->
2. Never run `rm -rf "$OUT"`.

```sh
curl -s https://example.com/a | python scripts/tidy.py > out.csv
```

```python
import os; open(os.environ["OUT"], "w").write("a")
```

| Step | Tool |
|---|---|
| trim | `npx trim` |
"""
_PLAIN_SKILL = b"---\nname: demo\ndescription: >\n  Tidies tables.\n---\nSee [more](gone.md).\n"
_CONTRACT = b"""\
schema: skillspec/v0
id: demo
title: Demo
description: Tidies tables.
dependencies:
  git: {kind: cli, command: git}
imports:
  notes: {path: notes.md, role: reference, section: Rows, load: always}
commands:
  log: {template: git log, requires: {dependencies: [git]}}
routes:
  - {id: tidy, label: Tidy}
rules:
  - {id: wanted, when: {user_says_any: [tidy]}, prefer: tidy}
tests:
  - {name: tidies, input: tidy this, expect: {route: tidy}}
"""
_BASELINE = b"""\
{"schema": "skillfit.baseline/1", "searched": ["demo"], "entries": [
{"path": "demo/SKILL.md", "rule": "link-broken", "fingerprint": "a1", "context": "b2", "measure": 3, "count": 2}
]}
"""
_CONFIG = b"""\
ignore = ["description-voice"]
exclude = ["vendor/", "**/[a-c]*.md"]
hosts = ["claude-code", "copilot"]
strict = true
fail-on = "warning"
severity = {body-lines = "error"}
per-path-ignores = {"docs/**" = ["link-broken"]}
allow = {field-unknown = ["origin"]}
[limits]
body-lines = 700
"""
_PATHS_CONFIG = b'baseline = "baseline.json"\n[limits]\nfile-bytes = 9000\nyaml-depth = 9\n'
_RECORD = json.dumps({"title": "Demo", "tags": ["csv"], "content": "Run `git push`.\n"}).encode()
_PROMPT = {
    "prompts/demo/meta.yml": b"id: demo\ntitle: Demo\ndescription: Tidies imports. Use when they are out of order.\n"
    b"version: 1.0\nstatus: ready\ntags: [code]\ninputs:\n  - {name: source, required: true}\n",
    "prompts/demo/prompt.xml": b"<task>Tidy {{ source }}</task>\n",
    "prompts/demo/eval.yml": b"cases:\n  - name: sorts\n    inputs: {source: import b}\n"
    b"    rubric: Sorted.\ntriggering: {should_trigger: [tidy]}\n",
}
_BESIDE = {"demo/SKILL.md": _PLAIN_SKILL, "demo/notes.md": b"# Rows\n"}


class Reader(NamedTuple):
    seeds: tuple[tuple[str, bytes], ...]  # a path, and valid content for it
    commands: tuple[str, ...]
    beside: Mapping[str, bytes]  # files that are not mutated


def _zip(method: int) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in _BESIDE.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return packed.getvalue()


def _tar() -> bytes:
    entry, link = tarfile.TarInfo("demo/SKILL.md"), tarfile.TarInfo("demo/né.md")
    entry.size = len(_PLAIN_SKILL)
    link.type, link.linkname = tarfile.SYMTYPE, "SKILL.md"
    return entry.tobuf() + _PLAIN_SKILL.ljust(512, b"\0") + link.tobuf() + bytes(1024)


def _seeds(path: str, *contents: bytes) -> tuple[tuple[str, bytes], ...]:
    return tuple((path, content) for content in contents)


READERS = {
    "frontmatter": Reader(
        _seeds("demo/SKILL.md", SKILL, _PLAIN_SKILL),
        (
            "hosts demo --host all",
            "doctor demo",
            "classify demo",
            "check demo --notes --host all",
            "check demo --fix --unsafe-fixes",
        ),
        _BESIDE,
    ),
    "contract": Reader(_seeds("demo/skill.spec.yml", _CONTRACT), ("doctor demo",), _BESIDE),
    "baseline": Reader(
        _seeds("baseline.json", _BASELINE),
        ("check demo --baseline baseline.json", "check demo --write-baseline baseline.json"),
        _BESIDE,
    ),
    "archive": Reader(
        _seeds("demo.zip", _zip(zipfile.ZIP_STORED), _zip(zipfile.ZIP_DEFLATED))
        + _seeds("demo.zip", _tar(), gzip.compress(_tar(), mtime=0)),  # the content tells the kind
        ("check demo.zip",),
        {},
    ),
    "records": Reader(
        _seeds("records.jsonl", b"%s\n%s\n" % (_RECORD, _RECORD), b"[\n%s\n]" % _RECORD),
        ("classify records.jsonl --json", "classify records.jsonl"),
        {},
    ),
    "config": Reader(
        _seeds("own.toml", _CONFIG, _PATHS_CONFIG),
        ("check . --config own.toml",),
        {**_BESIDE, "baseline.json": _BASELINE},
    ),
    "prompts": Reader(tuple(_PROMPT.items()), ("prompts doctor", "prompts export-skill demo"), _PROMPT),
}
