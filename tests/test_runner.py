import json
import re
import subprocess
import sys
import threading

import pytest
from contest_support import (
    CONTESTED,
    completion,
    eventually,
    example_claims,
    example_completion,
    example_slug,
    scripted_model,
)
from support import EXAMPLE, ROOT, claim, scripted_server

import kgeval
from kgeval.checks.intervals import score_interval
from kgeval.io.http.chat import ChatClient
from kgeval.io.http.models import read_models
from kgeval.model.chat import ModelSettings
from kgeval.runners.extraction import documents_of, read_extraction_suite


@pytest.fixture
def extract(cli, tmp_path):
    def run(url, *options, suite=EXAMPLE):
        fixed = ("--model", "m", "--base-url", url, "--retries", 0, "--out", tmp_path / "out", "--format", "json")
        return cli("run", "extract", suite, *fixed, *options)

    return run


def kiln_fails(request):
    return (500, {}, {"error": "overloaded"}) if example_slug(request) == "kiln" else example_completion(request)


def test_a_run_gives_the_report_that_check_gives_its_claims(extract, tmp_path):
    with scripted_model() as (url, _):
        report = json.loads(extract(url).stdout)
    usage = report["metrics"].pop("run")
    assert report == kgeval.check(tmp_path / "out/claims", EXAMPLE).to_dict()
    assert report == kgeval.check(EXAMPLE / "claims", EXAMPLE).to_dict()
    assert (usage["calls"], usage["input_tokens"], usage["output_tokens"]) == (2, 1400, 600)


def test_each_call_is_kept_as_it_was_sent_and_without_the_key(extract, tmp_path):
    with scripted_model() as (url, requests):
        extract(url, "--api-key", "sk-very-secret", "--temperature", 0.3, "--sampling", 'stop=["END"]')
    kept = json.loads((tmp_path / "out/calls/kiln.json").read_text())
    assert requests[0].pop("authorization") == "Bearer sk-very-secret"
    assert kept["request"] == requests[0]
    assert (requests[0]["temperature"], requests[0]["stop"]) == (0.3, ["END"])
    assert kept["reply"]["usage"]["prompt_tokens"] == kept["input_tokens"] == 700
    assert kept["seconds"] > 0
    assert not any("very-secret" in path.read_text() for path in (tmp_path / "out").rglob("*.json"))


def test_unknown_token_counts_are_null(extract):
    def answer(request):
        return completion("[]") if example_slug(request) == "kiln" else example_completion(request)

    with scripted_model(answer) as (url, _):
        usage = json.loads(extract(url).stdout)["metrics"]["run"]
    assert usage["input_tokens"] is usage["output_tokens"] is None


def test_a_failed_call_is_unscored_here_and_in_a_later_check(extract, cli, tmp_path):
    with scripted_model(kiln_fails) as (url, _):
        ran = extract(url, "--fail-under", 60)
    later = kgeval.check(tmp_path / "out/claims", EXAMPLE)
    of_kiln = [check for check in later.checks if check.document == "kiln"]
    assert {check.outcome for check in of_kiln} == {"unscored"}
    assert "overloaded" in of_kiln[0].message
    assert not [finding for finding in later.findings if finding.document == "kiln"]
    assert later.score_range[0] < 60 < later.score == json.loads(ran.stdout)["score"]
    assert ran.exit_code == cli("check", tmp_path / "out/claims", "--gold", EXAMPLE, "--fail-under", 60).exit_code == 3


def test_a_run_whose_calls_all_fail_is_undecided(extract):
    with scripted_model(lambda _: (503, {}, {})) as (url, _):
        ran = extract(url)
    assert ran.exit_code == 3
    assert json.loads(ran.stdout)["score_range"] == [0, 100]


def test_a_second_run_makes_only_the_calls_without_a_reply(extract):
    with scripted_model(kiln_fails) as (url, _):
        extract(url)
    with scripted_model() as (url, requests):
        second, third = extract(url), extract(url)
    assert [example_slug(request) for request in requests] == ["kiln"]
    assert json.loads(second.stdout)["counts"]["unscored"] == 0
    assert second.stdout == third.stdout


def test_a_killed_run_resumes_where_it_stopped(extract, tmp_path):
    released = threading.Event()

    def answer(request):
        if example_slug(request) == "tove":
            released.wait(60)
        return example_completion(request)

    with scripted_model(answer) as (url, requests):
        options = ("--model", "m", "--base-url", url, "--out", tmp_path / "out")
        with subprocess.Popen([sys.executable, "-m", "kgeval", "run", "extract", EXAMPLE, *options], cwd=ROOT) as first:
            try:
                eventually(lambda: len(requests) == 2)
            finally:
                first.kill()
        released.set()
        report = json.loads(extract(url).stdout)
    assert [example_slug(request) for request in requests] == ["kiln", "tove", "tove"]
    assert report["score"] == kgeval.check(EXAMPLE / "claims", EXAMPLE).score


def test_a_document_that_changed_is_sent_again(extract, write, tmp_path):
    write("suite/gold.yaml", {"documents": {"a": {}, "b": {}}})
    write("suite/corpus/a.txt", "One.")
    with scripted_model(lambda _: completion("[]")) as (url, requests):
        for text in ("Two.", "Three."):
            write("suite/corpus/b.txt", text)
            extract(url, suite=tmp_path / "suite")
    assert [request["messages"][-1]["content"] for request in requests] == ["One.", "Two.", "Three."]


def test_a_folder_is_not_resumed_with_other_settings(extract):
    with scripted_model() as (url, requests):
        extract(url)
        refused = extract(url, "--temperature", 1)
    assert (refused.exit_code, len(requests)) == (2, 2)
    assert "holds a run with another sampling" in refused.stderr


@pytest.mark.parametrize(
    "reply", ["I would rather not.", "", '[{"s": 1', "\0[]", '{"slug": "SLUG", "call_failed": "x"}']
)
def test_nonsense_is_wrong_and_not_unscored(extract, reply):
    with scripted_model(lambda request: completion(reply.replace("SLUG", example_slug(request)))) as (url, _):
        ran = extract(url)
    report = json.loads(ran.stdout)
    assert (ran.exit_code, report["score"], report["counts"]["unscored"]) == (1, 0, 0)


def test_a_reply_can_not_speak_for_another_document(extract):
    for_tove = json.dumps([{**each, "doc": "tove"} for each in example_claims("tove")])
    with scripted_model(lambda request: completion(for_tove if example_slug(request) == "kiln" else "[]")) as (url, _):
        report = json.loads(extract(url).stdout)
    assert {check["outcome"] for check in report["checks"] if check["document"] == "tove"} == {"fail"}
    assert [each["document"] for each in report["findings"] if each["rule"] == "document_mismatch"] == ["kiln"]


def test_a_failed_call_in_json_lines_gives_way_to_a_later_reply(write):
    failed = [{"slug": slug, "call_failed": "timed out"} for slug in ("kiln", "tove")]
    rows = write("log.jsonl", [*failed, {"slug": "tove", "claims": [claim("ex:a knows ex:b")]}])
    assert {check.document for check in kgeval.check(rows, EXAMPLE).checks if check.outcome == "unscored"} == {"kiln"}


def test_calls_run_at_once_on_a_bundled_suite_from_any_folder(extract, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    three_at_once, first = threading.Barrier(3, timeout=20), threading.Lock()

    def answer(_):
        if not first.acquire(blocking=False):
            three_at_once.wait()
        return completion("[]")

    with scripted_model(answer) as (url, _):
        usage = json.loads(extract(url, "--tier", "quick", "--concurrency", 3, suite="contested").stdout)["metrics"]
    assert (usage["run"]["calls"], usage["run"]["failed"]) == (10, 0)


def test_the_prompt_can_be_replaced(extract, write):
    with scripted_model() as (url, requests):
        extract(url, "--only", "tove", "--prompt", write("p.txt", "Claims {as JSON} in: {document}"))
    text = (EXAMPLE / "corpus/tove.txt").read_text(encoding="utf-8")
    assert [each["messages"] for each in requests] == [[{"role": "user", "content": f"Claims {{as JSON}} in: {text}"}]]


def test_a_file_of_models_gives_endpoint_sampling_and_key(cli, write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ITS_KEY", "from-the-variable")
    sampling = {"temperature": 0.7, "max_tokens": 900, "stop": ["1"], "extra": {"think": False}}
    with scripted_model() as (url, requests):
        entry = {"model": "org/big", "base_url": url, "api_key_env": "ITS_KEY", "sampling": sampling}
        models = write("models.yaml", {"models": {"big": entry}})
        cli("run", "extract", EXAMPLE, "--model", "big", "--models", models)
    assert requests[0].items() >= {**sampling, "model": "org/big", "authorization": "Bearer from-the-variable"}.items()
    assert (tmp_path / "kgeval-run/extract/big/claims/tove.json").exists()


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"model": "m", "api_key": "x"}, "Did you mean 'api_key_env'"),
        ({"model": "m", "base_url": "localhost:80"}, "not an http address"),
        ({"model": "m", "concurrency": 0}, "out of range"),
        ({"model": "m", "sampling": {"stream": True}}, "'stream' is not a sampling setting"),
    ],
)
def test_a_bad_file_of_models_is_refused_with_its_line(write, entry, said):
    with pytest.raises(kgeval.KgevalError, match=said) as caught:
        read_models(write("models.yaml", {"models": {"m": entry}}))
    assert caught.value.line


@pytest.mark.parametrize(
    ("options", "said"), [(("--tier", "quik"), "Did you mean 'quick'"), (("--sampling", "top_p"), "NAME=VALUE")]
)
def test_a_mistake_costs_no_call(extract, options, said):
    with scripted_model() as (url, requests):
        ran = extract(url, *options)
    assert (ran.exit_code, requests) == (2, [])
    assert said in ran.stderr


def test_a_refused_key_costs_one_call(extract):
    with scripted_model(lambda _: (401, {}, {"error": "bad key"})) as (url, requests):
        assert extract(url).exit_code == 2
    assert len(requests) == 1


def test_the_contested_suite_keeps_its_size_and_its_reference_score():
    report = kgeval.check(CONTESTED / "reference", "contested")
    assert (report.counts.documents, report.counts.claims) == (50, 903)
    assert report.score > 90
    assert kgeval.check(CONTESTED / "reference", "contested", tier="quick").counts.documents == 10
    for dimension in report.dimensions:
        assert len({check.document for check in report.checks if check.dimension == dimension}) >= 8, dimension
    low, high = score_interval(report.checks)
    assert 85 < low < report.score < high <= 100


def test_every_contested_document_has_its_length_and_ten_gold_items():
    suite = read_extraction_suite("contested")
    for document in documents_of(suite):
        # Japanese has no spaces; two characters are taken for a word.
        words = re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3000-\u9fff]+", document.text)
        assert 150 <= len(words) <= 500, document.slug
        assert len(list(suite.gold.documents[document.slug].checked_items())) >= 10, document.slug


def scored(document, earned, weight=1):
    fields = {"id": "G", "type": "t", "dimension": "coverage", "outcome": "pass", "message": ""}
    return kgeval.CheckResult(**fields, document=document, earned=earned, possible=1, weight=weight)


def test_the_interval_of_coin_flips_is_the_binomial_one():
    checks = [scored(f"d{number}", number % 2) for number in range(100)]
    assert score_interval(checks) == pytest.approx((40.2, 59.8), abs=1.3)
    assert score_interval(checks) == score_interval(checks[::-1]) == score_interval(checks * 5)


def test_the_interval_weighs_checks_and_needs_two_documents():
    checks = [scored(slug, earned, weight) for slug in "ab" for earned, weight in ((1, 3), (0, 1))]
    assert score_interval(checks) == (75, 75)
    assert score_interval(checks[:2]) is None


def test_content_in_parts_is_joined_without_the_thinking(extract):
    def answer(request):
        text = example_completion(request)[2]["choices"][0]["message"]["content"]
        parts = [{"type": "text", "text": each} for each in (text[:9], text[9:])]
        return completion([{"type": "thinking", "thinking": [{"type": "text", "text": "[1]"}]}, *parts])

    with scripted_model(answer) as (url, _):
        assert json.loads(extract(url).stdout)["score"] == kgeval.check(EXAMPLE / "claims", EXAMPLE).score


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("[]", finish_reason="content_filter"), "content filter"),
        ((403, {}, {"error": {"message": "Your input was flagged by moderation"}}), "moderation"),
        ((400, {}, {"error": {"message": "The maximum context length is 9; lower max_tokens"}}), "context length"),
    ],
)
def test_a_withheld_or_overlong_document_alone_is_unscored(extract, reply, cause):
    with scripted_model(lambda request: reply if example_slug(request) == "kiln" else example_completion(request)) as (
        url,
        requests,
    ):
        checks = json.loads(extract(url, "--max-tokens", 900).stdout)["checks"]
    unscored = [each for each in checks if each["outcome"] == "unscored"]
    assert {each["document"] for each in unscored} == {"kiln"} and cause in unscored[0]["message"]
    assert [each["max_tokens"] for each in requests] == [900, 900]


def test_a_base_url_keeps_its_query_and_a_cut_prompt_is_warned_of(caplog):
    paths = []

    def answer(handler, _):
        paths.append(handler.path)
        return 200, {}, completion("[]")[2] | {"usage": {"prompt_tokens": 4096, "completion_tokens": 1}}

    with scripted_server(answer) as url:
        client = ChatClient(ModelSettings(model="m", base_url=f"{url}/openai/deployments/m?api-version=1"))
        client.complete([{"role": "user", "content": "word " * 4000}])
        assert not caplog.text
        client.complete([{"role": "user", "content": "word " * 40000}])
    assert paths[0] == "/openai/deployments/m/chat/completions?api-version=1"
    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text
