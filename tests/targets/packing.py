"""Builds archives entry by entry, as well-behaved and other tools do."""

import gzip
import io
import stat
import tarfile
import warnings
import zipfile

from tests.support import Link


def _pairs(files):
    pairs = files.items() if isinstance(files, dict) else files
    return [(name, content.encode() if isinstance(content, str) else content) for name, content in pairs]


def zipped(files, method=zipfile.ZIP_DEFLATED, comment=b""):
    """`files` maps names to text, bytes or a Link; a list of pairs may repeat a name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        archive.comment = comment
        for name, content in _pairs(files):
            entry = zipfile.ZipInfo(name)
            if isinstance(content, Link):
                entry.external_attr, content = (stat.S_IFLNK | 0o777) << 16, content.target
            archive.writestr(entry, content, method)
    return buffer.getvalue()


def plain_tar(files, **options):
    """As `zipped`; a content may also be a dict of header fields."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", **options) as archive:
        for name, content in _pairs(files):
            entry = tarfile.TarInfo(name)
            if isinstance(content, Link):
                content = {"type": tarfile.SYMTYPE, "linkname": content.target}
            if isinstance(content, dict):
                for field, value in content.items():
                    setattr(entry, field, value)
                archive.addfile(entry)
            else:
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def tarred(files, **options):
    return gzip.compress(plain_tar(files, **options), 1, mtime=0)


PACKERS = {"x.zip": zipped, "x.tar.gz": tarred}
