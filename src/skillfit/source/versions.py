"""The published versions in a team checkout: `skills/<name>/v<N>/`, each written once."""

import errno
import os
import re
from typing import NamedTuple

from skillfit.core.errors import SkillfitError
from skillfit.source.disk import names_in, upwards

SKILLS = "skills"
EVALS = "evals"
TEAM_FILE = "team.json"

_VERSION_NAME = r"v[1-9][0-9]*"
_TAKEN = (errno.EEXIST, errno.ENOTEMPTY, errno.ENOTDIR)


class Version(NamedTuple):
    name: str  # of the skill
    number: int
    location: str


def versions_in(home: str) -> list[Version]:
    """The versions in a `skills/<name>` folder, newest first. Empty ones do not count."""
    found = (version_at(os.path.join(home, entry)) for entry in names_in(home))
    return sorted((version for version in found if version and _has_files(version.location)), reverse=True)


def version_at(location: str) -> Version | None:
    """The version that a path is named as, if any."""
    home, entry = os.path.split(os.path.abspath(location))
    skills, name = os.path.split(home)
    is_version = re.fullmatch(_VERSION_NAME, entry) and os.path.basename(skills) == SKILLS
    return Version(name, int(entry[1:]), location) if is_version else None


def enclosing_version(location: str) -> Version | None:
    """The published version that a folder is, or lies in."""
    real = os.path.realpath(location)
    around = (
        version_at(up) for up in upwards(real) if os.path.isfile(os.path.join(up, "../../..", TEAM_FILE))
    )
    return version_at(real) or next(filter(None, around), None)


def refuse_link(location: str) -> None:
    if os.path.islink(os.path.abspath(location)):
        raise SkillfitError(
            f"{location} is a symlink, to {os.path.realpath(location)}; a real folder is needed"
        )


def add_version(home: str, staged: str, number: int) -> int:
    """Rename a finished folder into place under the first free number from this one. Raises OSError.

    A rename never replaces a folder that holds anything, so two publishers cannot end up with one number.
    """
    os.makedirs(home, exist_ok=True)
    while True:
        try:
            os.rename(staged, os.path.join(home, f"v{number}"))
        except OSError as error:
            if error.errno not in _TAKEN:
                raise
            number += 1
        else:
            return number


def _has_files(folder: str) -> bool:
    """A folder that cannot be listed counts, so that reading it fails and no older version stands in."""
    refusals: list[OSError] = []
    has_files = any(files for _, _, files in os.walk(folder, onerror=refusals.append))
    return has_files or any(isinstance(error, PermissionError) for error in refusals)
