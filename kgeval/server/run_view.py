"""A run and its calls, arranged for a reader."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from kgeval.io.syntax.replies import text_of_message
from kgeval.model.output.redacted import AnnotatedDocument, DocumentScore, RedactedReport
from kgeval.model.output.support import verdict_count
from kgeval.reports.html.documents import ShownDocument
from kgeval.reports.html.entries import Listing
from kgeval.reports.html.headline import TRUE, Answer, gold_answer, support_answer
from kgeval.reports.html.listing import listing_of
from kgeval.server.contest.records import Assignment, Delivery, RunRecord


class DocumentRow(NamedTuple):
    assignment: Assignment
    # Such as "submitted" or "call failed".
    state: str
    # Both are None until the run is finished.
    score: DocumentScore | None
    graded: AnnotatedDocument | None


class RunView(NamedTuple):
    # The worst first, once they have scores.
    rows: list[DocumentRow]
    answers: Sequence[Answer] = ()
    listing: Listing | None = None


class Call(NamedTuple):
    """What was sent for one document, and what the model or the agent wrote. It has nothing else of the endpoint's."""

    settings: dict[str, Any]
    messages: list[dict[str, str]]
    reply: str | None
    was_cut: bool = False


class Gap(NamedTuple):
    """What one dimension or document cost each of two runs."""

    name: str
    first: float
    second: float


def run_view(run: RunRecord, assignments: Sequence[Assignment], report: RedactedReport | None) -> RunView:
    if report is None:
        return RunView([DocumentRow(each, _state(run, each, None), None, None) for each in assignments])
    totals = report.totals
    scores = {each.slug: each for each in totals.by_document}
    graded = {each.slug: each for each in report.documents}
    rows = [
        DocumentRow(each, _state(run, each, graded.get(each.slug)), scores.get(each.slug), graded.get(each.slug))
        for each in assignments
    ]
    rows.sort(key=lambda row: -row.score.lost if row.score else 0)
    truth = Answer(TRUE, "Not measured.", "No claim was held against a source.")
    if totals.support and verdict_count(totals.support):
        truth = support_answer(totals.support)
    documents = [ShownDocument(each.slug, each.text, each.claims) for each in report.documents]
    findings = [finding for each in report.documents for finding in each.findings]
    return RunView(rows, (truth, gold_answer(totals.dimensions["coverage"])), listing_of(documents, findings))


def gaps_between(first: RunRecord, second: RunRecord) -> dict[str, list[Gap]]:
    """Return the "dimensions" and the "documents" of two finished runs, each with the widest gap first."""
    totals = [run.totals for run in (first, second) if run.totals]
    return {
        "dimensions": _gaps(*(each.lost for each in totals)),
        "documents": _gaps(*({score.slug: score.lost for score in each.by_document} for each in totals)),
    }


def _gaps(first: Mapping[str, float], second: Mapping[str, float]) -> list[Gap]:
    gaps = [Gap(name, first.get(name, 0), second.get(name, 0)) for name in {**first, **second}]
    return sorted(gaps, key=lambda gap: -abs(gap.first - gap.second))


def call_of(delivery: Delivery, is_hosted: bool) -> Call:
    if not is_hosted:
        return Call({}, [], _one_claim_a_line(delivery.reply or ""))
    settings = msgspec.json.decode(delivery.request or "{}")
    messages = settings.pop("messages", [])
    if delivery.error or delivery.reply is None:
        return Call(settings, messages, None)
    choice = msgspec.json.decode(delivery.reply)["choices"][0]
    return Call(settings, messages, text_of_message(choice["message"]), choice.get("finish_reason") == "length")


def _one_claim_a_line(reply: str) -> str:
    """Return an array that came on one line with a line for each claim, and any other reply as it is."""
    if "\n" in reply.strip():
        return reply
    try:
        claims = msgspec.json.decode(reply, type=list[msgspec.Raw])
    except msgspec.DecodeError:
        return reply
    return "[" + ",\n ".join(bytes(claim).decode() for claim in claims) + "]"


def _state(run: RunRecord, assignment: Assignment, graded: AnnotatedDocument | None) -> str:
    if assignment.delivery is None and run.state == "open":
        return "out" if assignment.sent_at else "waiting"
    if assignment.delivery is None:
        return "not submitted"
    if assignment.delivery.error:
        return "call failed"
    return "no claims" if graded and not graded.claims else "submitted"
