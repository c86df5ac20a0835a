"""Starting and stopping `skillfit serve`."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.serve.harness import Server
from tests.support import skill_md
from tests.targets.forge import commit


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--port", "70000"], "from 0 to 65535"),
        (["--bind", "codex"], "expected an IP address"),
        (["--forge", "https://git.example"], "expected a host"),
        (["--public-url", "example.com"], "expected a URL"),
        (["--trusted-proxy", "*"], "expected an IP address or a network"),
        (["--port", "0", "--store", "."], "cannot hold the reports"),
    ],
)
def test_a_bad_option_is_explained(run, options, advice):
    outcome = run("serve", *options)
    assert (outcome.code, advice in outcome.err) == (2, True)


def test_a_port_in_use_is_explained(run, server):
    outcome = run("serve", "--port", server.port)
    assert (outcome.code, "address already in use\nchoose another --port" in outcome.err) == (2, True)


def test_without_the_extra_it_says_how_to_get_it(run, monkeypatch):
    monkeypatch.setattr("skillfit.cli.options.find_spec", lambda _: None)
    outcome = run("serve")
    assert (outcome.code, '".[serve]"' in outcome.err) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_finishes_the_work_in_hand_and_leaves_nothing(tmp_path, forge, monkeypatch, stop):
    commit(forge.root / f"team/{stop.name}", {"SKILL.md": skill_md()})
    asked, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(forge, "intercept", lambda _: asked.set() or not stopped.wait(60))
    with Server(tmp_path, forge=forge) as server, ThreadPoolExecutor() as threads:
        in_hand = threads.submit(server.report, json={"url": f"{forge.url}/team/{stop.name}"})
        assert asked.wait(60)
        server.process.send_signal(stop)
        stopped.set()
        assert in_hand.result()["summary"]["skills"] == 1
        assert server.process.wait(60) == 0
    assert len(server.log.read_text().splitlines()) == 2
    assert list(server.temporary.iterdir()) == []


def test_workers_import_nothing_from_the_folder_that_it_was_started_in(tmp_path):
    (tmp_path / "yaml.py").write_text("open('imported', 'w')\n")
    with Server(tmp_path) as server:
        assert server.submit(json={"text": skill_md()}).status_code == 201
    assert not (tmp_path / "imported").exists()
