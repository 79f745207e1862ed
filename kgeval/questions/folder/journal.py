"""Replies that have been received, kept as they come, so that a kill loses none."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.folder_lock import locked

T = TypeVar("T")

_REMEDY = "Check the free space. If it is damaged, delete it: what it held is asked for again."


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self, kind: str, schema: type[T]) -> dict[str, T]:
        with self._transaction() as database:
            select = "SELECT CAST(key AS TEXT), IFNULL(CAST(value AS BLOB), '') FROM replies WHERE kind = ?"
            return {key: msgspec.json.decode(value, type=schema) for key, value in database.execute(select, [kind])}

    def write(self, kind: str, replies: Mapping[str, object]) -> None:
        rows = [(kind, key, msgspec.json.encode(value)) for key, value in replies.items()]
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM replies")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Open a transaction on its own connection, so that a call in flight at Ctrl-C can still keep its reply."""
        try:
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS replies (kind, key, value, PRIMARY KEY (kind, key))")
                yield database
        except (sqlite3.Error, msgspec.DecodeError, UnicodeDecodeError) as error:
            raise KgevalError(f"can't be used ({error})", _REMEDY, self._path) from error


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """Open a journal for one process at a time, since two would ask for the same things."""
    with locked(path.parent, "process", "--work-dir"):
        yield Journal(path)
