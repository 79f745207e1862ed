"""Grade runs with `kgeval check`. This is the one part of the contest that sees a full report."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from kgeval.api.check import evaluate
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.model.claims import Document
from kgeval.model.evaluation import Keep
from kgeval.model.files import InMemory
from kgeval.model.gold.suite import Extensions
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.redacted import RedactedReport, Totals
from kgeval.model.output.report import Counts
from kgeval.model.output.results import CheckResult
from kgeval.pipeline.signature import signature
from kgeval.runners.inputs import require_judge
from kgeval.server.contest.records import Assignment, RunRecord
from kgeval.server.contest.redaction import redact
from kgeval.server.contest.refusals import ConflictError, StoppingError, UnavailableError
from kgeval.server.contest.runs import Runs
from kgeval.server.contest.submissions import claims_folder

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class Provisional(NamedTuple):
    """The score of an unfinished run on the documents graded so far, by the rules alone. Failed calls count."""

    score: float
    documents: int


class RunGrader:
    def __init__(self, gold_file: Path, tiers: Collection[str], judge: JudgeSettings, runs: Runs) -> None:
        require_judge(judge)
        self._gold_file = gold_file
        self._tiers = tiers
        self._judge = judge
        self._runs = runs
        # One at a time: the SPARQL parser under pySHACL is not safe across threads.
        self._queue = ThreadPoolExecutor(1, "grader")
        self._grading = False
        self._previews_due: set[str] = set()
        self._results_so_far: dict[str, list[CheckResult]] = {}
        self.provisional: dict[str, Provisional] = {}

    def finish(self, run_id: str) -> Future[Totals]:
        self._runs.close(run_id)
        return self._enqueue(self._finish, run_id)

    def preview(self, run_id: str) -> None:
        """Bring a run's provisional score up to date, some time soon."""
        if run_id not in self._previews_due:
            self._previews_due.add(run_id)
            self._enqueue(self._preview, run_id)

    def stop(self) -> None:
        """Stop grading. Runs still in line are graded at the next start."""
        if self._grading:
            _log.info("Waiting for the run that is being graded.")
        self._queue.shutdown(cancel_futures=True)

    def _enqueue(self, job: Callable[[str], Result], run_id: str) -> Future[Result]:
        try:
            return self._queue.submit(job, run_id)
        except RuntimeError:
            raise StoppingError from None

    def _finish(self, run_id: str) -> Totals:
        self._grading = True
        try:
            return self._totals(self._runs.get(run_id))
        except ConflictError:
            raise
        except Exception as error:
            # Not only KgevalError: nobody waits on a hosted run's result, so any other would pass unseen.
            _log.warning("Run %s could not be graded: %s: %s", run_id, type(error).__name__, error)
            remedy = "Its claims are kept. Tell the operator, whose log has the reason, and call /finish again."
            raise UnavailableError("The run could not be graded", remedy) from None
        finally:
            self._grading = False

    def _totals(self, run: RunRecord) -> Totals:
        # Finishing again gives the judge another try at what it left unscored.
        if run.totals and not (run.totals.counts.unscored and self._judge.name):
            return run.totals
        report = self._grade(run.tier, self._runs.assignments(run.id))
        self._results_so_far.pop(run.id, None)
        self.provisional.pop(run.id, None)
        if run.totals and (report is None or report.totals.signature != run.totals.signature):
            return run.totals
        if report is None:
            cause = "The suite's documents have changed since this run began"
            self._runs.stop(run.id, cause)
            raise ConflictError(cause, "Start another run.")
        self._runs.keep_report(run.id, report)
        return report.totals

    def _grade(self, tier: str, assignments: Sequence[Assignment]) -> RedactedReport | None:
        """Return the run's redacted report, or None if the suite no longer has the documents that it was given."""
        if tier not in self._tiers:
            return None
        documents = [Document(each.slug, each.text) for each in assignments]
        evaluation = evaluate(_claims(assignments), self._gold_file, tier=tier, judge=self._judge, keep=Keep.CLAIMS)
        if evaluation.report.signature["corpus"] != signature(None, documents, Extensions(), None)["corpus"]:
            return None
        return redact(evaluation, [each.slug for each in assignments if each.delivery])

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
            report = evaluate(_claims(fresh), self._gold_file, only=[each.slug for each in fresh]).report
        except Exception as error:
            _log.warning("Run %s has no provisional score: %s: %s", run_id, type(error).__name__, error)
            return
        results += report.checks
        so_far = build_report(CLAIMS.reweighted(report.signature["weights"]), results, (), Counts(), {})
        self.provisional[run_id] = Provisional(so_far.score_range[0], len(graded) + len(fresh))


def _claims(assignments: Sequence[Assignment]) -> InMemory:
    files = {each.slug: each.delivery.claims_file for each in assignments if each.delivery}
    # `check` takes an empty folder for a mistake. No claims score the same as no file.
    return claims_folder(files or {assignments[0].slug: "[]"})
