"""The pages. They are given run records and redacted reports, and never the suite."""

from pathlib import Path
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from kgeval.reports.html.dimensions import dimension_rows
from kgeval.reports.html.templating import render, script_hash
from kgeval.server.api import PREFIX
from kgeval.server.contest.comparing import compare_runs
from kgeval.server.contest.records import ABANDONED_AFTER_HOURS
from kgeval.server.contest.refusals import AlreadyRunningError, ConflictError, NotFoundError, RefusalError
from kgeval.server.contest.standings import rankings
from kgeval.server.incoming import Body, TheContest
from kgeval.server.run_view import call_of, gaps_between, run_view

router = APIRouter(include_in_schema=False)

_SCRIPT = Path(__file__).with_name("pages.js")
_POLICY = (
    "default-src 'none'; script-src 'self' '{script}'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def page(request: Request, name: str, status: int = 200, /, **values: object) -> Response:
    contest = request.app.state.contest
    html = render(
        f"server/{name}.html",
        suite=contest.name,
        tiers={tier: len(documents) for tier, documents in contest.tiers.items()},
        judge=contest.judge_name,
        dimension_rows=dimension_rows,
        abandoned_after=ABANDONED_AFTER_HOURS,
        **values,
    )
    headers = {
        "Content-Security-Policy": _POLICY.format(script=script_hash()),
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }
    return HTMLResponse(html, status, headers)


@router.get("/")
def board_page(request: Request, contest: TheContest) -> Response:
    return page(
        request,
        "board",
        rankings=rankings(contest.runs.finished()),
        unfinished=contest.runs.under_way(),
        provisional=dict(contest.grader.provisional),
        model_count=len(contest.hosting.names),
    )


@router.get("/runs/{run_id}")
def run_page(request: Request, contest: TheContest, run_id: str) -> Response:
    run = contest.runs.get(run_id)
    report = contest.runs.report(run_id) if run.totals else None
    return page(request, "run", run=run, view=run_view(run, contest.runs.assignments(run_id), report))


@router.get("/runs/{run_id}/calls/{slug:path}")
def call_page(request: Request, contest: TheContest, run_id: str, slug: str) -> Response:
    run = contest.runs.get(run_id)
    # Until then, another runner could copy its claims as they come.
    if run.state not in ("finished", "stopped"):
        raise ConflictError("This run is not finished", "Its calls are shown once it is.")
    assignment = contest.runs.assignment(run_id, slug)
    if assignment.delivery is None:
        raise NotFoundError("Nothing was submitted for this document", "Go back to the run.")
    return page(request, "call", run=run, assignment=assignment, call=call_of(assignment.delivery, run.hosted))


@router.get("/compare")
def compare_page(request: Request, contest: TheContest, first: str = "", second: str = "") -> Response:
    choices = {"rankings": rankings(contest.runs.finished()), "chosen": (first, second)}
    if not (first and second):
        return page(request, "compare", **choices)
    try:
        runs = contest.runs.get(first), contest.runs.get(second)
        return page(request, "compare", runs=runs, comparison=compare_runs(*runs), gaps=gaps_between(*runs), **choices)
    except RefusalError as refusal:
        return page(request, "compare", refusal.status, problem=str(refusal), **choices)


@router.get("/runs/{run_id}/claims.zip")
def claims_download(contest: TheContest, run_id: str) -> Response:
    return Response(contest.claims_archive(run_id), media_type="application/zip")


@router.get("/agent")
def agent_page(request: Request, contest: TheContest, tier: str | None = None) -> Response:
    chosen = contest.known_tier(tier or next(iter(contest.tiers)))
    api = str(request.base_url).rstrip("/") + PREFIX
    return page(request, "agent", tier=chosen, api=api, extraction_prompt=contest.prompt)


@router.get("/models")
def models_page(request: Request, contest: TheContest) -> Response:
    return page(request, "models", models=[contest.hosting.describe(name) for name in contest.hosting.names])


@router.get("/models/{name:path}")
def model_page(request: Request, contest: TheContest, name: str) -> Response:
    return page(request, "model", model=contest.hosting.describe(name), runs=contest.runs.of_model(name))


@router.post("/models/{name:path}")
def start_from_model_page(request: Request, contest: TheContest, name: str, body: Body) -> Response:
    form = dict(parse_qsl(body))
    tier = form.get("tier", "full")
    try:
        run_id = contest.start_hosted(contest.keys.holder(form.get("key", "").strip()), name, tier)
    except AlreadyRunningError as running:
        run_id = running.run_id
    except RefusalError as refusal:
        if "text/html" not in request.headers.get("accept", ""):
            raise
        model, runs = contest.hosting.describe(name), contest.runs.of_model(name)
        return page(request, "model", refusal.status, model=model, runs=runs, chosen_tier=tier, problem=str(refusal))
    return RedirectResponse(f"/runs/{run_id}", 303)


@router.get("/pages.js")
def script() -> Response:
    return FileResponse(_SCRIPT, media_type="text/javascript")
