"""The builder's public surface: one method for each subcommand of `kgeval questions`."""

from collections.abc import Callable
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import optional_path
from kgeval.model.files import AnyPath
from kgeval.questions import starter
from kgeval.questions.export.folder import export
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.stages import articles, audit, augment, build, collect, repro, saliency, selection
from kgeval.questions.summary import Summary


class QuestionProject:
    """A question benchmark: a config file and its working folder. Each method reads both afresh."""

    def __init__(self, config: AnyPath, *, work_dir: AnyPath | None = None) -> None:
        self._config = Path(config)
        self._work_dir = optional_path(work_dir)

    @property
    def items_file(self) -> Path:
        """The built questions, for `kgeval.check` and `kgeval.run_answers`. Raises if they are missing or stale."""
        return self._open().result_of("build")

    def init(self, *, corpus: AnyPath | None = None, contact: str | None = None) -> Summary:
        """Write a commented config, with thresholds that suit the corpus."""
        return starter.init(self._config, optional_path(corpus), contact, self._work_dir)

    def collect(self, *, limit: int | None = None) -> Summary:
        """Fetch the titles' statements into the store, or load the snapshot."""
        return collect.collect(self._open(), _checked(limit))

    def saliency(self) -> Summary:
        """Find the relations that are typical of each domain."""
        return saliency.saliency(self._open())

    def select(self) -> Summary:
        """Apply the filters."""
        return selection.select(self._open())

    def build(self) -> Summary:
        """Write the questions, their gold and their exemplars."""
        return build.build(self._open())

    def run(self) -> Summary:
        """Do saliency, select and build."""
        return build.run(self._open())

    def audit(self, *, guessable_from: float = audit.GUESSABLE_FROM) -> Summary:
        """Report visible answers, guessable pairs, doubtful aliases and ended answers."""
        return audit.audit(self._open(), guessable_from)

    def repro_check(self, against: AnyPath) -> Summary:
        """Compare this build with another's items.jsonl. It has not passed if they differ."""
        return repro.repro_check(self._open(), Path(against))

    def export(self, to: str, output: AnyPath, *, name: str | None = None, items: AnyPath | None = None) -> Summary:
        """Write a folder for `lm-eval` or `inspect` to run, or a `dataset`. `items` replaces the built questions."""
        return export(self._open(), to, Path(output), name, optional_path(items))

    def fetch_articles(self, *, limit: int | None = None) -> Summary:
        """Fetch the corpus's articles, for augment."""
        return articles.fetch_articles(self._open(), _checked(limit))

    def augment(
        self,
        *,
        limit: int | None = None,
        extract_only: bool = False,
        dry_run: bool = False,
        retry_unreadable: bool = False,
        approve: Callable[[Summary], bool] | None = None,
    ) -> Summary:
        """Add the answers that each article gives. `approve` is given the cost, and asked before any call."""
        return augment.augment(
            self._open(),
            _checked(limit),
            extract_only=extract_only,
            dry_run=dry_run,
            retry_unreadable=retry_unreadable,
            approve=approve,
        )

    def _open(self) -> Workspace:
        return Workspace(self._config, self._work_dir)


def _checked(limit: int | None) -> int | None:
    if limit is not None and limit < 1:
        raise KgevalError(f"the limit is {limit}", "Give 1 or more, or no limit.")
    return limit
