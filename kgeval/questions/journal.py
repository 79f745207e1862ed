"""Replies that have been received, kept as they come, so that a kill loses none."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
import portalocker

from kgeval.errors import KgevalError

T = TypeVar("T")


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._lock = threading.Lock()
        connection.execute("CREATE TABLE IF NOT EXISTS replies (kind, key, value, PRIMARY KEY (kind, key))")

    def read(self, kind: str, schema: type[T]) -> dict[str, T]:
        with self._lock:
            rows = self._connection.execute("SELECT key, value FROM replies WHERE kind = ?", (kind,))
            return {key: msgspec.json.decode(value, type=schema) for key, value in rows}

    def write(self, kind: str, replies: Mapping[str, object]) -> None:
        rows = [(kind, key, msgspec.json.encode(value)) for key, value in replies.items()]
        with self._lock, self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        with self._lock, self._connection:
            self._connection.execute("DELETE FROM replies")


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """One process at a time, since two would ask for the same things."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with (
            portalocker.Lock(path.with_suffix(".lock"), timeout=0, fail_when_locked=True),
            closing(sqlite3.connect(path, check_same_thread=False)) as connection,
        ):
            yield Journal(connection)
    except portalocker.LockException:
        raise KgevalError("is in use by another process", "Wait for that one to finish.", path) from None
    except sqlite3.DatabaseError as error:
        raise KgevalError(f"can't be used ({error})", "Check the disk, or delete it to start again.", path) from error
