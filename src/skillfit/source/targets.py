"""Turns what the user named into folders and files on the local disk."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from skillfit.core.errors import SkillfitError
from skillfit.core.limits import Limits
from skillfit.source.folders import Target


@contextmanager
def open_targets(
    names: Sequence[str], *, isolated: bool = False, limits: Callable[[], Limits] = Limits
) -> Iterator[list[Target]]:
    """The targets behind paths, archives and URLs. Temporary copies last as long as the block."""
    yield [local_target(name, isolated=isolated) for name in names]


def local_target(name: str, *, isolated: bool = False) -> Target:
    """A path, which must exist. A dangling link counts, so that it can be reported."""
    if not os.path.lexists(name):
        raise SkillfitError(f"{name}: no such file or folder")
    location = os.path.abspath(name)
    return Target(location, relative_label(location), isolated)


def relative_label(location: str) -> str:
    """A path relative to the working directory, with forward slashes."""
    try:
        location = os.path.relpath(location)
    except ValueError:  # on another Windows drive
        location = os.path.abspath(location)
    return location.replace(os.sep, "/")
