"""Runs one piece of work in a process of its own, with a cap on time and on memory."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import NamedTuple, TypeVar

from skillfit.core.limits import size_text
from skillfit.serve.refusal import RefusalError

Result = TypeVar("Result")

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
else:  # a fork of a clean process that has the analysis loaded starts in milliseconds
    _CONTEXT = multiprocessing.get_context("forkserver")
    _CONTEXT.set_forkserver_preload(["skillfit.serve.preload"])

# Starting one process polls all others, which must not be closing meanwhile.
_PROCESS_TABLE = threading.Lock()
_ADVICE = "submit less, or run `skillfit check` on your own machine"

_log = logging.getLogger(__name__)


class Caps(NamedTuple):
    seconds: int
    memory: int  # bytes


class _Crash(NamedTuple):
    """A bug. It names the exception's type and place, but not its message, which may quote a secret."""

    trace: str


def run_capped(work: Callable[[], Result], caps: Caps, scratch: str) -> Result:
    """What `work` returns, or a RefusalError. Its temporary files go into `scratch`, however it ends."""
    outcome = _outcome_of(work, caps, scratch)
    if isinstance(outcome, _Crash):
        _log.error("an analysis failed:\n%s", outcome.trace)
        raise RefusalError("analysis-failed", "skillfit failed on this input, which is a bug in skillfit")
    if isinstance(outcome, RefusalError):
        raise outcome
    return outcome


def _outcome_of(work: Callable[[], Result], caps: Caps, scratch: str) -> Result | RefusalError | _Crash:
    reader, writer = _CONTEXT.Pipe(duplex=False)
    process = _CONTEXT.Process(target=_worker, args=(work, caps, scratch, writer), daemon=True)
    with reader:
        with writer:
            _start(process)
        try:
            return reader.recv() if reader.poll(caps.seconds) else _out_of_time(caps)
        except (EOFError, OSError):  # native code aborts where Python would raise MemoryError
            memory = size_text(caps.memory)
            message = f"the analysis stopped, most likely at this server's limit of {memory} of memory"
            return RefusalError("memory-limit", f"{message}; {_ADVICE}")
        finally:
            with _PROCESS_TABLE:
                process.kill()
                process.join()
                process.close()


def kill_workers() -> None:
    with _PROCESS_TABLE:
        for process in multiprocessing.active_children():
            process.kill()


def _start(process: BaseProcess) -> None:
    # Without this, a new interpreter imports from the working folder, which may be a skill's.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        with _PROCESS_TABLE:
            process.start()
    except (EOFError, OSError) as error:
        _log.error("a worker cannot be started: %r", error)
        raise RefusalError("busy", "this server cannot start a worker; try again later") from error


def _out_of_time(caps: Caps) -> RefusalError:
    return RefusalError("time-limit", f"this took over {caps.seconds} s, this server's limit; {_ADVICE}")


def _worker(work: Callable[[], object], caps: Caps, scratch: str, results: Connection) -> None:
    _confine(caps)
    gc.set_threshold(100_000)  # as on the command line: parsing makes many objects, and almost no cycles
    tempfile.tempdir = scratch
    try:
        results.send(work())
    except RefusalError as refusal:
        results.send(refusal)
    except MemoryError:
        message = f"this needs over {size_text(caps.memory)} of memory, this server's limit; {_ADVICE}"
        results.send(RefusalError("memory-limit", message))
    except Exception as error:
        results.send(_Crash("".join(traceback.format_tb(error.__traceback__)) + type(error).__name__))


def _confine(caps: Caps) -> None:
    """Windows has no such means, so there the server's own clock is the only cap."""
    if sys.platform == "win32":
        return
    import resource

    os.environ["RUST_BACKTRACE"] = "0"  # a parser that prints one with no memory left hangs
    os.setsid()  # Ctrl-C is for the server, which lets its workers finish
    signal.alarm(caps.seconds + 1)  # ends the worker even if the server was killed
    for limit, value in ((resource.RLIMIT_DATA, caps.memory), (resource.RLIMIT_CORE, 0)):  # git inherits them
        with suppress(ValueError, OSError):  # the server's own limit is lower already
            resource.setrlimit(limit, (value, value))
