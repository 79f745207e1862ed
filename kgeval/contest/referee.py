"""Grade runs with `kgeval check`. This is the one part of the contest that sees a full report."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.contest.records import Assignment
from kgeval.contest.refusals import ConflictError, UnavailableError
from kgeval.contest.runs import Runs
from kgeval.evaluation.check import check
from kgeval.evaluation.redaction import redact
from kgeval.evaluation.signature import signature
from kgeval.formats.claims import read_claims
from kgeval.formats.output import write_text
from kgeval.matching.judges.panel import Panel
from kgeval.model.claims import Document
from kgeval.model.judging import JudgeSettings
from kgeval.model.redacted import RedactedReport, Totals
from kgeval.model.report import Counts
from kgeval.model.results import CheckResult
from kgeval.model.suite import Extensions

_log = logging.getLogger(__name__)


class Provisional(NamedTuple):
    """The score of an unfinished run on the documents graded so far, by the rules alone."""

    score: float
    documents: int


class Referee:
    def __init__(self, gold_file: Path, judge: JudgeSettings, runs: Runs) -> None:
        # A judge that can't be used should stop the server now, and not the first run at its end.
        Panel(judge)
        self._gold_file = gold_file
        self._judge = judge
        self._runs = runs
        # One at a time: the SPARQL parser under pySHACL is not safe across threads.
        self._queue = ThreadPoolExecutor(1, "referee")
        self._previews_due: set[str] = set()
        self._results_so_far: dict[str, list[CheckResult]] = {}
        self.provisional: dict[str, Provisional] = {}

    def finish(self, run_id: str) -> Future[Totals]:
        self._runs.close(run_id)
        return self._queue.submit(self._finish, run_id)

    def preview(self, run_id: str) -> None:
        """Bring a run's provisional score up to date, some time soon."""
        if run_id not in self._previews_due:
            self._previews_due.add(run_id)
            self._queue.submit(self._preview, run_id)

    def stop(self) -> None:
        self._queue.shutdown(wait=False, cancel_futures=True)

    def _finish(self, run_id: str) -> Totals:
        run = self._runs.get(run_id)
        # Finishing again gives the judge another try at what it left unscored.
        if run.totals and not (run.totals.counts.unscored and self._judge.name):
            return run.totals
        try:
            report = self._grade(run.tier, self._runs.assignments(run_id))
        except ConflictError:
            if run.totals:
                return run.totals
            raise
        except Exception as error:
            # Not only KgevalError: nobody waits on a hosted run's result, so any other would pass unseen.
            _log.warning("Run %s could not be graded: %s: %s", run_id, type(error).__name__, error)
            remedy = "Its claims are kept. Tell the operator, whose log has the reason, and call /finish again."
            raise UnavailableError("The run could not be graded", remedy) from None
        if run.totals and run.totals.signature != report.totals.signature:
            return run.totals
        self._runs.keep_report(run_id, report)
        self._results_so_far.pop(run_id, None)
        self.provisional.pop(run_id, None)
        return report.totals

    def _grade(self, tier: str, assignments: Sequence[Assignment]) -> RedactedReport:
        documents = [Document(each.slug, each.text) for each in assignments]
        with _claims_folder(assignments) as folder:
            report = check(folder, self._gold_file, tier=tier, judge=self._judge)
            submissions = read_claims(folder)
        if report.signature["corpus"] != signature(None, documents, Extensions(), None)["corpus"]:
            raise ConflictError("The suite's documents have changed since this run began", "Start another run.")
        answered = {each.slug: submissions[each.slug] for each in assignments if each.delivery}
        return redact(report, documents, answered)

    def _preview(self, run_id: str) -> None:
        self._previews_due.discard(run_id)
        if self._runs.get(run_id).state != "open":
            return
        results = self._results_so_far.setdefault(run_id, [])
        graded = {result.document for result in results}
        fresh = [each for each in self._runs.assignments(run_id) if each.delivery and each.slug not in graded]
        if not fresh:
            return
        try:
            with _claims_folder(fresh) as folder:
                report = check(folder, self._gold_file, only=[each.slug for each in fresh])
        except Exception as error:
            _log.warning("Run %s has no provisional score: %s: %s", run_id, type(error).__name__, error)
            return
        results += report.checks
        so_far = build_report(CLAIMS.reweighted(report.signature["weights"]), results, (), Counts(), {})
        self.provisional[run_id] = Provisional(so_far.score, len(graded) + len(fresh))


@contextmanager
def _claims_folder(assignments: Sequence[Assignment]) -> Iterator[Path]:
    files = {each.slug: each.delivery.claims_file for each in assignments if each.delivery}
    with TemporaryDirectory(prefix="kgeval-") as folder:
        # `check` takes an empty folder for a mistake. No claims score the same as no file.
        for slug, text in (files or {assignments[0].slug: "[]"}).items():
            write_text(Path(folder) / f"{slug}.json", text)
        yield Path(folder)
