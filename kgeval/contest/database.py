"""The contest's SQLite file."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kgeval.errors import KgevalError

FILE_NAME = "contest.sqlite"
FORMAT = 1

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


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.RLock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self.path, timeout=30, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            self._prepare()
        except (sqlite3.Error, OSError) as error:
            problem = f"can't be used for the server's runs ({error})"
            raise KgevalError(problem, "Give another --data-dir.", self.path) from None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """On disk by the time it ends. One inside another is part of the outer one."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def change(self, statement: str, *values: object) -> int:
        with self.transaction() as connection:
            return connection.execute(statement, values).rowcount

    def _prepare(self) -> None:
        with self.transaction() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                problem = f"has format {version}, and this kgeval reads up to {FORMAT}"
                raise KgevalError(problem, "Upgrade kgeval, or give another --data-dir.", self.path)
            if version < FORMAT:
                for statement in (*_TABLES, f"PRAGMA user_version = {FORMAT}"):
                    connection.execute(statement)
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
