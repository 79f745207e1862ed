"""The folder in which a run keeps what it has done, so that it can resume."""

import hashlib
import json
import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.io.folder_lock import locked
from kgeval.io.output import write_text
from kgeval.io.text import read_text
from kgeval.model.files import AnyPath
from kgeval.model.output.report import to_json

FORMAT = 1
RunKind = Literal["extract", "answers", "wiki"]
Kept = TypeVar("Kept")

_log = logging.getLogger(__name__)


class _Header(Struct):
    format: int


class RunFolder:
    def __init__(self, path: Path, kind: RunKind) -> None:
        self.path, self.kind = path, kind
        self.manifest = path / "run.json"
        self.calls = path / "calls"
        self.claims = path / "claims"
        self.answers = path / "answers.jsonl"
        self.wiki = path / "wiki"
        self.first_wiki = path / "first"
        self.first_wiki_draft = path / ".first.part"
        self.wiki_answers = path / "answers.json"

    @property
    def contents(self) -> list[Path]:
        """Return the run's paths that exist. Those that say what is done come first, and so are removed first."""
        paths = {
            "extract": (self.calls, self.claims),
            "answers": (self.calls, self.answers),
            "wiki": (self.calls, self.first_wiki, self.wiki, self.first_wiki_draft, self.wiki_answers),
        }[self.kind]
        return [path for path in paths if path.exists()]

    def kept(self, name: str, shape: type[Kept]) -> Kept | None:
        path = self._call_file(name)
        return _read(path, shape, "a kept call", "Delete it, and the call is made again.") if path.exists() else None

    def keep(self, name: str, call: Struct) -> None:
        write_text(self._call_file(name), to_json(call))

    def clear(self) -> None:
        for path in self.contents:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()

    def note_reuse(self, what: str) -> None:
        _log.warning("%s from the earlier run in %s. If the system has changed since, pass --fresh.", what, self.path)

    def _call_file(self, name: str) -> Path:
        plain = _plain(name)
        suffix = "" if plain == name else f"-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
        return self.calls / f"{plain}{suffix}.json"


def default_folder(kind: RunKind, model: str | None = None) -> Path:
    return Path("kgeval-run", kind, "" if model is None else _plain(model))


@contextmanager
def open_run(path: AnyPath, kind: RunKind, settings: Mapping[str, Any], fresh: bool) -> Iterator[RunFolder]:
    """Lock a run's folder, and start or resume the run. `settings` must stay the same for it to resume."""
    folder, recipe = RunFolder(Path(path), kind), {"format": FORMAT, "kind": kind, **settings}
    with locked(folder.path, "run", "--out"):
        earlier = _earlier_recipe(folder)
        if fresh or not (folder.calls.exists() or folder.first_wiki.exists()):
            folder.clear()
            write_text(folder.manifest, to_json(recipe))
        elif differing := [name for name, value in json.loads(to_json(recipe)).items() if earlier.get(name) != value]:
            problem = f"holds a run with another {' and '.join(differing)}"
            raise KgevalError(problem, "Give another --out, or --fresh to discard that run.", path)
        yield folder


def _earlier_recipe(folder: RunFolder) -> dict[str, Any]:
    """Return the earlier run's settings. Raise if a new run would remove or replace what no run left there."""
    if not folder.manifest.exists():
        if found := folder.contents:
            raise KgevalError(f"has '{found[0].name}', which no run left there", "Give another --out.", folder.path)
        return {}
    complaint = ("a run's record", "Give another --out.")
    if (stored := _read(folder.manifest, _Header, *complaint).format) > FORMAT:
        problem = f"has format {stored}, and this kgeval reads up to {FORMAT}"
        raise KgevalError(problem, "Upgrade kgeval, or give another --out.", folder.manifest)
    recipe = _read(folder.manifest, dict[str, Any], *complaint)
    if recipe.get("kind") != folder.kind:
        raise KgevalError("holds a run of another kind", "Give another --out.", folder.path)
    return recipe


def _read(path: Path, shape: type[Kept], noun: str, remedy: str) -> Kept:
    try:
        return msgspec.json.decode(read_text(path), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise KgevalError(f"is not {noun} ({error})", remedy, path) from None


def _plain(name: str) -> str:
    """Return a name as one safe part of a path. Fifty characters of any script fit a file's name."""
    return re.sub(r"[^\w .-]+|^\.", "-", name)[:50] or "-"
