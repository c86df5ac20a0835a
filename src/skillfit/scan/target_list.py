"""Reads a file that lists targets."""

import sys

from skillfit.core.errors import SkillfitError, os_reason
from skillfit.core.limits import MIB, size_text
from skillfit.syntax.encoding import decode

_MAX_BYTES = 100 * MIB


def listed_targets(path: str) -> list[str]:
    """One target a line. Blank lines and `#` comments are passed over; `-` is standard input."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            raw = file.read(_MAX_BYTES + 1)  # it may be a pipe, which has no size to ask for
    except OSError as error:
        raise SkillfitError(f"{path}: cannot be read: {os_reason(error)}") from error
    if len(raw) > _MAX_BYTES:
        raise SkillfitError(f"{path}: is over the limit of {size_text(_MAX_BYTES)}; split it")
    lines = (line.strip() for line in decode(raw)[0].decode().split("\n"))
    return [_unquoted(line) for line in lines if line and not line.startswith("#")]


def _unquoted(line: str) -> str:
    """Spreadsheets, `jq` and Windows's "Copy as path" put quotes around a line."""
    return line[1:-1] if len(line) > 2 and line[0] == line[-1] == '"' else line
