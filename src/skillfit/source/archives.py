"""Unpacks a zip or tar file into a temporary folder. The content decides which it is, not the name."""

import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from skillfit.core.errors import SkillfitError, os_reason
from skillfit.core.limits import DEFAULT_LIMITS, Limits
from skillfit.source.archive_tar import is_tar, unpack_tar
from skillfit.source.archive_zip import unpack_zip
from skillfit.source.disk import names_in
from skillfit.source.folders import Target, shown_path
from skillfit.source.unpack import Unpacker, root_named, scratch_folder

# How forges, release tools and npm name the one folder that wraps a download.
_DOWNLOAD_FOLDER = r"(?s)package|.+-(main|master|develop|trunk|HEAD|v?\d+\.\d[\w.+-]*|v\d+|[0-9a-f]{7,40})"
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    RecursionError,
    ValueError,
    IndexError,
)


class NotAnArchiveError(SkillfitError):
    """The file does not even start like an archive."""


@contextmanager
def open_archive(file: str, label: str, limits: Limits = DEFAULT_LIMITS) -> Iterator[Target]:
    """An archive's files, shown under `label`, for as long as the block lasts."""
    name = label.rpartition("/")[2]
    with scratch_folder() as scratch:
        root = root_named(scratch, re.sub(r"(?i)(\.tar)?\.[a-z]+$", "", name))
        comment = _unpack(file, Unpacker(root, label, limits))
        wrapper = _only_folder(root)
        is_download = re.fullmatch("[0-9a-f]{40}", comment) or re.fullmatch(_DOWNLOAD_FOLDER, wrapper)
        if wrapper and is_download and not name.lower().endswith(".skill"):
            root, label = os.path.join(root, wrapper), shown_path(label, wrapper)
        yield Target(root, label, isolated=True, kind="archive", root=root)


def _unpack(file: str, unpacker: Unpacker) -> str:
    """Gives the archive's comment, where `git archive` puts the commit."""
    label = unpacker.label
    try:
        with open(file, "rb") as stream:
            start = stream.read(512)
    except OSError as error:
        raise SkillfitError(f"{label}: cannot be read: {os_reason(error)}") from error
    if not start.startswith(b"PK") and not is_tar(start):
        raise NotAnArchiveError(f"{label}: is no zip or tar.gz archive{_what_else(start)}")
    try:
        comment = unpack_zip(file, unpacker) if not is_tar(start) else unpack_tar(file, unpacker)
    except _DAMAGE as error:
        raise SkillfitError(
            f"{label}: the archive is damaged or cut short; download or pack it again"
        ) from error
    unpacker.finish()
    return comment


def _what_else(start: bytes) -> str:
    if not start:
        return ": the file is empty"
    if start.startswith(b"version https://git-lfs"):
        return ": it is a Git LFS pointer; run `git lfs pull`"
    is_page = start.lstrip().lower().startswith((b"<!doctype", b"<html"))
    return ": it is a web page, so the download may have failed" if is_page else ""


def _only_folder(root: str) -> str:
    """The name of the folder that holds everything but hidden files, or nothing."""
    names = [n for n in names_in(root) if not (n.startswith(".") and os.path.isfile(os.path.join(root, n)))]
    only = os.path.join(root, names[0]) if len(names) == 1 else ""
    return names[0] if os.path.isdir(only) and not os.path.islink(only) else ""
