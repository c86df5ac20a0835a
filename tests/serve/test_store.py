"""The store: what it keeps, for how long, and which files it will not touch."""

import os
import random
import sqlite3
from contextlib import closing

import pytest

from skillfit.core.errors import SkillfitError
from skillfit.core.limits import KIB, MIB
from skillfit.serve.refusal import RefusalError
from skillfit.serve.store import Store


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "reports.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_a_report_is_there_when_the_store_is_opened_again(path):
    Store(str(path), MIB).add("a", 0, None, {"one": b"1", "two": b"2"})
    store = Store(str(path), MIB)
    assert [store.read("a", "two"), store.read("a", "three"), store.read("b", "two")] == [b"2", None, None]
    assert sql(path, "PRAGMA user_version") == [(1,)]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_only_its_owner_can_read_a_new_store(path):
    Store(str(path), MIB)
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_report_is_gone_from_its_expiry_on(path):
    now = [99]
    store = Store(str(path), MIB, lambda: now[0])
    store.add("brief", 0, 100, {"text": b"brief"})
    store.add("lasting", 0, None, {"text": b"lasting"})
    store.delete_expired()
    assert store.read("brief", "text") == b"brief"
    now[0] = 100
    assert store.read("brief", "text") is None
    store.delete_expired()
    assert sql(path, "SELECT report FROM documents") == [("lasting",)]


def test_a_full_store_refuses_a_report_whole_and_evicts_nothing(path):
    store, bulk = Store(str(path), MIB), random.Random(1).randbytes(600 * KIB)
    store.add("first", 0, None, {"bulk": bulk})
    with pytest.raises(RefusalError, match="no room") as refused:
        store.add("second", 0, None, {"small": b"1", "bulk": bulk})
    assert refused.value.status == 503
    assert (store.read("first", "bulk"), store.read("second", "small")) == (bulk, None)
    sql(path, "DELETE FROM reports WHERE id = 'first'")
    store.add("second", 0, None, {"bulk": bulk})
    assert store.read("second", "bulk") == bulk


def newer_store(path):
    Store(str(path), MIB)
    sql(path, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer_store, "is in format 2, and this release reads up to format 1"),
        (lambda path: sql(path, "CREATE TABLE notes (text)"), "another program's database"),
        (lambda path: path.write_text("my notes\n" * 100), "file is not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_write_is_left_alone(tmp_path, make, cause):
    path = tmp_path / "file"
    make(path)
    before = path.read_bytes()
    with pytest.raises(SkillfitError, match=cause):
        Store(str(path), MIB)
    assert path.read_bytes() == before


def test_a_store_that_breaks_later_gives_503(path):
    store = Store(str(path), MIB)
    path.write_text("overwritten\n" * 100)
    with pytest.raises(RefusalError) as refused:
        store.read("a", "one")
    assert (refused.value.status, refused.value.code) == (503, "storage")
