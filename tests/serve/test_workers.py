"""The caps on a worker, and the queue in front of the workers."""

import asyncio
import multiprocessing
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from skillfit.core.limits import MIB
from skillfit.serve.pool import Pool
from skillfit.serve.refusal import RefusalError
from skillfit.serve.sandbox import Caps, run_capped
from skillfit.serve.settings import Settings
from tests.serve import work
from tests.support import SECRETS

CAPS = Caps(60, 256 * MIB)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")


def refusal_of(task, scratch, caps=CAPS):
    with pytest.raises(RefusalError) as refused:
        run_capped(task, caps, str(scratch))
    return refused.value


def test_work_runs_in_another_process_with_its_own_temporary_folder(tmp_path):
    assert run_capped(os.getpid, CAPS, str(tmp_path)) != os.getpid()
    assert os.path.dirname(run_capped(work.temporary_folder, CAPS, str(tmp_path))) == str(tmp_path)


def test_a_refusal_reaches_the_server(tmp_path):
    refusal = refusal_of(work.refuse, tmp_path)
    assert (refusal.status, refusal.code, refusal.message) == (422, "no-skill", "there is none")


def test_work_past_the_time_limit_is_killed(tmp_path):
    refusal = refusal_of(partial(work.wait_for, tmp_path / "never"), tmp_path, CAPS._replace(seconds=1))
    assert (refusal.code, "over 1 s" in refusal.message) == ("time-limit", True)
    assert multiprocessing.active_children() == []


@on_linux
def test_work_past_the_memory_limit_is_refused(tmp_path):
    assert run_capped(partial(work.allocate, 32 * MIB), CAPS, str(tmp_path)) == 32 * MIB
    refusal = refusal_of(partial(work.allocate, 300 * MIB), tmp_path)
    assert (refusal.code, "256 MiB" in refusal.message) == ("memory-limit", True)


def test_a_worker_that_dies_gives_a_refusal(tmp_path):
    assert refusal_of(os.abort, tmp_path).status == 422


def test_a_bug_is_logged_without_the_text_that_it_met(tmp_path, caplog):
    assert refusal_of(partial(work.fail, SECRETS["github"]), tmp_path).code == "analysis-failed"
    assert "ValueError" in caplog.text
    assert SECRETS["github"] not in caplog.text


def run_async(coroutine):
    """In a thread, since the browser tests may leave an event loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def test_a_full_queue_refuses_at_once_and_loses_nothing(tmp_path):
    async def scenario():
        pool, task = Pool(Settings(workers=1, queue=1)), partial(work.wait_for, tmp_path / "go")
        taken = [asyncio.create_task(pool.run(task, str(tmp_path))) for _ in range(2)]
        await asyncio.sleep(0)
        with pytest.raises(RefusalError, match="queue is full") as refused:
            await pool.run(task, str(tmp_path))
        (tmp_path / "go").touch()
        return refused.value, [*await asyncio.gather(*taken), await pool.run(task, str(tmp_path))]

    refusal, results = run_async(scenario())
    assert (refusal.status, refusal.headers) == (503, {"Retry-After": "5"})
    assert results == ["done"] * 3


def test_nobody_waits_in_the_queue_past_the_time_limit(tmp_path):
    async def scenario():
        pool, task = Pool(Settings(workers=1, time_limit=1)), partial(work.wait_for, tmp_path / "never")
        return await asyncio.gather(*(pool.run(task, "") for _ in range(3)), return_exceptions=True)

    first, _, last = run_async(scenario())
    assert (first.code, last.code) == ("time-limit", "busy")
