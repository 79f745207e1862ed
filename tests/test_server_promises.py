"""What users have stored, and the routes that their programs call. Add to these; never change the data."""

import io
import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from contest_support import (
    API,
    FORMAT_1,
    HARBOUR,
    HARBOUR_CLAIMS,
    HARBOUR_ITEMS,
    HARBOUR_WIKI,
    Pipeline,
    Run,
    harbour_completion,
    scripted_model,
    server_in_thread,
)

import kgeval
from kgeval.server import api, pages

STORED = FORMAT_1 / "server"
TOKENS, STANDINGS, FINISHED_RUN = (
    json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("tokens", "standings", "finished_run")
)
# Each route, with the schemas of its body and its reply.
API_ROUTES = {
    "POST /runs": ("NewRun", "Started"),
    "GET /runs/{run_id}/next": (None, "Next"),
    "POST /runs/{run_id}/submit": ("Claims", "Accepted"),
    "POST /runs/{run_id}/finish": (None, "Finished"),
    "GET /runs/{run_id}": (None, "RunStatus"),
    "GET /runs/{run_id}/compare/{other_id}": (None, "RunComparison"),
    "GET /standings": (None, "Standings"),
    "POST /hosted-runs": ("NewHostedRun", "HostedRunStarted"),
}
PAGE_ROUTES = {
    "GET /",
    "GET /agent",
    "GET /models",
    "GET /models/{name:path}",
    "POST /models/{name:path}",
    "GET /runs/{run_id}",
    "GET /runs/{run_id}/claims.zip",
    "GET /runs/{run_id}/calls/{slug:path}",
    "GET /compare",
    "GET /pages.js",
}
FIELDS = {
    "NewRun": "runner_name tier",
    "NewHostedRun": "model tier",
    "Claims": "slug claims input_tokens output_tokens latency_ms",
    "Started": "run_id run_token documents ignored",
    "HostedRunStarted": "run_id report_url",
    "Next": "slug text prompt done",
    "Accepted": "accepted duplicate remaining ignored",
    "Finished": "score breakdown report_url score_range interval unscored not_submitted by_document",
    "Failure": "error status",
    "RunStatus": "run_id runner_name tier hosted state documents report stop_cause",
    "DocumentStatus": "slug submitted seconds_out usage error",
    "Usage": "input_tokens output_tokens latency_ms self_reported",
    "RedactedReport": "totals documents",
    "Totals": "signature score score_range interval counts dimensions support lost by_document",
    "DocumentScore": "slug score lost earned possible has_unscored",
    "RunComparison": "verdict change interval documents left_out",
    "Counts": "documents claims pages links unscored skipped",
    "DimensionTotal": "earned possible unscored skipped",
    "AnnotatedDocument": "slug text claims findings",
    "ShownClaim": "subject predicate object qualifiers quote anchor start end support file line",
    "ShownSupport": "verdict reason evidence probability",
    "Evidence": "document start end text page",
    "Finding": "rule severity document file line value message focus path rival known evidence probability"
    " constraint fingerprint",
    "Standings": "rankings",
    "Ranking": "tier signature_id signature places",
    "Place": "rank run_id runner_name hosted submitted totals finished_at beats_next",
}


def restore(folder, *changes):
    with closing(sqlite3.connect(folder / "contest.sqlite")) as database:
        database.executescript(";".join([(STORED / "contest.sql").read_text(encoding="utf-8"), *changes]))
    return folder


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_in_thread(HARBOUR, restore(tmp_path_factory.mktemp("data"))) as (running, _):
        yield running


def narrowed(now, then):
    """Today's value, without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


def test_a_stored_database_gives_the_replies_that_it_gave(server):
    assert narrowed({"rankings": server.rankings()}, STANDINGS) == STANDINGS
    assert narrowed(server.status(FINISHED_RUN["run_id"]), FINISHED_RUN) == FINISHED_RUN


def test_a_stored_database_has_its_pages(server):
    board = server.request("GET", "/").body.decode()
    assert re.findall("<bdi>(.*?)</bdi>", board) == ["careful", "small", "halfway"] and "82.8" in board
    agents, hosted = (f"/runs/{place['run_id']}" for place in STANDINGS["rankings"][0]["places"])
    assert all(part in server.request("GET", agents).body for part in (b"built in 1974", b"anchor_not_found", b"250"))
    assert b"the server answered 500" in server.request("GET", hosted).body
    assert b"small-1" in server.request("GET", f"{hosted}/calls/ferry").body
    archive = zipfile.ZipFile(io.BytesIO(server.request("GET", f"{agents}/claims.zip").body))
    assert json.loads(archive.read("claims/light.json")) == HARBOUR_CLAIMS["light"]


def test_a_stored_run_says_why_it_can_not_be_compared(server):
    first, second = (place["run_id"] for place in STANDINGS["rankings"][0]["places"])
    refused = server.request("GET", f"{API}/runs/{first}/compare/{second}")
    assert refused.status == 409 and "kept no score for each document" in refused.json["error"]


def test_a_stored_failure_is_kept_for_the_operator(server, cli, tmp_path):
    run_id = STANDINGS["rankings"][0]["places"][1]["run_id"]
    assert "overloaded" not in json.dumps(server.status(run_id))
    assert "500: overloaded" in cli("contest", "failures", run_id, "--data-dir", restore(tmp_path)).stdout


def test_a_stored_key_still_works(server, cli, tmp_path):
    assert server.request("POST", f"{API}/runs", {"runner_name": " "}, TOKENS["key"]).status == 422
    listed = cli("keys", "list", "--data-dir", restore(tmp_path), "--format", "json").stdout
    assert json.loads(listed) == {"keys": [{"name": "ana", "created_at": "2026-12-25T17:32:42Z"}]}


def test_a_stored_run_goes_on_under_a_later_scorer_and_is_ranked_apart(tmp_path):
    def as_another_version_wrote_it(column):
        changed = f"""json_set(CAST({column} AS TEXT), '$.signature.scorer', '0.0.1', '$.signature.gone', json('[1]'),
            '$.dimensions.retired', json('{{"earned": 1, "possible": 2, "unscored": 0, "skipped": 0}}'))"""
        return f"CAST({changed.replace('$', '$.totals') if column == 'report' else changed} AS BLOB)"

    restore(
        tmp_path,
        f"UPDATE runs SET totals = {as_another_version_wrote_it('totals')}",
        f"UPDATE reports SET report = {as_another_version_wrote_it('report')}",
    )
    with server_in_thread(HARBOUR, tmp_path) as (server, _):
        run = Run(server, TOKENS["open_run"], TOKENS["open_run_token"])
        assert run.submit("ferry", HARBOUR_CLAIMS["ferry"]).json["duplicate"] is True
        assert run.answer(HARBOUR_CLAIMS.get).finish().json["breakdown"]["coverage"]["earned"] == 3
        ranked = {
            each["signature"]["scorer"]: [place["runner_name"] for place in each["places"]]
            for each in server.rankings()
        }
        assert all(b"retired" in server.request("GET", path).body for path in ("/", f"/runs/{FINISHED_RUN['run_id']}"))
    assert ranked == {kgeval.__version__: ["halfway"], "0.0.1": ["careful", "small"]}


@pytest.mark.parametrize("command", [("serve", HARBOUR, "--port", 0), ("keys", "list"), ("keys", "create", "bo")])
def test_a_newer_database_is_refused_and_left_alone(cli, tmp_path, command):
    before = (restore(tmp_path, "PRAGMA user_version = 99") / "contest.sqlite").read_bytes()
    refused = cli(*command, "--data-dir", tmp_path)
    assert refused.exit_code == 2 and "has format 99" in refused.stderr and "Upgrade kgeval" in refused.stderr
    assert (tmp_path / "contest.sqlite").read_bytes() == before


def test_the_routes_and_their_fields(server):
    def schema_of(part):
        return part and part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]

    described = server.request("GET", "/openapi.json").json
    assert {
        f"{method.upper()} {path.removeprefix('/api/v1/predabench')}": (
            schema_of(operation.get("requestBody")),
            schema_of(operation["responses"]["200"]),
        )
        for path, operations in described["paths"].items()
        for method, operation in operations.items()
    } == API_ROUTES
    assert len(api.router.routes) == len(API_ROUTES) and api.PREFIX == "/api/v1/predabench"
    assert {f"{method} {route.path}" for route in pages.router.routes for method in route.methods} == PAGE_ROUTES
    schemas = described["components"]["schemas"]
    assert {name: set(schema["properties"]) for name, schema in schemas.items()} == {
        name: set(fields.split()) for name, fields in FIELDS.items()
    }


@pytest.mark.parametrize(
    ("kind", "gold", "prompt"),
    [("extract", HARBOUR, STORED / "prompt.txt"), ("answers", HARBOUR_ITEMS, FORMAT_1 / "run/given/prompt.txt")],
)
def test_a_stored_run_of_a_model_resumes(cli, tmp_path, kind, gold, prompt):
    out = shutil.copytree(FORMAT_1 / "run" / kind, tmp_path / "out")
    with scripted_model(harbour_completion) as (url, requests):
        model = ("--model", "small", "--base-url", url, "--temperature", 0, "--prompt", prompt)
        report = json.loads(cli("run", kind, gold, *model, "--out", out, "--format", "json").stdout)
    assert ["Holm" in request["messages"][-1]["content"] for request in requests] == [True]
    assert report["score"] > 90 and report["counts"]["unscored"] == 0
    fields = "model sampling prompt calls failed cut input_tokens output_tokens median_seconds adapted"
    assert report["metrics"]["run"].keys() == set(fields.split())


def test_a_stored_run_of_a_wiki_resumes(tmp_path):
    out, pipeline = shutil.copytree(FORMAT_1 / "run/wiki", tmp_path / "out"), Pipeline()
    assert kgeval.run_wiki(HARBOUR_WIKI, out, system=pipeline).score == 100
    assert pipeline.calls == ["Who is the keeper of Holm?"]


def test_a_newer_run_folder_is_refused_and_left_alone(write, tmp_path):
    out = shutil.copytree(FORMAT_1 / "run/wiki", tmp_path / "out")
    write("out/run.json", {"format": 99})
    with pytest.raises(kgeval.KgevalError, match=r"has format 99.*Upgrade kgeval"):
        kgeval.run_wiki(HARBOUR_WIKI, out, system=Pipeline(), fresh=True)
    assert (out / "first/Holm.md").exists()
