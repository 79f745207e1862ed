"""Where a run lost its points, whether two runs differ, and what the operator can do about a run."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from contest_support import API, CONTESTED, HARBOUR, HARBOUR_CLAIMS, reference_claims, server_in_thread

import kgeval

WRONG, EMPTY, NEVER_SENT = "audit-memo", "bench-notebook", "wanghe-bridge"


def flawed_claims(slug):
    if slug == WRONG:
        return [{**each, "o": "something else"} for each in reference_claims(slug)]
    return [] if slug == EMPTY else reference_claims(slug)


RUNNERS = {
    "whole": reference_claims,
    "one fewer": lambda slug: reference_claims(slug)[1:] if slug == WRONG else reference_claims(slug),
    "two fewer in each": lambda slug: reference_claims(slug)[2:],
}


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    with server_in_thread(CONTESTED, tmp_path_factory.mktemp("data")) as (server, _):
        runs = {name: server.start(name, "quick").answer(claims_for) for name, claims_for in RUNNERS.items()}
        runs["flawed"] = server.start("flawed", "quick").answer(flawed_claims, most=9)
        for run in runs.values():
            assert run.finish().status == 200
        yield server, runs


def checked(run, folder, **options):
    zipfile.ZipFile(io.BytesIO(run.server.request("GET", f"/runs/{run.id}/claims.zip").body)).extractall(folder)
    return kgeval.check(folder / "claims", CONTESTED, tier="quick", **options)


def test_each_document_has_its_score_and_cost_worst_first(contest):
    server, runs = contest
    totals = server.status(runs["flawed"].id)["report"]["totals"]
    documents = totals["by_document"]
    assert {each["slug"] for each in documents[:3]} == {WRONG, EMPTY, NEVER_SENT}
    assert [each["lost"] for each in documents] == sorted((each["lost"] for each in documents), reverse=True)
    assert [each["score"] for each in documents if each["slug"] in (EMPTY, NEVER_SENT)] == [0, 0]
    for costs in ([each["lost"] for each in documents], totals["lost"].values()):
        assert sum(costs) == pytest.approx(100 - totals["score"], abs=0.06)
    assert runs["flawed"].finish().json["by_document"] == documents


@pytest.mark.parametrize(("other", "verdict"), [("two fewer in each", "worse"), ("one fewer", "inconclusive")])
def test_two_runs_get_the_verdict_of_compare(contest, tmp_path, other, verdict):
    server, runs = contest
    expected = kgeval.compare(checked(runs["whole"], tmp_path / "a"), checked(runs[other], tmp_path / "b"))
    given = server.request("GET", f"{API}/runs/{runs['whole'].id}/compare/{runs[other].id}").json
    assert given["verdict"] == expected.verdict == verdict
    assert (*given["interval"], given["change"]) == pytest.approx(
        (*expected.interval, expected.score.change), abs=0.011
    )


def test_neighbours_that_can_not_be_told_apart_are_marked(contest):
    places = contest[0].rankings()[0]["places"]
    assert [(each["runner_name"], each["beats_next"]) for each in places[:2]] == [("whole", False), ("one fewer", True)]
    assert places[-1]["beats_next"] is None


def test_runs_that_can_not_be_compared_are_refused_with_the_reason(tmp_path):
    with server_in_thread(HARBOUR, tmp_path) as (server, _):
        full, quick, unfinished = (
            server.start(tier=tier).answer(HARBOUR_CLAIMS.get) for tier in ("full", "quick", "full")
        )
        assert full.finish().status == quick.finish().status == 200
        for other, status, reason in (
            (quick.id, 409, "different tiers"),
            (unfinished.id, 409, "no score"),
            ("x", 404, "no such"),
        ):
            for path in (f"{API}/runs/{full.id}/compare/{other}", f"/compare?first={full.id}&second={other}"):
                reply = server.request("GET", path)
                assert reply.status == status and reason in reply.body.decode()
        assert server.request("GET", f"/runs/{unfinished.id}/calls/ferry").status == 409


def test_an_idle_run_is_listed_as_abandoned_until_it_goes_on(cli, tmp_path):
    def under_way():
        board = server.request("GET", "/").body.decode()
        return "idler" in board.partition('id="provisional"')[2].partition('id="abandoned"')[0]

    with server_in_thread(HARBOUR, tmp_path) as (server, _):
        run = server.start("idler")
        assert under_way()
        with closing(sqlite3.connect(tmp_path / "contest.sqlite")) as database, database:
            database.execute("UPDATE runs SET started_at = started_at - 3 * 3600")
        assert not under_way() and b"1 abandoned run" in server.request("GET", "/").body
        (listed,) = json.loads(cli("contest", "runs", "--data-dir", tmp_path, "--format", "json").stdout)["runs"]
        assert (listed["id"], listed["state"]) == (run.id, "abandoned")
        run.next()
        assert under_way()


def test_the_operator_removes_a_run_while_the_server_runs(cli, tmp_path):
    def remove(*arguments):
        return cli("contest", "remove", *arguments, "--data-dir", tmp_path)

    with server_in_thread(HARBOUR, tmp_path) as (server, _):
        unfinished, finished = (server.start().answer(HARBOUR_CLAIMS.get) for _ in range(2))
        finished.finish()
        assert remove("").exit_code == 2 and "--finished" in remove(finished.id).stderr
        assert remove(unfinished.id[:8]).exit_code == 0
        assert unfinished.finish().status == 404 and len(server.rankings()) == 1
        assert remove(finished.id, "--finished").exit_code == 0
        assert server.rankings() == []
