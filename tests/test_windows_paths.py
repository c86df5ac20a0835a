"""Windows' rules for paths, applied on any system."""

import ntpath
import os
from types import SimpleNamespace

import pytest

from skillfit.report import sarif
from skillfit.source import targets, unpack

WINDOWS = SimpleNamespace(path=ntpath, sep="\\", fsencode=os.fsencode)


def test_a_path_on_another_drive_stays_absolute(monkeypatch):
    monkeypatch.setattr(targets, "os", WINDOWS)
    assert targets.relative_label(r"C:\work\a\b", r"C:\work") == "a/b"
    assert targets.relative_label(r"D:\skills\a", r"C:\work") == "D:/skills/a"


@pytest.mark.parametrize(
    ("path", "uri"), [("D:/a b/c", "file:///D:/a%20b/c"), ("//nas/a/b", "file://nas/a/b"), ("a/b", "a/b")]
)
def test_sarif_gives_another_drive_a_file_uri(monkeypatch, path, uri):
    monkeypatch.setattr(sarif, "os", WINDOWS)
    assert sarif._uri(path) == uri


@pytest.mark.parametrize("name", ["nul", "CON.md", "COM¹", "lpt³.txt", "CONIN$", "conout$"])
def test_no_device_is_unpacked_to(name):
    assert unpack._for_windows(name) == f"_{name}"
