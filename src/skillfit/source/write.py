"""Atomic writes: a reader, a crash or a full disk meets the old file or the new one, never a part."""

import contextlib
import errno
import os
import stat

from skillfit.core.errors import SkillfitError, os_reason
from skillfit.source.disk import TooLargeError, read_bytes


def write_atomically(location: str, data: bytes, *, mode: int | None = None) -> None:
    """Create or replace a file, through any link to it. Raises OSError.

    An existing file keeps its owner where that is permitted, and its mode unless `mode` is given.
    """
    location = os.path.realpath(location)
    before = os.stat(location) if os.path.exists(location) else None
    if before and not stat.S_ISREG(before.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    if before and not os.access(location, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only")
    if mode is None and before:
        mode = stat.S_IMODE(before.st_mode)
    temporary = os.path.join(os.path.dirname(location), f".skillfit-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if before and hasattr(os, "chown"):
                with contextlib.suppress(OSError):
                    os.chown(temporary, before.st_uid, before.st_gid)
            if mode is not None:
                os.chmod(temporary, mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, location)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise


def write_named_file(path: str, data: bytes) -> None:
    """Write a file that the user asked for. Any failure is a SkillfitError that names it."""
    try:
        write_atomically(path, data)
    except OSError as error:
        raise SkillfitError(f"{path}: cannot be written: {os_reason(error)}") from error


def replace_unchanged(location: str, before: bytes, after: bytes) -> None:
    """Replace a file's bytes, unless someone else has changed them since they were read. Raises OSError."""
    with contextlib.suppress(TooLargeError):
        if read_bytes(location, len(before)) == before:
            write_atomically(location, after)
            return
    raise OSError(errno.EBUSY, "the file changed while it was being checked")
