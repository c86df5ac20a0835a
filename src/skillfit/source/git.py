"""The one way that skillfit runs the user's git: nothing in a repository gets to run, prompt or hang."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple, cast

from skillfit.core.errors import SkillfitError, os_reason

_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "",
    "core.askPass": "",
    "credential.interactive": "false",
    "protocol.ext.allow": "never",
    "submodule.recurse": "false",
    "fetch.recurseSubmodules": "false",
    "diff.autoRefreshIndex": "true",  # or a file that was only touched counts as changed
    "gc.auto": "0",
    "maintenance.auto": "false",
}
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",  # errors are recognised by their words
}
# Git sets these for its hooks. Inherited, they would point every command at the hook's repository.
# Git refuses the last two beside literal pathspecs.
_NOT_INHERITED = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_NAMESPACE "
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_SHALLOW_FILE "
    "GIT_GLOB_PATHSPECS GIT_ICASE_PATHSPECS".split()
)
_POLL_SECONDS = 0.05
_COMPLAINT_BYTES = 8192

Guard = Callable[[], None]  # raises SkillfitError to stop a running command


class GitError(SkillfitError):
    """Git ran and failed. `reason` is its last complaint, on one line."""

    def __init__(self, label: str, reason: str) -> None:
        super().__init__(f"{label}: git failed: {reason}")
        self.reason = reason


class Git:
    """Runs commands in one folder. They share one time limit, and errors name `label`."""

    def __init__(
        self,
        folder: str,
        label: str,
        *,
        seconds: float = 120,
        settings: Mapping[str, str] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.folder, self.label = folder, label
        self.settings = {**_SETTINGS, **(settings or {})}
        inherited = os.environ if environment is None else environment
        self._environment = {k: v for k, v in inherited.items() if k not in _NOT_INHERITED} | _ENVIRONMENT
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds

    def output(self, *arguments: str, guard: Guard | None = None) -> bytes:
        with self.running(*arguments, guard=guard) as pipes:
            return pipes.answers.read()

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.output(*arguments)).removesuffix("\n")

    def answer(self, *arguments: str) -> str | None:
        """The output of a command that fails to say no."""
        try:
            return self.text(*arguments)
        except GitError:
            return None

    @contextmanager
    def running(self, *arguments: str, guard: Guard | None = None) -> Iterator["Pipes"]:
        """A command to talk to. The block must read it to the end, or raise, which kills it."""
        with self._start(arguments) as process, _ended_with_us(process.pid):
            watch = _Watch(process, lambda: self._check(guard))
            pipes = Pipes(cast("IO[bytes]", process.stdin), cast("IO[bytes]", process.stdout))
            try:
                with suppress(BrokenPipeError):  # it died early; its exit code will tell
                    yield pipes
                with suppress(BrokenPipeError):
                    pipes.questions.close()
                process.wait()
            finally:
                watch.end()
        if watch.objection:
            raise watch.objection
        if process.returncode:
            raise GitError(self.label, _reason(watch.complaint))

    def _check(self, guard: Guard | None) -> None:
        if time.monotonic() > self._deadline:
            raise SkillfitError(f"{self.label}: git was stopped at the time limit of {self._seconds:g} s")
        if guard:
            guard()

    def _start(self, arguments: tuple[str, ...]) -> "subprocess.Popen[bytes]":
        self._check(None)
        if os.name == "nt":  # which would prefer a git.exe in the working folder to the one on the PATH
            os.environ.setdefault("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1")
        try:
            return subprocess.Popen(
                ["git", "-C", self.folder, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self._with_settings(),
                start_new_session=True,  # no terminal for ssh to prompt on, and one group to kill
            )
        except FileNotFoundError:
            raise SkillfitError(f"{self.label}: this needs git, which is not on the PATH") from None
        except OSError as error:
            raise SkillfitError(f"{self.label}: git cannot be run: {os_reason(error)}") from error

    def _with_settings(self) -> dict[str, str]:
        """Settings travel in the environment: there a key may hold `=`, and `ps` shows no password."""
        environment = dict(self._environment)
        earlier = environment.get("GIT_CONFIG_COUNT", "")
        first = int(earlier) if earlier.isdecimal() else 0
        for index, (key, value) in enumerate(self.settings.items(), first):
            environment[f"GIT_CONFIG_KEY_{index}"], environment[f"GIT_CONFIG_VALUE_{index}"] = key, value
        return environment | {"GIT_CONFIG_COUNT": str(first + len(self.settings))}


class Pipes(NamedTuple):
    """A running command's standard input and output."""

    questions: IO[bytes]
    answers: IO[bytes]


class _Watch:
    """Keeps the end of a process's standard error, and kills the process when a guard objects."""

    def __init__(self, process: "subprocess.Popen[bytes]", guard: Guard) -> None:
        self.complaint = b""
        self.objection: SkillfitError | None = None
        self._process, self._guard = process, guard
        self._ended = threading.Event()
        self._threads = [threading.Thread(target=job, daemon=True) for job in (self._listen, self._police)]
        for thread in self._threads:
            thread.start()

    def end(self) -> None:
        self._ended.set()
        self._kill()
        for thread in self._threads:
            thread.join(1)  # a daemon that git left behind, such as ssh's, may hold the pipe for ever

    def _listen(self) -> None:
        descriptor = os.dup(cast("IO[bytes]", self._process.stderr).fileno())
        with open(descriptor, "rb", buffering=0) as errors:
            while more := errors.read(_COMPLAINT_BYTES):
                self.complaint = (self.complaint + more)[-_COMPLAINT_BYTES:]

    def _police(self) -> None:
        try:
            while not self._ended.wait(_POLL_SECONDS):
                self._guard()
        except SkillfitError as objection:
            self.objection = objection
            self._kill()

    def _kill(self) -> None:
        if self._process.poll() is None:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
                else:
                    self._process.kill()


@contextmanager
def _ended_with_us(group: int) -> Iterator[None]:
    """If skillfit is killed outright, a shell that sees our pipe close ends git's process group."""
    if not os.path.exists("/bin/sh"):
        yield
        return
    command = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{group}"]
    silent = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True
    ) as shell:
        try:
            yield
        finally:
            shell.kill()


def _reason(complaint: bytes) -> str:
    """The first fatal line says why; the lines after it are its consequences."""
    lines = [line.strip() for line in complaint.decode(errors="replace").splitlines() if line.strip()]
    for index, line in enumerate(lines):
        if line.startswith("fatal: "):
            is_vague = index > 0 and "Could not read from remote" in line  # ssh has said why already
            return (lines[index - 1] if is_vague else line.removeprefix("fatal: "))[:300]
    return lines[-1].removeprefix("error: ")[:300] if lines else "it gave no reason"
