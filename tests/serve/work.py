"""Work for the sandbox's tests. A worker imports it by name."""

import os
import tempfile
import time
from pathlib import Path

from skillfit.serve.refusal import RefusalError


def sleep_after_signing(folder):
    Path(folder, "pid").write_text(str(os.getpid()))
    time.sleep(600)


def wait_for(file):
    while not os.path.exists(file):
        time.sleep(0.01)
    return "done"


def allocate(size):
    return len(bytearray(size))


def refuse():
    raise RefusalError("no-skill", "there is none")


def fail(text):
    raise ValueError(text)


def temporary_folder():
    return tempfile.mkdtemp()
