"""Work for the sandbox's tests. A worker imports it by name."""

import os
import tempfile
import time

from skillfit.serve.refusal import RefusalError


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
