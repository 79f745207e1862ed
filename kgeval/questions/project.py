"""A benchmark in the making: its config, its store, and whether each stage's files are up to date."""

import hashlib
import logging
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.formats.text import AnyPath, read_text
from kgeval.graph.store_folder import is_store
from kgeval.model.changes import Change
from kgeval.questions import store
from kgeval.questions.config import BUNDLED, SNAPSHOT_KEYS, read_config
from kgeval.questions.corpus import Article, read_corpus
from kgeval.questions.files import read_json, write_json
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.snapshot import COLLECTED, read_snapshot

OUTPUTS = {"saliency": "cat2relations.jsonl", "select": "selected_items.jsonl", "build": "items.jsonl"}

_UNFINISHED = "unfinished"

_log = logging.getLogger(__name__)


class Project:
    def __init__(self, config: AnyPath, work_dir: AnyPath | None = None) -> None:
        self.config_file = Path(config)
        self.config = read_config(self.config_file)
        self.folder = Path(work_dir or self.config.work_dir)
        self.store = self.folder / "store"
        self.snapshot = {key: Path(path) for key in SNAPSHOT_KEYS if (path := getattr(self.config, key))}

    @cached_property
    def corpus(self) -> list[Article]:
        if self.config.corpus:
            return read_corpus(Path(self.config.corpus))
        if (self.folder / "corpus.jsonl").exists():
            return read_corpus(self.folder / "corpus.jsonl")
        raise KgevalError("names no corpus", "Set `corpus` to a file of titles and categories.", self.config_file)

    @cached_property
    def knowledge(self) -> Knowledge:
        self._update_store()
        return store.recall(self.store)

    def keep(self, known: Knowledge, only_titles: set[str] | None = None) -> list[Change]:
        self._stamp("store", _UNFINISHED)
        changes = store.keep(known, self.store, only_titles)
        self._stamp("store", self._snapshot_digest)
        vars(self).pop("knowledge", None)
        return changes

    def read_snapshot(self) -> Knowledge:
        """The files that the config names; for the rest, the store's knowledge or the files of MUSART's collect."""
        if "triples" not in self.snapshot and is_store(self.store):
            return read_snapshot(self.snapshot, store.recall(self.store))
        collected = {key: self.folder / name for key, name in COLLECTED.items() if (self.folder / name).exists()}
        files = collected | self.snapshot
        if "triples" not in files:
            raise self._first("collect", "has no statements yet", self.folder)
        for key in (key for key in ("title2qid", "pid2label") if key not in files):
            raise KgevalError(f"the snapshot has no `{key}`", f"Set `{key}` beside `triples`.", self.config_file)
        return read_snapshot(files, Knowledge())

    def output(self, stage: str) -> Path:
        return self.folder / OUTPUTS[stage]

    def result_of(self, stage: str) -> Path:
        """A stage's file, unless it is missing or stale. One that kgeval did not write is taken as it is."""
        if not self.output(stage).exists():
            raise self._first(stage, "does not exist", self.output(stage))
        if stage in self._stamps() and self._stamps()[stage] != self._inputs(stage):
            raise self._first(stage, "was made from other settings or data", self.output(stage))
        return self.output(stage)

    def finished(self, stage: str) -> None:
        self._stamp(stage, self._inputs(stage))

    def _update_store(self) -> None:
        stamp = self._stamps().get("store")
        if stamp == _UNFINISHED and "triples" not in self.snapshot:
            raise self._first("collect", "was left half loaded", self.store)
        # What a file took the place of is no longer open in the store.
        removed = sorted(set((stamp or "").split()[1:]) - self.snapshot.keys())
        if removed and "triples" not in self.snapshot:
            raise self._first("collect", f"was loaded with `{removed[0]}`, which is no longer set", self.store)
        if not is_store(self.store) or stamp != self._snapshot_digest:
            known = self.read_snapshot()
            _log.info("Loading the snapshot into %s.", self.store)
            self.keep(known)

    @cached_property
    def _snapshot_digest(self) -> str:
        digests = {}
        for key, path in self.snapshot.items():
            if not path.is_file():
                raise KgevalError("is not a file", f"Check `{key}` in {self.config_file}.", path)
            with path.open("rb") as file:
                digests[key] = hashlib.file_digest(file, "sha256").hexdigest()
        return " ".join([_digest(digests), *digests])

    def _inputs(self, stage: str) -> str:
        """A digest of what a stage's result depends on, wherever the files are."""
        self._update_store()
        config, blocklist = self.config, self.config.saliency.generic_relations
        blocked = read_text(Path(blocklist)) if blocklist and blocklist != BUNDLED else blocklist
        inputs = [store.last_change(self.store), self.corpus, replace(config.saliency, generic_relations=blocked)]
        if stage != "saliency":
            inputs.append(config.select)
        if stage == "build":
            inputs += [config.build.n_icl, config.build.seed]
        return _digest(inputs)

    def _stamps(self) -> dict[str, str]:
        path = self.folder / "stages.json"
        return read_json(path, dict[str, str], "Delete it.") if path.exists() else {}

    def _stamp(self, stage: str, digest: str) -> None:
        write_json(self.folder / "stages.json", self._stamps() | {stage: digest})

    def _first(self, command: str, problem: str, place: Path) -> KgevalError:
        return KgevalError(problem, f"Run `kgeval questions --config {self.config_file} {command}` first.", place)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]
