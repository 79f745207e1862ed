"""The file that gives a working folder's format version, and what each result in it was made from."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.questions.folder.files import read_json, write_json
from kgeval.questions.values import ENTITIES_ONLY, AnswerKind

# Of the whole folder: this file, the stages' files, the kept replies, and the literals in the store.
FORMAT_VERSION = 1

_NAME = "kgeval-questions.json"
_REMEDY = "Restore it from a backup; or delete it, and run collect and run again."


class _Version(Struct, frozen=True):
    format: int


class Result(Struct, frozen=True):
    # A digest of the data and settings, and the hash of the stage's file.
    inputs: str
    output: str


class State(_Version, frozen=True):
    loading: bool = False
    # The hash of each snapshot file in the store, by its key in the config. None until the first load.
    snapshot: dict[str, str] | None = None
    # What the last fetch kept.
    answer_kinds: tuple[AnswerKind, ...] = ENTITIES_ONLY
    # None for a stage that started to write and did not finish.
    stages: dict[str, Result | None] = {}


class Manifest:
    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        if folder.exists() and not folder.is_dir():
            raise KgevalError("is a file, not a working folder", "Set `work_dir` or --work-dir to a folder.", folder)
        if not self._path.exists():
            write_json(self._path, State(FORMAT_VERSION))
        version = read_json(self._path, _Version, _REMEDY).format
        if version > FORMAT_VERSION:
            problem = f"is a working folder of format {version}, and this kgeval reads up to format {FORMAT_VERSION}"
            raise KgevalError(problem, "Upgrade kgeval.", folder)

    @property
    def state(self) -> State:
        return read_json(self._path, State, _REMEDY)

    def record(self, **changes: Any) -> None:
        write_json(self._path, replace(self.state, **changes))

    def record_stage(self, stage: str, result: Result | None) -> None:
        self.record(stages=self.state.stages | {stage: result})
