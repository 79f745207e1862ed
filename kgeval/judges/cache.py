"""Verdicts kept in SQLite, so that a rerun is free and identical, and needs no network."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.model.judging import JudgeRequest, JudgeResponse, MatchRequest, ModelRequest

DEFAULT_CACHE = Path(".kgeval") / "verdicts.sqlite"
_FORMAT = 1


class VerdictCache:
    def __init__(self, path: Path, judge: object, claims_judge: object = None) -> None:
        """Each judge is given by its signature: the model, and the prompt or the thresholds."""
        self._path = path
        self._judge = _digest(judge)
        self._claims_judge = _digest(claims_judge)

    def knows_the_judge(self) -> bool:
        if not self._path.exists():
            return False
        with self._connection() as database:
            return bool(
                database.execute(
                    "SELECT 1 FROM verdicts WHERE judge IN (?, ?)", [self._judge, self._claims_judge]
                ).fetchone()
            )

    def find(self, questions: Iterable[ModelRequest], earlier: bool = False) -> dict[ModelRequest, JudgeResponse]:
        """With `earlier`, look for verdicts on answers where release 1.0 kept them: with those on anchors."""
        if not self._path.exists():
            return {}
        with self._connection() as database:
            select = "SELECT ruling FROM verdicts WHERE judge = ? AND question = ?"
            rows = {each: database.execute(select, self._key(each, earlier)).fetchone() for each in questions}
        return {question: msgspec.json.decode(row[0], type=JudgeResponse) for question, row in rows.items() if row}

    def keep(
        self, rulings: Iterable[tuple[ModelRequest, JudgeResponse]]
    ) -> Iterator[tuple[ModelRequest, JudgeResponse]]:
        """Pass the rulings on, keeping each as it comes, so that a killed run has not paid in vain."""
        with self._connection() as database:
            for question, ruling in rulings:
                if ruling.yes is not None or ruling.is_unsure:
                    row = [*self._key(question), msgspec.json.encode(ruling).decode()]
                    database.execute("INSERT OR IGNORE INTO verdicts VALUES (?, ?, ?)", row)
                yield question, ruling

    def _key(self, request: ModelRequest, earlier: bool = False) -> tuple[str, str]:
        if isinstance(request, JudgeRequest) and (earlier or request.kind != "answer"):
            return self._judge, _digest(request)
        return self._claims_judge, _digest(
            replace(request, earlier=()) if isinstance(request, MatchRequest) else request
        )

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > _FORMAT:
                    raise KgevalError(f"is a verdict cache of format {version}", "Upgrade kgeval.", self._path)
                if version < _FORMAT:
                    columns = "judge TEXT, question TEXT, ruling TEXT, PRIMARY KEY (judge, question)"
                    database.executescript(
                        f"CREATE TABLE IF NOT EXISTS verdicts ({columns}); PRAGMA user_version = {_FORMAT}"
                    )
                yield database
        except sqlite3.Error as error:
            raise KgevalError(
                f"can't be used as the verdict cache ({error})", "Give another with --judge-cache.", self._path
            ) from None


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:32]
