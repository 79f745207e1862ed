"""One suite, open to runners."""

import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import portalocker

from kgeval.contest.database import Database
from kgeval.contest.hosting import Hosting
from kgeval.contest.keys import KEY_VARIABLE, Keys, hashed, new_secret
from kgeval.contest.records import Delivery, Usage
from kgeval.contest.referee import Referee
from kgeval.contest.refusals import ConflictError, InvalidError
from kgeval.contest.runs import Runs
from kgeval.errors import KgevalError, choose_from
from kgeval.evaluation.extraction import documents_of, read_extraction_suite, read_prompt, suite_name
from kgeval.evaluation.signature import digest
from kgeval.formats.claims import file_of_reply
from kgeval.formats.models import read_models
from kgeval.formats.text import composed
from kgeval.model.judging import JudgeSettings

LONGEST_NAME = 100


class Contest:
    """It keeps the suite's documents and not its gold, which the referee reads for each grading."""

    def __init__(
        self, suite: Path, data_dir: Path, judge: JudgeSettings, prompt: Path | None = None, models: Path | None = None
    ) -> None:
        gold = read_extraction_suite(suite)
        tiers = sorted({each.tier for each in gold.gold.documents.values() if each.tier} - {"full"})
        registered = read_models(models) if models else {}
        self.name = suite_name(gold)
        self.tiers = {tier: documents_of(gold, tier) for tier in (*tiers, "full")}
        self.prompt = read_prompt(prompt)
        self.judge_name = judge.name
        self._data_dir = data_dir
        database = Database(data_dir)
        self.keys = Keys(database, os.environ.get(KEY_VARIABLE))
        self.runs = Runs(database)
        self.referee = Referee(gold.gold_file.resolve(), judge, self.runs)
        self.hosting = Hosting(registered, self.prompt, self.runs, self.referee)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the work that the last server left. Two at once would both do it, so the folder is locked."""
        with (self._data_dir / "server.lock").open("a") as lock:
            try:
                portalocker.lock(lock, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING)
            except portalocker.LockException:
                remedy = "Stop it, or give another --data-dir."
                raise KgevalError("is in use by another server", remedy, self._data_dir) from None
            for run in self.runs.under_way():
                if run.state == "closed":
                    self.referee.finish(run.id)
                elif run.model is not None:
                    self.hosting.carry_on(run)
                else:
                    self.referee.preview(run.id)
            try:
                yield
            finally:
                self.referee.stop()

    def start(self, key_name: str, runner_name: str, tier: str) -> tuple[str, str]:
        """The run's id, and its token, which can't be had again."""
        if not runner_name.strip() or len(runner_name) > LONGEST_NAME or not runner_name.isprintable():
            raise InvalidError("runner_name is not usable", f"Give one line of up to {LONGEST_NAME} characters.")
        token, documents = new_secret("kgr"), self.tiers[self.known_tier(tier)]
        return self.runs.start(runner_name, tier, documents, key_name, token_hash=hashed(token)), token

    def start_hosted(self, key_name: str, model: str, tier: str) -> str:
        return self.hosting.start(model, tier, self.tiers[self.known_tier(tier)], key_name)

    def submit(self, run_id: str, slug: str, claims_json: bytes, usage: Usage) -> bool:
        """False if the same claims had come before. They are graded as written, so that 1.10 stays 1.10."""
        try:
            written = claims_json.decode()
            claims = json.loads(written)
            fingerprint = digest(json.dumps(claims, sort_keys=True))
        except (ValueError, RecursionError):
            raise InvalidError(
                "claims can't be read", "Send UTF-8 JSON, with no huge number or deep nesting."
            ) from None
        if not isinstance(claims, list | str):
            raise InvalidError("claims is not an array", "Send an array of claims, or a model's reply as a string.")
        slug, reply = composed(slug), claims if isinstance(claims, str) else written
        delivery = Delivery(claims_file=file_of_reply(slug, reply), fingerprint=fingerprint, usage=usage, reply=reply)
        is_new = self.runs.deliver(run_id, slug, delivery)
        self.referee.preview(run_id)
        return is_new

    def claims_archive(self, run_id: str) -> bytes:
        """A ZIP of the very files that a finished run was graded on."""
        if self.runs.get(run_id).state != "finished":
            raise ConflictError("This run is not finished", "Its claims are shown once it is.")
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for each in self.runs.assignments(run_id):
                if each.delivery:
                    archive.writestr(f"claims/{each.slug}.json", each.delivery.claims_file)
        return buffer.getvalue()

    def known_tier(self, tier: str) -> str:
        if tier not in self.tiers:
            raise InvalidError("There is no such tier", choose_from(tier, self.tiers, "tiers"))
        return tier
