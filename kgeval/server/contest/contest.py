"""One suite, open to runners."""

import io
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kgeval.errors import choose_from
from kgeval.io.folder_lock import locked
from kgeval.io.http.models import read_models
from kgeval.io.text import composed
from kgeval.model.judging import JudgeSettings
from kgeval.read.claims.files import file_of_failed_call
from kgeval.runners.extraction import documents_of, read_extraction_prompt, read_extraction_suite, suite_name
from kgeval.server.contest.database import Database
from kgeval.server.contest.grader import RunGrader
from kgeval.server.contest.hosting import Hosting
from kgeval.server.contest.keys import KEY_VARIABLE, Keys, hashed, new_secret
from kgeval.server.contest.records import Usage
from kgeval.server.contest.refusals import ConflictError, InvalidError
from kgeval.server.contest.runs import Runs
from kgeval.server.contest.submissions import delivery_of

LONGEST_NAME = 100


class Contest:
    """It keeps the suite's documents and not its gold, which the grader reads for each grading."""

    def __init__(
        self,
        suite: Path,
        data_dir: Path,
        *,
        judge: JudgeSettings,
        max_claims: int,
        prompt: Path | None = None,
        models: Path | None = None,
    ) -> None:
        gold = read_extraction_suite(suite)
        tiers = sorted({each.tier for each in gold.gold.documents.values() if each.tier} - {"full"})
        registered = read_models(models) if models else {}
        self.name = suite_name(gold)
        self.tiers = {tier: documents_of(gold, tier) for tier in (*tiers, "full")}
        self.prompt = read_extraction_prompt(prompt)
        self.judge_name = judge.name
        self._data_dir = data_dir
        self._max_claims = max_claims
        database = Database(data_dir)
        database.verify()
        self.keys = Keys(database, os.environ.get(KEY_VARIABLE))
        self.runs = Runs(database)
        judge = replace(judge, cache=judge.cache or data_dir / "verdicts.sqlite")
        self.grader = RunGrader(Path(str(gold.gold_file)).resolve(), list(self.tiers), judge, self.runs)
        self.hosting = Hosting(registered, self.prompt, self.runs, self.grader)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the work that the last server left. Two at once would both do it, so the folder is locked."""
        with locked(self._data_dir, "server", "--data-dir"):
            for run in reversed(self.runs.under_way()):
                if run.state == "closed":
                    self.grader.finish(run.id)
                elif run.hosted:
                    self.hosting.carry_on(run)
                else:
                    self.grader.preview(run.id)
            try:
                yield
            finally:
                self.grader.stop()

    def start(self, key_name: str, runner_name: str, tier: str) -> tuple[str, str]:
        """Start a run, and return its id and its token, which can't be had again."""
        if not runner_name.strip() or len(runner_name) > LONGEST_NAME or not runner_name.isprintable():
            raise InvalidError("runner_name is not usable", f"Give one line of up to {LONGEST_NAME} characters.")
        token, documents = new_secret("kgr"), self.tiers[self.known_tier(tier)]
        return self.runs.start(runner_name, tier, documents, key_name, token_hash=hashed(token)), token

    def start_hosted(self, key_name: str, model: str, tier: str) -> str:
        return self.hosting.start(model, tier, self.tiers[self.known_tier(tier)], key_name)

    def submit(self, run_id: str, slug: str, claims_json: str, usage: Usage) -> bool:
        """Keep a document's claims. Return False if the same claims had come before."""
        # The run's own slug, since it becomes the name of a file.
        slug = self.runs.assignment(run_id, composed(slug)).slug
        is_new = self.runs.deliver(run_id, slug, delivery_of(slug, claims_json, usage, self._max_claims))
        self.grader.preview(run_id)
        return is_new

    def claims_archive(self, run_id: str) -> bytes:
        """Return a ZIP of the files that a finished run was graded on. Of a failed call, it gives only the kind."""
        if self.runs.get(run_id).state != "finished":
            raise ConflictError("This run is not finished", "Its claims are shown once it is.")
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for each in self.runs.assignments(run_id):
                if each.delivery:
                    failure = each.delivery.failure
                    text = file_of_failed_call(each.slug, failure) if failure else each.delivery.claims_file
                    archive.writestr(f"claims/{each.slug}.json", text)
        return buffer.getvalue()

    def known_tier(self, tier: str) -> str:
        if tier not in self.tiers:
            raise InvalidError("There is no such tier", choose_from(tier, self.tiers, "tiers"))
        return tier
