"""Reports, in one SQLite file. A report is a few named documents, written once and never changed.

Every later release must open what this one wrote: see `tests/serve/store-1.db`.
"""

import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager

from skillfit.core.errors import SkillfitError, os_reason
from skillfit.serve.refusal import RefusalError

FORMAT = 1

_APPLICATION_ID = int.from_bytes(b"SKFT")
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS reports (id TEXT PRIMARY KEY, created INTEGER NOT NULL, expires INTEGER);
CREATE INDEX IF NOT EXISTS reports_by_expiry ON reports (expires) WHERE expires IS NOT NULL;
CREATE TABLE IF NOT EXISTS documents (
    report TEXT NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (report, name)
);
CREATE TRIGGER IF NOT EXISTS documents_go_with_their_report AFTER DELETE ON reports
    BEGIN DELETE FROM documents WHERE report = old.id; END;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_BUSY_SECONDS = 30

_log = logging.getLogger(__name__)


class Store:
    """Safe to share between threads and between servers: each call has a connection of its own."""

    def __init__(self, path: str, max_bytes: int, clock: Callable[[], float] = time.time) -> None:
        """Open a store, or create it. Raises SkillfitError, and leaves alone a file that is not a store."""
        self._path = os.path.abspath(path)
        self._max_bytes = max_bytes
        self._clock = clock
        try:
            _create_privately(self._path)
            with closing(sqlite3.connect(self._path, timeout=_BUSY_SECONDS)) as database:
                _prepare(database, path)
        except OSError as error:
            raise SkillfitError(f"{path}: cannot hold the reports: {os_reason(error)}") from error
        except sqlite3.Error as error:
            raise SkillfitError(f"{path}: cannot hold the reports: {error}") from error

    def add(self, report: str, created: int, expires: int | None, documents: Mapping[str, bytes]) -> None:
        """Keep a report, whole or not at all. Once this returns, the report outlives a crash."""
        rows = [(report, name, zlib.compress(body)) for name, body in documents.items()]
        with self._transaction() as database:
            database.execute("INSERT INTO reports VALUES (?, ?, ?)", (report, created, expires))
            database.executemany("INSERT INTO documents VALUES (?, ?, ?)", rows)
            if _bytes_in_use(database) > self._max_bytes:
                _log.warning("the store is full: raise --max-store, or delete reports")
                raise RefusalError("storage", "this server has no room for more reports; tell its operator")

    def read(self, report: str, name: str) -> bytes | None:
        """A document of a report that has not expired."""
        with self._transaction() as database:
            row = database.execute(
                "SELECT body FROM documents JOIN reports ON report = id"
                " WHERE id = ? AND name = ? AND (expires IS NULL OR expires > ?)",
                (report, name, self._clock()),
            ).fetchone()
        return zlib.decompress(row[0]) if row else None

    def delete_expired(self) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM reports WHERE expires <= ?", (self._clock(),))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=_BUSY_SECONDS)) as database, database:
                database.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
                yield database
        except sqlite3.Error as error:
            _log.error("%s: %s", self._path, error)
            raise RefusalError("storage", "this server cannot reach its reports; try again later") from error


def _create_privately(path: str) -> None:
    """Whoever can read the file holds every link."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if not os.path.exists(path):
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))


def _prepare(database: sqlite3.Connection, path: str) -> None:
    application, version, objects = database.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if not (application or objects):
        database.executescript(_SCHEMA)
    elif application != _APPLICATION_ID:
        raise SkillfitError(f"{path}: is another program's database; choose another file with --store")
    elif version > FORMAT:
        raise SkillfitError(
            f"{path}: is in format {version}, and this release reads up to format {FORMAT}; upgrade skillfit"
        )


def _bytes_in_use(database: sqlite3.Connection) -> int:
    (size,) = database.execute(
        "SELECT (page_count - freelist_count) * page_size"
        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    ).fetchone()
    return int(size)
