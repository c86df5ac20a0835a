from contextlib import nullcontext
from types import SimpleNamespace

import pytest


@pytest.fixture
def scan(run, monkeypatch):
    """`scan(...)` does its work in this process, which spares starting workers."""
    workers = SimpleNamespace(capacity=2, start=lambda task: task)
    monkeypatch.setattr("skillfit.cli.scan.local_workers", lambda _: nullcontext(workers))
    return lambda *arguments: run("scan", *arguments)
