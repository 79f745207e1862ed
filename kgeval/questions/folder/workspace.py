"""A benchmark in the making: its config, its store, and whether each stage's files are up to date."""

import hashlib
import logging
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace
from propcache import cached_property

from kgeval.errors import KgevalError
from kgeval.graph.store.folder import is_store
from kgeval.io.text import read_text
from kgeval.model.output.changes import Change
from kgeval.questions.config import BUNDLED, SNAPSHOT_KEYS, read_config
from kgeval.questions.folder import store
from kgeval.questions.folder.manifest import Manifest, Result
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.sources.corpus import Article, read_corpus
from kgeval.questions.sources.snapshot import COLLECTED, read_snapshot

# In the order in which the stages run.
OUTPUTS = {"saliency": "cat2relations.jsonl", "select": "selected_items.jsonl", "build": "items.jsonl"}

_log = logging.getLogger(__name__)


class Workspace:
    """It lives for one command, and reads each input once."""

    def __init__(self, config_file: Path, work_dir: Path | None = None) -> None:
        self.config_file = config_file
        self.config = read_config(config_file)
        self.folder = work_dir or Path(self.config.work_dir)
        self.store = self.folder / "store"
        self.templates = Path(self.config.build.templates or self.folder / "templates.csv")
        self.snapshot = {key: Path(path) for key in SNAPSHOT_KEYS if (path := getattr(self.config, key))}
        self._options = ["--config", str(config_file), *(["--work-dir", str(work_dir)] if work_dir else [])]
        self._manifest = Manifest(self.folder)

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
        self._manifest.record(loading=True)
        changes = store.keep(known, self.store, only_titles)
        self._manifest.record(loading=False, snapshot=self.snapshot_digests, answer_kinds=self.config.answer_kinds)
        return changes

    def read_snapshot(self) -> Knowledge:
        """Read the files that the config names; for the rest, the store's knowledge or MUSART's collected files."""
        if "triples" not in self.snapshot and is_store(self.store):
            return read_snapshot(self.snapshot, store.recall(self.store))
        collected = {key: self.folder / name for key, name in COLLECTED.items() if (self.folder / name).exists()}
        files = collected | self.snapshot
        if "triples" not in files:
            raise self._first("collect", "has no statements yet", self.folder)
        for key in ("title2qid", "pid2label"):
            if key not in files:
                raise KgevalError(f"the snapshot has no `{key}`", f"Set `{key}` beside `triples`.", self.config_file)
        return read_snapshot(files, Knowledge())

    def output(self, stage: str) -> Path:
        return self.folder / OUTPUTS[stage]

    def result_of(self, stage: str) -> Path:
        """Return a stage's file, unless it is missing or stale. One that kgeval did not write is taken as it is."""
        path = self.output(stage)
        if fault := self._fault_in(stage):
            earlier = list(OUTPUTS)[: list(OUTPUTS).index(stage)]
            raise self._first("run" if any(map(self._fault_in, earlier)) else stage, fault, path)
        if (result := self._manifest.state.stages.get(stage)) and result.output != _hash_of(path):
            _log.warning("%s has been edited or cut since %s wrote it, and is used as it is.", path, stage)
        return path

    @contextmanager
    def writing(self, stage: str) -> Iterator[Path]:
        """Mark a stage unfinished while it writes: if it is stopped, it may have replaced only some of its files."""
        self._manifest.record_stage(stage, None)
        yield self.output(stage)
        self._manifest.record_stage(stage, Result(self._inputs(stage), _hash_of(self.output(stage))))

    def _fault_in(self, stage: str) -> str | None:
        stages = self._manifest.state.stages
        if not self.output(stage).exists():
            return "does not exist"
        if stage not in stages:
            return None
        if (result := stages[stage]) is None:
            return f"may be out of date, since the last {stage} did not finish"
        return None if result.inputs == self._inputs(stage) else "was made from other settings or data"

    def _update_store(self) -> None:
        state = self._manifest.state
        if "triples" not in self.snapshot:
            if state.loading:
                raise self._first("collect", "was left half loaded", self.store)
            if state.snapshot is not None and not is_store(self.store):
                raise self._first("collect", "is missing", self.store)
            if state.answer_kinds != self.config.answer_kinds:
                raise self._first("collect", "was not collected with these `answer_kinds`", self.store)
            # What a file took the place of is no longer open in the store.
            for key in state.snapshot or ():
                if key not in self.snapshot:
                    raise self._first("collect", f"was loaded with `{key}`, which is no longer set", self.store)
        if state.loading or not is_store(self.store) or state.snapshot != self.snapshot_digests:
            known = self.read_snapshot()
            _log.info("Loading the snapshot into %s.", self.store)
            self.keep(known)

    @cached_property
    def snapshot_digests(self) -> dict[str, str]:
        return {key: _hash_of(path, f"Check `{key}` in {self.config_file}.") for key, path in self.snapshot.items()}

    def _inputs(self, stage: str) -> str:
        """Return a digest of what a stage's result depends on, wherever the files are."""
        self._update_store()
        config, blocklist = self.config, self.config.saliency.generic_relations
        blocked = read_text(Path(blocklist)) if blocklist and blocklist != BUNDLED else blocklist
        inputs = [store.change_times(self.store), self.corpus, replace(config.saliency, generic_relations=blocked)]
        if stage != "saliency":
            inputs.append(config.select)
        if stage == "build":
            templates = read_text(self.templates) if self.templates.exists() else None
            inputs += [config.build.n_icl, config.build.seed, templates]
        return hashlib.sha256(msgspec.json.encode(inputs, order="sorted")).hexdigest()

    def _first(self, command: str, problem: str, place: Path) -> KgevalError:
        return KgevalError(problem, f"Run `kgeval questions {shlex.join(self._options)} {command}` first.", place)


def _hash_of(path: Path, remedy: str = "Check the path.") -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise KgevalError(f"can't be read ({error.strerror})", remedy, path) from error
