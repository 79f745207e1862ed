"""Bad requests, and a database that is locked, full or damaged."""

import json
import shutil
import signal
import socket
import sqlite3
import threading
from contextlib import closing

import pytest
from contest_support import (
    API,
    HARBOUR,
    HARBOUR_CLAIMS,
    KEY,
    contest_server,
    eventually,
    harbour_completion,
    scripted_model,
    server_in_thread,
)

FERRY = HARBOUR_CLAIMS["ferry"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_in_thread(HARBOUR, tmp_path_factory.mktemp("data"), max_claims=5) as (running, _):
        yield running


def run_with_the_ferry_out(server):
    run = server.start(tier="quick")
    run.next()
    return run


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 99999999999\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\nfffffffff\r\n" + b" " * 100_001],
    ids=["declared", "chunked"],
)
def test_a_large_body_is_refused_before_it_has_all_come(server, rest):
    with socket.create_connection(("127.0.0.1", server.port), 30) as connection:
        connection.sendall(f"POST {API}/runs HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\n".encode() + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("claims", "status", "said"),
    [
        (json.loads("[" * 100 + "]" * 100), 400, "64 levels"),
        ('{"a":' * 101, 422, "64 levels"),
        (FERRY * 3, 413, "over 5 claims"),
        (json.dumps(FERRY * 3), 413, "over 5 claims"),
        ([{"slug": "ferry", "claims": FERRY * 3}], 413, "over 5 claims"),
        ("[{}, 1, 1, 1, 1, 1]", 413, "over 5 claims"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_claims_past_a_limit_are_refused_and_others_may_follow(server, claims, status, said):
    run = run_with_the_ferry_out(server)
    refused = run.submit("ferry", claims)
    assert refused.status == status and said in refused.json["error"]
    assert run.submit("ferry", [{**FERRY[0], "o": '"[' * 200}] * 5).status == 200


@pytest.mark.parametrize(
    "claims",
    [
        '""',
        r'[{"s": "\u0000", "p": "\u001b[2J", "o": 1e999, "a": "\u0000", "c": 1e999}]',
        json.dumps(r'[{"s": "a", "p": "b", "o": "c", "\ud800": 1, "c": "\ud800"}]'),
        json.dumps('[{"s": "a", "p": "b", "o": "c", "doc": "../../x"}]'),
    ],
)
def test_odd_claims_are_graded_and_shown(server, claims):
    run = run_with_the_ferry_out(server)
    body = f'\ufeff{{"slug": "ferry", "claims": {claims}}}'.encode()
    assert server.request("POST", f"{API}/runs/{run.id}/submit", body, run.token).status == 200
    assert run.finish().status == server.request("GET", f"/runs/{run.id}").status == 200


@pytest.mark.parametrize("claims", [[{**FERRY[0], "doc": "light"}], json.dumps({"slug": "light", "claims": FERRY})])
def test_claims_that_name_another_document_are_flagged(server, claims):
    run = server.start(tier="quick").answer(lambda _: claims)
    run.finish()
    (document,) = server.status(run.id)["report"]["documents"]
    assert [each["rule"] for each in document["findings"] if "'light'" in each["message"]] == ["document_mismatch"]


def test_a_slug_or_an_id_names_no_file(server, tmp_path):
    for slug in (str(tmp_path / "x"), "../x", "\0", "x" * 5000):
        assert run_with_the_ferry_out(server).submit(slug, FERRY).status == 404
    assert not list(tmp_path.iterdir())
    for path in ("/runs/..%2F..%2Fx/claims.zip", "/runs/%00", "/runs/%ff", "/models/../pages.js"):
        assert server.request("GET", path).status == 404


def test_a_locked_database_refuses_a_change_and_takes_it_later(tmp_path, monkeypatch, cli):
    monkeypatch.setattr("kgeval.server.contest.database.LOCK_SECONDS", 0)
    with server_in_thread(HARBOUR, tmp_path) as (server, _):
        run = run_with_the_ferry_out(server)
        with closing(sqlite3.connect(tmp_path / "contest.sqlite")) as other:
            other.execute("BEGIN IMMEDIATE")
            refused = run.submit("ferry", FERRY)
            assert refused.status == 503 and tmp_path.name not in refused.json["error"]
            assert server.request("GET", "/").status == 200
            assert "Close the other program" in cli("keys", "create", "bo", "--data-dir", tmp_path).stderr
        assert run.submit("ferry", FERRY).json["duplicate"] is False


def test_a_full_disk_keeps_no_half_of_a_change(tmp_path):
    large = [{**FERRY[0], "o": "long " * 4000}]
    with server_in_thread(HARBOUR, tmp_path) as (server, contest):
        submitted, waiting = server.start(tier="quick").answer(lambda _: large), run_with_the_ferry_out(server)
        contest.runs._database.rows("PRAGMA max_page_count = 1")
        assert waiting.submit("ferry", large).status == submitted.finish().status == 503
        assert (server.rankings(), waiting.next()["slug"]) == ([], "ferry")
        contest.runs._database.rows("PRAGMA max_page_count = 100000")
        assert waiting.submit("ferry", large).status == submitted.finish().status == 200


def test_a_damaged_record_spoils_only_its_own_run(tmp_path):
    with server_in_thread(HARBOUR, tmp_path) as (server, contest):
        run = server.start(tier="quick").answer(HARBOUR_CLAIMS.get)
        run.finish()
        contest.runs._database.change("UPDATE reports SET report = x'7bff'")
        assert server.request("GET", f"/runs/{run.id}", Accept="text/html").status == 503
        assert server.request("GET", "/").status == 200


@pytest.mark.parametrize("start", [0, 4096])
def test_a_damaged_database_is_refused_and_left_alone(cli, tmp_path, start):
    with closing(sqlite3.connect(tmp_path / "contest.sqlite")) as database:
        database.executescript((HARBOUR.parent / "contest.sql").read_text() + "PRAGMA journal_mode = WAL")
    whole = (tmp_path / "contest.sqlite").read_bytes()
    damaged = whole[:start].ljust(len(whole), b"x")
    (tmp_path / "contest.sqlite").write_bytes(damaged)
    refused = cli("serve", HARBOUR, "--data-dir", tmp_path, "--port", 0)
    assert refused.exit_code == 2 and "Restore it from a backup" in refused.stderr
    assert (tmp_path / "contest.sqlite").read_bytes() == damaged


def test_a_run_whose_tier_is_gone_is_stopped(tmp_path):
    suite = shutil.copytree(HARBOUR, tmp_path / "suite")
    with server_in_thread(suite, tmp_path) as (server, _):
        run = server.start(tier="quick")
    (suite / "gold.yaml").write_text((suite / "gold.yaml").read_text().replace("quick", "short"))
    with server_in_thread(suite, tmp_path) as (server, _):
        assert run._replace(server=server).finish().status == 409
        assert b"This run stopped" in server.request("GET", f"/runs/{run.id}").body


def test_a_mistyped_data_folder_is_not_made(cli, tmp_path):
    for command in (("list",), ("revoke", "ana")):
        assert "holds no contest" in cli("keys", *command, "--data-dir", tmp_path / "typo").stderr
    assert not (tmp_path / "typo").exists()


def test_ctrl_c_answers_a_waiting_request_and_a_hosted_run_goes_on_later(write, tmp_path):
    released = threading.Event()

    def answer(request):
        if "Holm" in request["messages"][-1]["content"]:
            released.wait(100)
        return harbour_completion(request)

    with scripted_model(answer) as (url, requests):
        models = write("models.yaml", {"models": {"m": {"model": "m", "base_url": url}}})
        with contest_server(HARBOUR, tmp_path, "--models", models) as server:
            run_id = server.start_hosted("m")
            eventually(lambda: len(requests) == 2)
            with socket.create_connection(("127.0.0.1", server.port), 60) as slow:
                slow.sendall(b"POST /models/m HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n")
                assert server.status(run_id)["state"] == "open"
                server.process.send_signal(signal.SIGINT)
                assert slow.recv(12) == b"HTTP/1.1 503"
            # 0 in a background job, where Ctrl-C is otherwise ignored.
            assert server.process.wait(60) in (0, 130)
        released.set()
        with server_in_thread(HARBOUR, tmp_path, models=models) as (server, _):
            assert (server.ended(run_id)["state"], len(requests)) == ("finished", 3)
