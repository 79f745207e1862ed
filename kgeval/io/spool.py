"""Collections that move to a temporary file once they are large, so that memory stays flat however long the input."""

import os
import pickle
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, TypeVar

from kgeval.limits import MAX_HELD_BYTES

Item = TypeVar("Item")


class _Extent(NamedTuple):
    start: int
    length: int


class Spool:
    """Holds the first values that it is given, and writes the rest to a file that has no name."""

    def __init__(self) -> None:
        self._room = MAX_HELD_BYTES
        self._file: IO[bytes] | None = None
        # A pool reads its jobs in a thread of its own.
        self._lock = threading.Lock()

    def put(self, value: object, size: int) -> object:
        """Return the ticket for a value that takes about `size` bytes of memory."""
        if self._room > 0:
            self._room -= size
            return value
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with self._lock:
            if self._file is None:
                self._file = TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            start = self._file.seek(0, os.SEEK_END)
            self._file.write(data)
        return _Extent(start, len(data))

    def get(self, ticket: object) -> Any:
        return pickle.loads(self.pickled(ticket)) if isinstance(ticket, _Extent) else ticket

    def pickled(self, ticket: object) -> bytes:
        if not isinstance(ticket, _Extent):
            return pickle.dumps(ticket, pickle.HIGHEST_PROTOCOL)
        assert self._file
        with self._lock:
            self._file.seek(ticket.start)
            return self._file.read(ticket.length)


class SpooledList(Sequence[Item]):
    """It is meant to be read from start to end. Another process gets it as a tuple."""

    __slots__ = ("_length", "_spool", "_tickets")

    def __init__(self, spool: Spool | None = None) -> None:
        self._spool = spool or Spool()
        self._tickets: list[object] = []
        self._length = 0

    def extend(self, items: Iterable[Item], size_of_each: int) -> None:
        if part := tuple(items):
            self._tickets.append(self._spool.put(part, len(part) * size_of_each))
            self._length += len(part)

    def settled(self) -> Sequence[Item]:
        """Return the items as a tuple if all are in memory anyway."""
        return self if any(isinstance(each, _Extent) for each in self._tickets) else tuple(self)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(map(self._spool.get, self._tickets))

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __reduce__(self) -> Any:
        return _joined, ([self._spool.pickled(each) for each in self._tickets],)


def _joined(parts: list[bytes]) -> tuple[Any, ...]:
    return tuple(chain.from_iterable(map(pickle.loads, parts)))


class SpooledDict(Mapping[str, Item]):
    def __init__(self) -> None:
        self._spool = Spool()
        self._tickets: dict[str, object] = {}
        # Callers ask for one value many times in a row.
        self._last: tuple[str, Item] | None = None

    def put(self, key: str, value: Item, size: int) -> None:
        self._tickets[key], self._last = self._spool.put(value, size), None

    def __getitem__(self, key: str) -> Item:
        last = self._last
        if last is None or last[0] != key:
            last = self._last = key, self._spool.get(self._tickets[key])
        return last[1]

    def __contains__(self, key: object) -> bool:
        return key in self._tickets

    def __iter__(self) -> Iterator[str]:
        return iter(self._tickets)

    def __len__(self) -> int:
        return len(self._tickets)
