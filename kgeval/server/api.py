"""PredaBench's agent protocol, and kgeval's additions to it."""

import asyncio

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from kgeval.server import messages
from kgeval.server.contest.comparing import RunComparison, compare_runs
from kgeval.server.contest.records import Usage
from kgeval.server.contest.standings import rankings
from kgeval.server.incoming import Body, KeyName, OwnRun, TheContest
from kgeval.server.messages import described, parse, reply

PREFIX = "/api/v1/predabench"
router = APIRouter(prefix=PREFIX)


@router.post("/runs", **described(messages.Started, messages.NewRun))
def start_run(contest: TheContest, key_name: KeyName, body: Body) -> Response:
    """The run's token is shown only here."""
    wanted, ignored = parse(body, messages.NewRun)
    run_id, token = contest.start(key_name, wanted.runner_name, wanted.tier)
    return reply(messages.Started(run_id, token, len(contest.tiers[wanted.tier]), ignored))


@router.get("/runs/{run_id}/next", **described(messages.Next))
def next_document(contest: TheContest, own_run: OwnRun) -> Response:
    """The same document until it is submitted. After the last, only `done`."""
    document = contest.runs.next(own_run)
    if document is None:
        return reply(messages.Next(done=True))
    return reply(messages.Next(slug=document.slug, text=document.text, prompt=contest.prompt, done=False))


@router.post("/runs/{run_id}/submit", **described(messages.Accepted, messages.Claims))
def submit_claims(contest: TheContest, own_run: OwnRun, body: Body) -> Response:
    """The same claims again are harmless. Other claims for the same document are refused with 409."""
    sent, ignored = parse(body, messages.Claims)
    usage = Usage(input_tokens=sent.input_tokens, output_tokens=sent.output_tokens, latency_ms=sent.latency_ms)
    is_new = contest.submit(own_run, sent.slug, bytes(sent.claims).decode(), usage)
    run = contest.runs.get(own_run)
    return reply(messages.Accepted(True, not is_new, run.not_submitted, ignored))


@router.post("/runs/{run_id}/finish", **described(messages.Finished))
async def finish_run(request: Request, contest: TheContest, own_run: OwnRun) -> Response:
    """Documents that were not submitted count as failed. It may be called again."""
    # Awaited, so that runs in line for the grader hold none of the threads that answer other requests.
    totals = await asyncio.wrap_future(await run_in_threadpool(contest.grader.finish, own_run))
    run = await run_in_threadpool(contest.runs.get, own_run)
    return reply(
        messages.Finished(
            score=totals.score,
            breakdown=totals.dimensions,
            report_url=str(request.url_for("run_page", run_id=own_run)),
            score_range=totals.score_range,
            interval=totals.interval,
            unscored=totals.counts.unscored,
            not_submitted=run.not_submitted,
            by_document=totals.by_document,
        )
    )


@router.get("/runs/{run_id}", **described(messages.RunStatus))
def run_status(contest: TheContest, run_id: str) -> Response:
    """With the redacted report, once the run is finished."""
    run = contest.runs.get(run_id)
    documents = []
    for each in contest.runs.assignments(run_id):
        usage, error = (each.delivery.usage, each.delivery.failure) if each.delivery else (None, None)
        documents.append(messages.DocumentStatus(each.slug, each.delivery is not None, each.seconds_out, usage, error))
    report = contest.runs.report(run_id)
    return reply(
        messages.RunStatus(run.id, run.runner_name, run.tier, run.hosted, run.state, documents, report, run.stop_cause)
    )


@router.get("/runs/{run_id}/compare/{other_id}", **described(RunComparison))
def compare(contest: TheContest, run_id: str, other_id: str) -> Response:
    """Whether the other run is better or worse than this one by more than chance, paired by document."""
    return reply(compare_runs(contest.runs.get(run_id), contest.runs.get(other_id)))


@router.get("/standings", **described(messages.Standings))
def standings(contest: TheContest) -> Response:
    """One ranking for each tier and signature."""
    return reply(messages.Standings(rankings(contest.runs.finished())))


@router.post("/hosted-runs", **described(messages.HostedRunStarted, messages.NewHostedRun))
def start_hosted_run(request: Request, contest: TheContest, key_name: KeyName, body: Body) -> Response:
    """The server calls a model that its operator registered."""
    wanted, _ = parse(body, messages.NewHostedRun)
    run_id = contest.start_hosted(key_name, wanted.model, wanted.tier)
    return reply(messages.HostedRunStarted(run_id, str(request.url_for("run_page", run_id=run_id))))
