"""The contest's SQLite file."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from kgeval.errors import KgevalError

FILE_NAME = "contest.sqlite"
FORMAT = 1
# How long a change waits for another program's lock.
LOCK_SECONDS = 5
Record = TypeVar("Record")

_TABLES = (
    "CREATE TABLE keys (name TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, created_at REAL NOT NULL)",
    """CREATE TABLE runs (
        id TEXT PRIMARY KEY, runner_name TEXT NOT NULL, tier TEXT NOT NULL, model TEXT, key_name TEXT NOT NULL,
        token_hash TEXT, recipe TEXT, state TEXT NOT NULL, started_at REAL NOT NULL, finished_at REAL, totals BLOB)""",
    "CREATE TABLE texts (hash TEXT PRIMARY KEY, text TEXT NOT NULL)",
    """CREATE TABLE assignments (
        run TEXT NOT NULL REFERENCES runs, slug TEXT NOT NULL, text_hash TEXT NOT NULL REFERENCES texts,
        sent_at REAL, received_at REAL, delivery BLOB, PRIMARY KEY (run, slug))""",
    "CREATE TABLE reports (run TEXT PRIMARY KEY REFERENCES runs, report BLOB NOT NULL)",
)
# Release 1.0 had no such table. It can ignore one, so the format is the same.
_STOPS = "CREATE TABLE IF NOT EXISTS stops (run TEXT PRIMARY KEY, cause TEXT NOT NULL, detail TEXT NOT NULL)"
_RESTORE = "Restore it from a backup, or give another --data-dir."
_REMEDIES = {
    "SQLITE_BUSY": "Close the other program that has it open.",
    "SQLITE_FULL": "Free some space on its disk.",
    "SQLITE_IOERR": "Check its disk and the free space.",
    "SQLITE_CORRUPT": _RESTORE,
    "SQLITE_NOTADB": _RESTORE,
}


class DatabaseError(KgevalError):
    """The file is locked, damaged or on a full disk. The change that met this was not made."""


class Database:
    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.path = folder / FILE_NAME
        if not (create or self.path.exists()):
            raise KgevalError("holds no contest", "Give the --data-dir of `kgeval serve`.", folder)
        self._lock = threading.RLock()
        with self._in_turn():
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self.path, LOCK_SECONDS, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            self._prepare()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction that is on disk by the time it ends. One inside another is part of the outer one."""
        with self._in_turn():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._in_turn():
            return self._connection.execute(query, values).fetchall()

    def records(self, shape: type[Record], query: str, *values: object) -> list[Record]:
        """Return each row of a query as a record, decoding each BLOB as JSON."""
        try:
            return [
                msgspec.convert({name: _decoded(value) for name, value in dict(row).items()}, shape)
                for row in self.rows(query, *values)
            ]
        except (msgspec.DecodeError, UnicodeError) as error:
            raise DatabaseError(f"has a damaged record ({error})", _RESTORE, self.path) from None

    def change(self, statement: str, *values: object) -> int:
        with self.transaction() as connection:
            return connection.execute(statement, values).rowcount

    def verify(self) -> None:
        if self.rows("PRAGMA quick_check(1)")[0][0] != "ok":
            raise DatabaseError("is damaged", _RESTORE, self.path)

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorname", "")
            remedies = (remedy for name, remedy in _REMEDIES.items() if code.startswith(name))
            remedy = next(remedies, "Check the path, or give another --data-dir.")
            raise DatabaseError(f"can't be used ({error})", remedy, self.path) from None

    def _prepare(self) -> None:
        with self.transaction() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                problem = f"has format {version}, and this kgeval reads up to {FORMAT}"
                raise KgevalError(problem, "Upgrade kgeval, or give another --data-dir.", self.path)
            if version < FORMAT:
                for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT}"):
                    connection.execute(statement)
            connection.execute(_STOPS)
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")


def _decoded(value: object) -> object:
    return msgspec.json.decode(value) if isinstance(value, bytes) else value
