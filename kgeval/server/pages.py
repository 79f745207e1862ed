"""The pages. They are given run records and redacted reports, and never the suite."""

from pathlib import Path
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from kgeval.reports.html.templating import render
from kgeval.server.api import PREFIX
from kgeval.server.contest.standings import rankings
from kgeval.server.incoming import Body, TheContest

router = APIRouter(include_in_schema=False)

_SCRIPT = Path(__file__).with_name("pages.js")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page(request: Request, name: str, status: int = 200, /, **values: object) -> Response:
    contest = request.app.state.contest
    tiers = {tier: len(documents) for tier, documents in contest.tiers.items()}
    html = render(f"server/{name}.html", suite=contest.name, tiers=tiers, judge=contest.judge_name, **values)
    return HTMLResponse(html, status, _HEADERS)


@router.get("/")
def board_page(request: Request, contest: TheContest) -> Response:
    ranked, under_way = rankings(contest.runs.finished()), contest.runs.under_way()
    return page(request, "board", rankings=ranked, under_way=under_way, provisional=dict(contest.grader.provisional))


@router.get("/runs/{run_id}")
def run_page(request: Request, contest: TheContest, run_id: str) -> Response:
    run = contest.runs.get(run_id)
    report = contest.runs.report(run_id) if run.totals else None
    return page(request, "run", run=run, report=report, assignments=contest.runs.assignments(run_id))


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
def start_from_model_page(contest: TheContest, name: str, body: Body) -> Response:
    form = dict(parse_qsl(body))
    run_id = contest.start_hosted(contest.keys.holder(form.get("key", "").strip()), name, form.get("tier", "full"))
    return RedirectResponse(f"/runs/{run_id}", 303)


@router.get("/pages.js")
def script() -> Response:
    return FileResponse(_SCRIPT, media_type="text/javascript")
