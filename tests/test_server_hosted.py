import html
import json
import threading

import pytest
from contest_support import (
    API,
    KEY,
    completion,
    contest_server,
    eventually,
    example_claims,
    example_completion,
    example_slug,
    searchable,
    server_in_thread,
)
from support import EXAMPLE, judge_saying, scripted_server

import kgeval

PRIVATE = "account 4471 of a private host"


@pytest.fixture
def hosting(write, tmp_path):
    def server(url, variables=None, **settings):
        models = write("models.yaml", {"models": {"org/m": {"model": "m", "base_url": url, "retries": 0, **settings}}})
        return contest_server(EXAMPLE, tmp_path / "data", "--models", models, **variables or {})

    return server


@pytest.mark.heavy
def test_a_hosted_run_completes_against_llama_cpp(llama_url, hosting):
    with hosting(llama_url, sampling={"temperature": 0, "max_tokens": 24}, concurrency=1) as server:
        status = server.ended(server.start_hosted("org/m"), seconds=240)
    assert status["state"] == "finished"
    assert [each["error"] for each in status["documents"]] == [None, None]
    for usage in (each["usage"] for each in status["documents"]):
        assert usage["input_tokens"] > 100 and 0 < usage["output_tokens"] <= 24 and not usage["self_reported"]
    assert status["report"]["totals"]["counts"]["unscored"] == 0


def test_a_hosted_run_is_graded_like_any_and_shows_no_key_or_address(hosting):
    seen = []

    def answer(handler, body):
        seen.append((handler.headers["Authorization"], json.loads(body)["temperature"]))
        status, headers, reply = example_completion(json.loads(body))
        return status, headers, {**reply, "echo": handler.headers["Authorization"]}

    settings = {"api_key_env": "ITS_KEY", "sampling": {"temperature": 0.2}}
    with scripted_server(answer) as url, hosting(url, {"ITS_KEY": "sk-the-models-key"}, **settings) as server:
        status = server.ended(server.start_hosted("org/m"))
        run = f"/runs/{status['run_id']}"
        pages = [server.request("GET", path) for path in ("/models", "/models/org/m", run, f"{run}/calls/kiln")]
    assert seen == [("Bearer sk-the-models-key", 0.2)] * 2
    assert status["report"]["totals"]["score"] == kgeval.check(EXAMPLE / "claims", EXAMPLE).score
    assert b"ex:project-kiln" in pages[3].body and b"Bearer" not in pages[3].body
    assert not any(secret in page.body.decode() for page in pages for secret in ("the-models-key", url))


def test_a_visitor_can_not_choose_the_address(hosting, listener):
    with scripted_server(lambda *_: completion("[]")) as url, hosting(url) as server:
        path = f"{API}/hosted-runs"
        assert server.request("POST", path, {"model": "org/m", "base_url": listener.url}, KEY).status == 422
        assert server.request("POST", path, {"model": listener.url}, KEY).status == 404
        assert server.request("POST", "/models/org/m", "key=wrong&tier=full").status == 401
        started = server.request("POST", "/models/org/m", f"key={KEY}&tier=full&base_url={listener.url}")
        assert server.ended(started.headers["Location"].removeprefix("/runs/"))["state"] == "finished"
    assert not listener.was_called()


def test_a_hosted_run_goes_on_after_a_kill(hosting):
    asked, released = [], threading.Event()

    def answer(_, body):
        asked.append(example_slug(json.loads(body)))
        if asked[-1] == "tove":
            released.wait(60)
        return example_completion(json.loads(body))

    with scripted_server(answer) as url:
        with hosting(url) as server:
            run_id = server.start_hosted("org/m")
            eventually(lambda: len(asked) == 2)
            assert server.request("POST", f"{API}/hosted-runs", {"model": "org/m"}, KEY).status == 409
        released.set()
        with hosting(url) as server:
            status = server.ended(run_id)
    assert asked == ["kiln", "tove", "tove"]
    assert status["report"]["totals"]["score"] == kgeval.check(EXAMPLE / "claims", EXAMPLE).score


def test_a_failed_call_is_unscored_and_does_not_lift_a_run(hosting):
    def answer(_, body):
        request = json.loads(body)
        return (500, {}, {}) if example_slug(request) == "kiln" else example_completion(request)

    with scripted_server(answer) as url, hosting(url) as server:
        server.ended(server.start_hosted("org/m"))
        server.start("agent").answer(example_claims).finish()
        first, second = server.rankings()[0]["places"]
    assert (first["runner_name"], second["runner_name"]) == ("agent", "org/m")
    assert second["totals"]["counts"]["unscored"] and second["totals"]["score"] > first["totals"]["score"]


@pytest.mark.parametrize(
    ("reply", "state", "kind"),
    [
        ((500, {}, {"error": {"message": PRIVATE}}), "finished", "the server answered 500"),
        ((200, {}, PRIVATE.encode()), "finished", "the server's reply is not a chat completion"),
        ((401, {}, {"error": PRIVATE}), "stopped", "refused the key (401)"),
        ((403, {}, {"error": PRIVATE}), "stopped", "refused access (403)"),
    ],
)
def test_visitors_see_the_kind_of_a_failure_and_the_operator_its_words(cli, write, tmp_path, reply, state, kind):
    def answer(_, body):
        request = json.loads(body)
        status, headers, completed = example_completion(request)
        return reply if example_slug(request) == "tove" else (status, headers, {**completed, "model": PRIVATE})

    with scripted_server(answer) as url:
        models = write("models.yaml", {"models": {"m": {"model": "m", "base_url": url, "retries": 0}}})
        with server_in_thread(EXAMPLE, tmp_path, models=models) as (server, _):
            status = server.ended(server.start_hosted("m"))
            run = f"/runs/{status['run_id']}"
            page, call = (html.unescape(server.request("GET", run + end).body.decode()) for end in ("", "/calls/kiln"))
            for path in ("/", "/models/m", f"{run}/calls/tove", f"{run}/claims.zip"):
                server.request("GET", path)
            assert len(server.rankings()) == (state == "finished")
    assert status["state"] == state and kind in json.dumps(status) and kind in page
    assert "suite's documents" not in page and "ex:project-kiln" in call
    assert not [path for _, path, each in server.replies if PRIVATE in searchable(each)]
    told = cli("contest", "failures", status["run_id"][:6], "--data-dir", tmp_path).stdout
    assert PRIVATE in told


def test_finishing_again_retries_what_the_judge_left_unscored(tmp_path):
    replies = [lambda _: completion("I can't say.")]
    with scripted_server(lambda _, body: replies[-1](json.loads(body))) as url:
        with contest_server(EXAMPLE, tmp_path, "--judge", "j", "--base-url", url) as server:
            run = server.start().answer(example_claims)
            first = run.finish().json
            replies.append(judge_saying("no", "supported"))
            second = run.finish().json
            signature = server.rankings()[0]["signature"]
        judge = kgeval.JudgeSettings("j", base_url=url, cache=tmp_path / "other.sqlite")
        checked = kgeval.check(EXAMPLE / "claims", EXAMPLE, judge=judge)
    assert first["unscored"] > 0 == second["unscored"]
    assert (second["score"], signature["judge"]) == (checked.score, checked.signature["judge"])
