import io
import json
import os
import shutil
import subprocess
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from contest_support import API, CONTESTED, KEY, contest_server, eventually, example_claims, reference_claims
from support import EXAMPLE, free_port

import kgeval


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(data_dir):
    with contest_server(EXAMPLE, data_dir, "--max-body", 50_000) as running:
        yield running


CURL_CLIENT = r"""
set -eu
field() { sed -E "s/^.{0,80}\"$1\":\"([^\"]*)\".*/\1/"; }
started=$(curl -fsS "$API/runs" -H "Authorization: Bearer $KEY" -d '{"runner_name": "curl", "tier": "quick"}')
run="$API/runs/$(echo "$started" | field run_id)"
auth="Authorization: Bearer $(echo "$started" | field run_token)"
while document=$(curl -fsS "$run/next" -H "$auth"); [ "$document" != '{"done":true}' ]; do
  slug=$(printf %s "$document" | field slug)
  { printf '{"slug": "%s", "claims": ' "$slug"; cat "$CLAIMS/$slug.json"; echo '}'; } |
    curl -fsS "$run/submit" -H "$auth" --data-binary @- > /dev/null
done
curl -fsS -X POST "$run/finish" -H "$auth"
"""


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_a_curl_only_client_gets_the_score_that_check_gives(tmp_path):
    with contest_server("contested", tmp_path) as server:
        variables = {"API": server.url + API, "KEY": KEY, "CLAIMS": str(CONTESTED / "reference"), "no_proxy": "*"}
        done = subprocess.run(["bash", "-c", CURL_CLIENT], env=os.environ | variables, capture_output=True, check=True)
        finished = json.loads(done.stdout)
        assert server.request("GET", finished["report_url"].removeprefix(server.url)).status == 200
        (ranking,) = server.rankings()
    report = kgeval.check(CONTESTED / "reference", "contested", tier="quick").to_dict()
    assert (finished["score"], finished["breakdown"]) == (report["score"], report["dimensions"])
    assert ranking["signature"] == report["signature"]


def test_twenty_runs_at_once_lose_nothing_in_a_kill(tmp_path):
    """Each run sends its own claims, so that one kept under another's name would show."""
    acknowledged = [{} for _ in range(20)]

    def carry_on(number, run):
        while not (document := run.next())["done"]:
            assert document["slug"] not in acknowledged[number]
            claims = reference_claims(document["slug"])[: number // 2 + 1][number % 2 :]
            assert run.submit(document["slug"], claims).status == 200
            acknowledged[number][document["slug"]] = claims
            time.sleep(0.1)
        return run.finish().json

    with ThreadPoolExecutor(20) as pool:
        with contest_server("contested", tmp_path / "data") as first:
            runs = list(pool.map(lambda number: first.start(f"runner {number}", "quick"), range(20)))
            cut_off = [pool.submit(carry_on, number, run) for number, run in enumerate(runs)]
            eventually(lambda: sum(map(len, acknowledged)) >= 60)
        assert all(each.exception() and not isinstance(each.exception(), AssertionError) for each in cut_off)
        with contest_server("contested", tmp_path / "data") as second:
            finished = list(pool.map(carry_on, range(20), (run._replace(server=second) for run in runs)))
            archives = [second.request("GET", f"/runs/{run.id}/claims.zip").body for run in runs]
            assert len(second.rankings()[0]["places"]) == 20
    for number, archive in enumerate(archives):
        zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path / str(number))
        kept = {path.stem: json.loads(path.read_text()) for path in (tmp_path / f"{number}/claims").iterdir()}
        # One whose reply was lost in the kill is kept too.
        assert len(kept) == 10 and kept.items() >= acknowledged[number].items()
    for number in (0, 7, 19):
        assert finished[number]["score"] == kgeval.check(tmp_path / f"{number}/claims", "contested", tier="quick").score


def test_next_gives_the_same_document_until_it_is_submitted(server):
    run = server.start(tier="quick")
    document = run.next()
    assert document == run.next()
    assert document.keys() == {"slug", "text", "prompt", "done"} and document["done"] is False
    assert document["text"] == (EXAMPLE / "corpus/tove.txt").read_text(encoding="utf-8")
    run.submit("tove", [])
    assert run.next() == {"done": True}


def test_the_same_claims_again_are_harmless_and_others_are_refused(server):
    run, claims = server.start(), example_claims("kiln")
    assert run.submit("kiln", claims).status == 409
    run.next()
    assert run.submit("kiln", claims).json == {"accepted": True, "duplicate": False, "remaining": 1}
    assert run.submit("kiln", [dict(reversed(each.items())) for each in claims]).json["duplicate"] is True
    assert run.submit("kiln", claims[1:]).status == 409
    run.next()
    finished = run.finish().json
    assert run.submit("tove", []).status == 409
    assert run.submit("kiln", claims).status == 200
    assert run.next() == {"done": True}
    assert run.finish().json == finished


def test_documents_not_submitted_count_as_failed(server):
    finished = server.start().answer(example_claims, most=1).finish().json
    assert finished["score"] == kgeval.check(EXAMPLE / "claims/kiln.json", EXAMPLE).score
    assert (finished["not_submitted"], finished["unscored"]) == (1, 0)
    assert server.start().finish().json["score"] == 0


def test_a_raw_reply_is_read_and_a_failed_call_can_not_be_claimed(server):
    fenced = server.start().answer(lambda slug: f"Here:\n```json\n{json.dumps(example_claims(slug))}\n```").finish()
    assert fenced.json["breakdown"]["coverage"]["earned"] > 0
    for excuse in (lambda slug: [{"slug": slug, "call_failed": "x"}], lambda _: "no", lambda _: [1, None]):
        finished = server.start().answer(excuse).finish().json
        assert (finished["score"], finished["unscored"]) == (0, 0)


def test_time_out_is_measured_and_a_runners_figures_are_marked(server):
    run = server.start(tier="quick")
    run.next()
    time.sleep(0.3)
    run.next()
    assert run.submit("tove", [], input_tokens=12, latency_ms=5, mood="good").json["ignored"] == ["mood"]
    (document,) = server.status(run.id)["documents"]
    assert document["seconds_out"] >= 0.3
    assert document["usage"] == {"input_tokens": 12, "output_tokens": None, "latency_ms": 5, "self_reported": True}


def test_each_token_opens_only_its_own_door(server):
    one, other = server.start(), server.start()
    for method, step in (("GET", "next"), ("POST", "submit"), ("POST", "finish")):
        for token in (None, KEY, other.token):
            reply = server.request(method, f"{API}/runs/{one.id}/{step}", token=token)
            assert (reply.status, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    for path in ("runs", "hosted-runs"):
        for token in (None, "wrong", one.token):
            assert server.request("POST", f"{API}/{path}", {"runner_name": "x"}, token).status == 401


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "said"),
    [
        ("POST", "/runs", b"{", 400, "not JSON"),
        ("POST", "/runs", b'{"runner_name": "\xff"}', 400, "not in UTF-8"),
        ("POST", "/runs", [], 422, "Send a JSON object"),
        ("POST", "/runs", {"tier": "quick"}, 422, "runner_name"),
        ("POST", "/runs", {"runner_name": " "}, 422, "runner_name"),
        ("POST", "/runs", {"runner_name": "x", "tier": "quik"}, 422, "Did you mean 'quick'"),
        ("POST", "/runs", {"runner_name": "x" * 60_000}, 413, "50,000 bytes"),
        ("POST", "/runs", (b" " * 10_000,) * 6, 413, "50,000 bytes"),
        ("DELETE", "/runs", None, 405, "Not Allowed"),
        ("GET", "/runs/none/next", None, 404, "no such run"),
        ("GET", "/nowhere", None, 404, "Not Found"),
        ("POST", "/runs/ID/submit", {"slug": "other", "claims": []}, 404, "no document"),
        ("POST", "/runs/ID/submit", {"slug": "kiln", "claims": {}}, 422, "not an array"),
        ("POST", "/runs/ID/submit", {"slug": "kiln", "claims": [], "input_tokens": -1}, 422, "input_tokens"),
        ("POST", "/runs/ID/submit", b'{"slug": "kiln", "claims": ' + b"[" * 9000 + b"]" * 9000 + b"}", 400, "JSON"),
        ("POST", "/runs/ID/submit", b'{"slug": "kiln", "claims": "\\ud800"}', 400, "JSON"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors_are_json_with_the_right_status(server, method, path, body, status, said):
    run = server.start()
    run.next()
    reply = server.request(method, API + path.replace("ID", run.id), body, run.token if "ID" in path else KEY)
    assert reply.status == reply.json["status"] == status
    assert said in reply.json["error"]


def test_keys_are_made_and_revoked_by_a_command_and_stored_hashed(server, data_dir, cli):
    key = cli("keys", "create", "ana", "--data-dir", data_dir).stdout.strip()
    token = server.request("POST", f"{API}/runs", {"runner_name": "x"}, key).json["run_token"]
    stored = b"".join(path.read_bytes() for path in data_dir.iterdir())
    assert b"ana" in stored and not any(secret.encode() in stored for secret in (key, token, KEY))
    assert cli("keys", "create", "ana", "--data-dir", data_dir).exit_code == 2
    assert "ana" in cli("keys", "list", "--data-dir", data_dir).stdout
    cli("keys", "revoke", "ana", "--data-dir", data_dir)
    assert server.request("POST", f"{API}/runs", {"runner_name": "x"}, key).status == 401


def test_the_openapi_description_is_whole(server):
    reply = server.request("GET", "/openapi.json")
    paths, schemas = reply.json["paths"], reply.json["components"]["schemas"]
    assert paths[f"{API}/runs"]["post"]["security"] == [{"APIKey": []}]
    assert paths[f"{API}/runs/{{run_id}}/submit"]["post"]["security"] == [{"RunToken": []}]
    assert schemas["Claims"]["required"] == ["slug", "claims"]
    referred = {part.partition('"')[0] for part in reply.body.decode().split("#/components/schemas/")[1:]}
    assert {"Finished", "Failure"} <= referred <= schemas.keys()


def test_only_runs_of_one_signature_are_ranked_together(tmp_path):
    suite = shutil.copytree(EXAMPLE, tmp_path / "suite")
    with contest_server(suite, tmp_path / "data") as server:
        for name, most in (("half", 1), ("all", 2), ("tied", 2)):
            server.start(name).answer(example_claims, most).finish()
        server.start("unfinished").answer(example_claims)
        server.start("other tier", "quick").finish()
        with (suite / "gold.yaml").open("a") as gold:
            gold.write("weights: {coverage: 9}\n")
        server.start("reweighted").answer(example_claims).finish()
        ranked = [[(each["rank"], each["runner_name"]) for each in ranking["places"]] for ranking in server.rankings()]
    assert ranked == [[(1, "reweighted")], [(1, "other tier")], [(1, "all"), (1, "tied"), (3, "half")]]


def test_a_run_is_not_graded_on_documents_that_it_never_saw(tmp_path):
    suite = shutil.copytree(EXAMPLE, tmp_path / "suite")
    with contest_server(suite, tmp_path / "data") as server:
        run = server.start().answer(example_claims)
        (suite / "corpus/tove.txt").write_text("Something else.")
        assert run.finish().status == 409
        assert (server.rankings(), server.status(run.id)["state"]) == ([], "stopped")


def test_a_data_folder_serves_one_server(server, data_dir, cli):
    second = cli("serve", EXAMPLE, "--data-dir", data_dir, "--port", free_port())
    assert second.exit_code == 2 and "in use by another server" in second.stderr


def test_a_taken_port_is_reported(server, cli, tmp_path):
    second = cli("serve", EXAMPLE, "--data-dir", tmp_path, "--port", server.port)
    assert second.exit_code == 2 and "can't listen on 127.0.0.1" in second.stderr


def test_without_the_extra_the_remedy_is_given(cli, monkeypatch):
    monkeypatch.setattr("kgeval.server.serve.find_spec", lambda _: None)
    assert "needs the extra [server]" in cli("serve", EXAMPLE).stderr
