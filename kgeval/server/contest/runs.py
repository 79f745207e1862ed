"""Runs as they are stored, and the steps that a run may take."""

import secrets
import time
from collections.abc import Sequence

import msgspec

from kgeval.model.claims import Document
from kgeval.model.output.redacted import RedactedReport
from kgeval.server.contest.database import Database
from kgeval.server.contest.keys import matches
from kgeval.server.contest.records import Assignment, Delivery, RunRecord
from kgeval.server.contest.refusals import ConflictError, NotFoundError, UnauthorisedError

_RUNS = """
    SELECT id, runner_name, tier, model, state, started_at, finished_at, totals,
           (SELECT count(*) FROM assignments WHERE run = id) AS documents,
           (SELECT count(received_at) FROM assignments WHERE run = id) AS submitted,
           (SELECT coalesce(max(coalesce(received_at, sent_at)), started_at) FROM assignments WHERE run = id)
               AS active_at,
           (SELECT cause FROM stops WHERE run = id) AS stop_cause
    FROM runs"""
_ASSIGNMENTS = """
    SELECT slug, text, sent_at, received_at, delivery FROM assignments JOIN texts ON hash = text_hash WHERE run = ?"""


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def start(
        self,
        runner_name: str,
        tier: str,
        documents: Sequence[Document],
        key_name: str,
        *,
        token_hash: str | None = None,
        model: str | None = None,
        recipe: str | None = None,
    ) -> str:
        """Store a new run, and return its id. An agent's has a token; a hosted one, a model and a digest of its use."""
        run_id = secrets.token_hex(8)
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, 'open', ?, NULL, NULL)",
                (run_id, runner_name, tier, model, key_name, token_hash, recipe, time.time()),
            )
            for each in documents:
                connection.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (each.sha256, each.text))
                connection.execute(
                    "INSERT INTO assignments (run, slug, text_hash) VALUES (?, ?, ?)", (run_id, each.slug, each.sha256)
                )
        return run_id

    def get(self, run_id: str) -> RunRecord:
        if runs := self._runs("id = ?", run_id):
            return runs[0]
        raise NotFoundError("There is no such run", "Check the run's id.")

    def every(self) -> list[RunRecord]:
        return self._runs("1")

    def finished(self) -> list[RunRecord]:
        return self._runs("state = 'finished'")

    def under_way(self) -> list[RunRecord]:
        return self._runs("state IN ('open', 'closed')")

    def of_model(self, name: str) -> list[RunRecord]:
        return self._runs("model = ?", name)

    def recipe(self, run_id: str) -> str:
        return str(self._database.rows("SELECT recipe FROM runs WHERE id = ?", run_id)[0][0])

    def authorise(self, run_id: str, token: str) -> None:
        rows = self._database.rows("SELECT token_hash FROM runs WHERE id = ?", self.get(run_id).id)
        if not matches(token, rows[0][0]):
            remedy = "Send 'Authorization: Bearer' with the run_token that came with this run_id."
            raise UnauthorisedError("The run token is missing or not valid", remedy)

    def assignments(self, run_id: str) -> list[Assignment]:
        return self._database.records(Assignment, f"{_ASSIGNMENTS} ORDER BY slug", run_id)

    def assignment(self, run_id: str, slug: str) -> Assignment:
        if found := self._database.records(Assignment, f"{_ASSIGNMENTS} AND slug = ?", run_id, slug):
            return found[0]
        raise NotFoundError("This run has no document of that slug", "Send the slug that /next gave.")

    def next(self, run_id: str) -> Assignment | None:
        """Return the first document without an answer. Its clock starts when it is first asked for."""
        query = f"{_ASSIGNMENTS} AND received_at IS NULL ORDER BY slug LIMIT 1"
        with self._database.transaction():
            waiting = self._database.records(Assignment, query, run_id)
            if not waiting or self.get(run_id).state != "open":
                return None
            self.mark_sent(run_id, waiting[0].slug)
            return waiting[0]

    def mark_sent(self, run_id: str, slug: str) -> None:
        statement = "UPDATE assignments SET sent_at = ? WHERE run = ? AND slug = ? AND sent_at IS NULL"
        self._database.change(statement, time.time(), run_id, slug)

    def deliver(self, run_id: str, slug: str, delivery: Delivery) -> bool:
        """Store the answer for a document. Return False if the same claims had come before."""
        with self._database.transaction() as connection:
            assignment = self.assignment(run_id, slug)
            if assignment.delivery and assignment.delivery.fingerprint == delivery.fingerprint:
                return False
            if assignment.delivery:
                raise ConflictError("Other claims were submitted for this document", "They stand. Go on with /next.")
            if self.get(run_id).state != "open":
                raise ConflictError("This run is finished", "Start another.")
            if assignment.sent_at is None:
                raise ConflictError("This document has not been handed out", "Fetch it from /next first.")
            connection.execute(
                "UPDATE assignments SET received_at = ?, delivery = ? WHERE run = ? AND slug = ?",
                (time.time(), msgspec.json.encode(delivery), run_id, slug),
            )
        return True

    def close(self, run_id: str) -> None:
        self._database.change("UPDATE runs SET state = 'closed' WHERE id = ? AND state = 'open'", run_id)

    def stop(self, run_id: str, cause: str, detail: str = "") -> None:
        """End a run with no score. Anyone may read the cause, and only the operator the detail."""
        with self._database.transaction() as connection:
            if self._database.change("UPDATE runs SET state = 'stopped' WHERE id = ? AND state != 'finished'", run_id):
                connection.execute("INSERT OR IGNORE INTO stops VALUES (?, ?, ?)", (run_id, cause, detail))

    def stop_detail(self, run_id: str) -> str:
        rows = self._database.rows("SELECT detail FROM stops WHERE run = ?", run_id)
        return str(rows[0][0]) if rows else ""

    def remove(self, run_id: str) -> None:
        with self._database.transaction() as connection:
            for table in ("stops", "reports", "assignments"):
                connection.execute(f"DELETE FROM {table} WHERE run = ?", (run_id,))
            connection.execute("DELETE FROM runs WHERE id = ?", (run_id,))

    def keep_report(self, run_id: str, report: RedactedReport) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO reports VALUES (?, ?)", (run_id, msgspec.json.encode(report)))
            connection.execute(
                "UPDATE runs SET state = 'finished', finished_at = coalesce(finished_at, ?), totals = ? WHERE id = ?",
                (time.time(), msgspec.json.encode(report.totals), run_id),
            )

    def report(self, run_id: str) -> RedactedReport | None:
        rows = self._database.records(dict[str, RedactedReport], "SELECT report FROM reports WHERE run = ?", run_id)
        return rows[0]["report"] if rows else None

    def _runs(self, condition: str, *values: object) -> list[RunRecord]:
        """Return the runs that meet an SQL condition, the newest first."""
        return self._database.records(RunRecord, f"{_RUNS} WHERE {condition} ORDER BY started_at DESC", *values)
