"""Where lines go. An output file is also a scan's only state: what it holds is not done again."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EACCES, EAGAIN
from typing import BinaryIO

from skillfit.core.errors import SkillfitError, os_reason
from skillfit.core.text import well_formed
from skillfit.scan.jobs import Job
from skillfit.scan.lines import LINE_START, Entry, read_line


class Output:
    """A stream of lines, and the count of what it holds."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream, self._name = stream, name
        self._done: Counter[str] = Counter()  # two paths that are not UTF-8 can be written alike
        self.skills = self.with_errors = self.failures = self.resumed = 0

    def has(self, job: Job) -> bool:
        """Whether an earlier run wrote a job's lines. Ask once for each job."""
        key = well_formed(job.path)
        left = self._done.pop(key, 0)
        if left > 1:
            self._done[key] = left - 1
        return left > 0

    def write(self, line: bytes) -> None:
        with _blaming(self._name):
            self._stream.write(line)
            self._stream.flush()
        if entry := read_line(line):
            self._count(entry)

    def resume(self) -> None:
        """Take in the file's lines, and cut off those of a job that a kill interrupted."""
        self._stream.seek(0)
        unfinished: list[Entry] = []
        offset = end = 0
        for number, line in enumerate(self._stream, 1):
            offset += len(line)
            if not line.strip() or _is_torn(line):
                continue
            entry = read_line(line)
            if entry is None:
                raise SkillfitError(
                    f"{self._name}: line {number} is not from a scan; give --output a new file"
                )
            unfinished.append(entry)
            if entry.is_last and line.endswith(b"\n"):
                self._keep(unfinished)
                unfinished, end = [], offset
        self._stream.truncate(end)
        self._stream.seek(end)

    def _keep(self, entries: list[Entry]) -> None:
        self._done.update({entry.job for entry in entries})
        self.resumed += len(entries)
        for entry in entries:
            self._count(entry)

    def _count(self, entry: Entry) -> None:
        self.skills += not entry.has_failed
        self.with_errors += entry.has_errors
        self.failures += entry.has_failed


@contextmanager
def open_output(path: str | None) -> Iterator[Output]:
    """A file, which is resumed and kept from other scans; or a pipe, a device or standard output."""
    if path is None or path == "-":
        yield Output(sys.stdout.buffer, "standard output")
        return
    can_resume = os.path.isfile(path) or not os.path.exists(path)
    with _blaming(path):
        file = open(path, "a+b") if can_resume else open(path, "ab")  # noqa: SIM115
    try:
        output = Output(file, path)
        if can_resume:
            with _blaming(path):
                _lock(file, path)
                output.resume()
        yield output
    finally:
        with suppress(OSError):  # every line was flushed, or its failure has been reported
            file.close()


def _is_torn(line: bytes) -> bool:
    """A last line that was being written. After a power cut it may end in zeros."""
    return not line.endswith(b"\n") and LINE_START.startswith(line.rstrip(b"\0")[: len(LINE_START)])


def _lock(file: BinaryIO, path: str) -> None:
    """The system drops the lock when this process ends, however it ends."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if error.errno in (EACCES, EAGAIN):  # anything else: the file system has no locks
                raise SkillfitError(f"{path}: another scan is writing to it") from error


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise SkillfitError(f"{name}: cannot be written: {os_reason(error)}") from error
