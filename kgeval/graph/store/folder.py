"""A store on disk: its format version and its lock."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pyoxigraph import Store

from kgeval.errors import KgevalError
from kgeval.io.overwriting import note_input_tree
from kgeval.model.files import File

if TYPE_CHECKING:
    import portalocker

Result = TypeVar("Result")

FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 5

_PARTS = _MARKER, _LOCK, _DATA = "kgeval-store.json", "lock", "oxigraph"


def with_store(
    folder: Path,
    work: Callable[[Store], Result],
    *,
    write: bool = False,
    create: bool = False,
    wait: float = LOCK_WAIT_SECONDS,
) -> Result:
    """Open the store for the length of one piece of work, and no longer.

    Readers share a lock and a writer has it alone: Oxigraph would let a reader in beside a writer, and
    show it stale data.
    """
    if create:
        _make_room(folder)
    else:
        check_format(folder)
    lock = _locked(folder, write, wait)
    store = None
    try:
        store = _open(folder, write, create)
        result = work(store)
        if write:
            store.flush()
        return result
    except KgevalError as error:
        # Its traceback would keep the store open.
        raise error.with_traceback(None) from None
    except (OSError, RuntimeError) as error:
        # Python's own errors, such as those of the file that an export goes to, have a number. Oxigraph's have none.
        if not write and getattr(error, "errno", None) is not None:
            raise
        remedy = "Check the free space, and try again. If it is damaged, restore it from an export."
        raise KgevalError(f"can't be used ({error.with_traceback(None)})", remedy, folder) from None
    finally:
        del store
        if write:
            # The bulk loader leaves its files behind when it fails or is killed.
            for leftover in (folder / _DATA).glob("bulk-*.sst"):
                leftover.unlink()
        lock.release()


def is_store(folder: Path) -> bool:
    return (folder / _MARKER).is_file()


def refuse_newer(version: object, place: File) -> None:
    if not isinstance(version, int) or version > FORMAT_VERSION:
        problem = f"is in store format {version}, and this kgeval reads up to format {FORMAT_VERSION}"
        raise KgevalError(problem, "Upgrade kgeval.", place)


def _note_as_input(folder: Path) -> None:
    for part in _PARTS:
        note_input_tree(folder / part)


def _make_room(folder: Path) -> None:
    _note_as_input(folder)
    if folder.exists() and not folder.is_dir():
        raise KgevalError("is a file, not a store", "Give a folder.", folder)
    folder.mkdir(parents=True, exist_ok=True)
    others = {path.name for path in folder.iterdir() if not path.name.startswith(".")} - {_LOCK, _DATA}
    if others and _MARKER not in others:
        raise KgevalError("holds other files, and is not a kgeval store", "Give a new or empty folder.", folder)


def check_format(folder: Path) -> None:
    _note_as_input(folder)
    try:
        version = json.loads((folder / _MARKER).read_bytes())["format"]
    except (FileNotFoundError, NotADirectoryError):
        raise KgevalError("is not a kgeval store", "Make one with `kgeval load INPUT --store DIR`.", folder) from None
    except (ValueError, KeyError, TypeError):
        raise KgevalError("is damaged", "Restore it from a backup.", folder / _MARKER) from None
    refuse_newer(version, folder)


def _locked(folder: Path, write: bool, wait: float) -> "portalocker.Lock":
    import portalocker

    flags = portalocker.LockFlags
    lock = portalocker.Lock(
        folder / _LOCK,
        mode="a" if write or not (folder / _LOCK).exists() else "r",
        timeout=wait,
        check_interval=0.02,
        flags=(flags.EXCLUSIVE if write else flags.SHARED) | flags.NON_BLOCKING,
    )
    try:
        lock.acquire()
    except portalocker.LockException:
        problem = f"is in use by another process, and was not free within {wait:g} s"
        raise KgevalError(problem, "Try again when that one has finished.", folder) from None
    return lock


def _open(folder: Path, write: bool, create: bool) -> Store:
    is_new = create and not (folder / _MARKER).exists()
    if not is_new:
        check_format(folder)
        if not (folder / _DATA).is_dir():
            raise KgevalError(f"has lost its {_DATA} folder", "Restore it from a backup or an export.", folder)
    try:
        store = Store(folder / _DATA) if write else Store.read_only(os.fspath(folder / _DATA))
    except (OSError, RuntimeError) as error:
        remedy = "Check the disk, or restore it from an export."
        raise KgevalError(f"can't be opened ({error})", remedy, folder) from None
    if is_new:
        draft = folder / f".{_MARKER}"
        draft.write_text(json.dumps({"format": FORMAT_VERSION}) + "\n", encoding="utf-8")
        draft.replace(folder / _MARKER)
    return store
