"""Reads a zip file's entries, as Windows, macOS and Unix tools write them."""

import io
import stat
import struct
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from skillfit.core.errors import SkillfitError
from skillfit.core.text import quoted
from skillfit.source.unpack import CHUNK_BYTES, LINK_BYTES, Unpacker, chunks_of

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075
_DIRECTORY_RECORD = b"PK\x01\x02"
# The format's own code page first, then those of Windows in other languages.
_CODE_PAGES = "cp437 cp850 cp852 cp857 cp866 cp932 cp936 cp949 cp950 cp1252 cp1251 cp874".split()
_SAMPLED_FILES = 50


def unpack_zip(file: str, unpacker: Unpacker) -> str:
    """Gives the archive's comment."""
    with _ZipSource(file, unpacker) as source, zipfile.ZipFile(source) as archive:
        source.is_listed = True
        entries = archive.infolist()
        unpacker.new_budget().spend(size=sum(entry.file_size for entry in entries), entries=len(entries))
        for entry in entries:
            _require_readable(entry, unpacker.label)
        code_page = _code_page(archive)
        for entry in entries:
            name = _name(entry, code_page).replace("\\", "/")
            mode = entry.external_attr >> 16
            if name.endswith("/"):
                unpacker.add_packed_folder(name)
                continue
            with archive.open(entry) as content:
                if stat.S_ISLNK(mode):
                    unpacker.add_link(name, content.read(LINK_BYTES).decode(errors="surrogateescape"))
                else:
                    unpacker.add_packed_file(name, chunks_of(content), executable=bool(mode & stat.S_IXUSR))
        return archive.comment.decode("latin-1")


class _ZipSource(io.FileIO):
    """The library builds an object for every entry at once, so their number is checked on the way in."""

    def __init__(self, file: str, unpacker: Unpacker) -> None:
        super().__init__(file)
        self.is_listed = False
        self._unpacker = unpacker

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_listed:
            return super().read(size)
        budget = self._unpacker.new_budget()
        if size and size > CHUNK_BYTES:
            budget.spend(size=size)
        data = super().read(size)
        if data.startswith(_DIRECTORY_RECORD):
            budget.spend(entries=data.count(_DIRECTORY_RECORD))
        return data


def _require_readable(entry: zipfile.ZipInfo, label: str) -> None:
    if entry.flag_bits & _ENCRYPTED:
        problem = "is encrypted; unpack the archive with its password, and name the folder"
    elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # The library sets no bound on what the other methods yield from one read.
        problem = "is compressed by an unusual method; pack it again with the default one, deflate"
    else:
        return
    raise SkillfitError(f"{label}: the entry {quoted(entry.filename)} {problem}")


def _name(entry: zipfile.ZipInfo, code_page: str) -> str:
    return _unicode_name(entry) or _raw_name(entry).decode(code_page, errors="replace")


def _raw_name(entry: zipfile.ZipInfo) -> bytes:
    return entry.orig_filename.encode("cp437")


def _unicode_name(entry: zipfile.ZipInfo) -> str | None:
    """A name that needs no code page. macOS writes UTF-8 without saying so."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.orig_filename
    for raw in (_raw_name(entry), *_unicode_paths(entry.extra)):
        with suppress(UnicodeDecodeError):
            return raw.decode()
    return None


def _unicode_paths(extra: bytes) -> Iterator[bytes]:
    offset = 0
    while offset + 4 <= len(extra):
        field, size = struct.unpack_from("<HH", extra, offset)
        if field == _UNICODE_PATH_FIELD:
            yield extra[offset + 9 : offset + 4 + size]  # after a version and a checksum
        offset += 4 + size


def _code_page(archive: zipfile.ZipFile) -> str:
    """A zip does not say which one it uses: take that in which its Markdown mentions the most names."""
    entries = archive.infolist()
    names = [_raw_name(entry) for entry in entries if _unicode_name(entry) is None][:_SAMPLED_FILES]
    if not names:
        return _CODE_PAGES[0]
    text = ""
    for entry in [entry for entry in entries if entry.filename.lower().endswith(".md")][:_SAMPLED_FILES]:
        with archive.open(entry) as content:
            text += unquote(content.read(CHUNK_BYTES).decode(errors="ignore"))

    def mentions(code_page: str) -> int:
        paths = [name.decode(code_page, errors="replace").replace("\\", "/") for name in names]
        return sum(
            part in text for part in {p for path in paths for p in path.split("/")} if not part.isascii()
        )

    return max(_CODE_PAGES, key=mentions)
