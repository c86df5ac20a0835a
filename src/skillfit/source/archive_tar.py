"""Reads a tar file's entries in one pass, whether or not it is compressed with gzip."""

import gzip
import io
import stat
import tarfile
from typing import IO, cast

from skillfit.core.errors import SkillfitError
from skillfit.core.limits import KIB
from skillfit.core.text import quoted
from skillfit.source.unpack import Unpacker, chunks_of

_GZIP = b"\x1f\x8b"
_HEADER_BYTES = 128 * KIB  # of one entry: the library holds a header in memory, whatever size it claims
_USUAL_HEADER_BYTES = 4 * KIB  # more than this counts towards the size limit
_PADDING_BYTES = 1024 * KIB


def is_tar(start: bytes) -> bool:
    return start.startswith(_GZIP) or start[257:262] == b"ustar"


def unpack_tar(file: str, unpacker: Unpacker) -> str:
    """Gives the archive's comment."""
    with open(file, "rb") as raw:
        is_compressed = raw.peek(2).startswith(_GZIP)
        source = _Rationed(gzip.GzipFile(fileobj=raw) if is_compressed else raw)
        budget = unpacker.new_budget()
        with tarfile.open(fileobj=source, mode="r|", encoding="utf-8") as archive:
            while entry := archive.next():
                surplus = max(0, entry.offset_data - entry.offset - _USUAL_HEADER_BYTES)
                budget.spend(size=max(entry.size, 0) + surplus, entries=1)
                source.allowance = entry.size + _HEADER_BYTES
                _add(archive, entry, unpacker)
            source.allowance = 2 * _PADDING_BYTES
            _require_clean_end(cast("IO[bytes]", archive.fileobj), has_checksum=is_compressed)
            return archive.pax_headers.get("comment", "")


class _Rationed(io.RawIOBase):
    """A stream that fails once more than `allowance` is read from it."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.allowance = _HEADER_BYTES

    def read(self, size: int = -1, /) -> bytes:
        data = self._stream.read(size)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise tarfile.ReadError("oversized header")
        return data


def _add(archive: tarfile.TarFile, entry: tarfile.TarInfo, unpacker: Unpacker) -> None:
    if entry.isdir():
        unpacker.add_packed_folder(entry.name)
    elif entry.issym():
        unpacker.add_link(entry.name, entry.linkname)
    elif entry.islnk():
        unpacker.add_copy(entry.name, entry.linkname)
    elif entry.isreg() and (content := archive.extractfile(entry)):
        unpacker.add_packed_file(entry.name, chunks_of(content), executable=bool(entry.mode & stat.S_IXUSR))
    else:
        raise SkillfitError(f"{unpacker.label}: the entry {quoted(entry.name)} is a pipe or a device")


def _require_clean_end(rest: IO[bytes], *, has_checksum: bool) -> None:
    """The library takes a broken header for the end. Reading on also has gzip verify its checksum."""
    padding = rest.read(_PADDING_BYTES)
    if not (padding or has_checksum) or padding.strip(b"\0") or rest.read(1):
        raise tarfile.ReadError("no proper end")
