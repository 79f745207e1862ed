"""What the three runners share: the folder, resuming, and faults of the system under test."""

import asyncio
import errno
import json
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from contest_support import (
    HARBOUR,
    HARBOUR_ITEMS,
    HARBOUR_WIKI,
    Pipeline,
    completion,
    eventually,
    harbour_completion,
    scripted_model,
)
from support import ROOT

import kgeval
from kgeval.io.http.chat import ChatClient

GOLD = {"extract": HARBOUR, "answers": HARBOUR_ITEMS}
KEEPER = "Who is the keeper of Holm?"


@pytest.fixture
def run(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run_model(kind, url, *options, gold=None):
        fixed = ("--model", "m", "--base-url", url, "--retries", 0, "--format", "json")
        return cli("run", kind, gold or GOLD[kind], *fixed, *options)

    return run_model


def is_about_holm(request):
    return "Holm" in request["messages"][-1]["content"]


def items(*ids):
    row = {"relation": "in", "question": "Where?", "ground_truth": {"Q2": ["Vesk"]}}
    return [{"id": each, "subject": f"S{number}", **row} for number, each in enumerate(ids)]


@pytest.mark.parametrize("kind", GOLD)
def test_a_run_resumes_and_is_discarded_only_when_asked(run, kind):
    with scripted_model(lambda each: (400, {}, b"no") if is_about_holm(each) else harbour_completion(each)) as (url, _):
        first = run(kind, url, "--fail-under", 90)
    assert first.exit_code == 3 and "answered 400: no" in first.stderr
    with scripted_model(harbour_completion) as (url, requests):
        second = run(kind, url, "--fail-under", 90)
        assert (second.exit_code, list(map(is_about_holm, requests))) == (0, [True])
        assert "1 of 2 calls came from the earlier run" in second.stderr
        assert "another sampling" in run(kind, url, "--max-tokens", 9).stderr
        run(kind, url, "--max-tokens", 9, "--fresh")
    assert [request.get("max_tokens") for request in requests] == [None, 9, 9]
    assert Path("kgeval-run", kind, "m/run.json").exists()


def test_a_run_that_kept_nothing_does_not_stand_in_the_way_of_the_mended_command(run):
    with scripted_model(lambda each: harbour_completion(each) if each["model"] == "right" else (404, {}, {})) as (
        url,
        _,
    ):
        assert run("answers", url, "--out", "out").exit_code == 2
        assert run("answers", url, "--out", "out", "--model", "right").exit_code == 0


def test_fresh_removes_nothing_but_its_own_kind_of_run(run, write):
    mine, beside = write("mine/claims/a.json", []), write("out/wiki/page.md", "Mine.")
    with scripted_model(harbour_completion) as (url, _):
        assert "which no run left there" in run("extract", url, "--out", "mine", "--fresh").stderr
        assert "can't be used as a folder" in run("extract", url, "--out", mine).stderr
        assert [run("answers", url, "--out", "out", "--fresh").exit_code for _ in range(2)] == [0, 0]
        assert "of another kind" in run("extract", url, "--out", "out", "--fresh").stderr
    assert mine.exists() and beside.exists()


def test_a_models_name_and_an_items_id_stay_inside_the_folder(run, write, tmp_path):
    gold = write("items.jsonl", items("../../../../x", "a/b", "a?b", "ö" * 400))
    with scripted_model(harbour_completion) as (url, _):
        for name in ("..", "../../up"):
            assert run("answers", url, "--model", name, gold=gold).exit_code == 0
        assert "is used twice" in run("answers", url, gold=write("items.jsonl", items("a", "a"))).stderr
    assert len(list(tmp_path.glob("kgeval-run/answers/*/calls/*.json"))) == 8
    assert {path.name for path in tmp_path.iterdir()} == {"items.jsonl", "kgeval-run"}


def test_a_full_disk_leaves_whole_files_and_the_run_resumes(run, monkeypatch, tmp_path):
    def replace(draft, target, real=Path.replace):
        if target.name == "light.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(draft, target)

    with scripted_model(harbour_completion) as (url, requests):
        with monkeypatch.context() as full:
            full.setattr(Path, "replace", replace)
            refused = run("extract", url, "--out", "out")
        assert refused.exit_code == 2 and "No space left" in refused.stderr
        assert [path.name for path in (tmp_path / "out/calls").iterdir()] == ["ferry.json"]
        run("extract", url, "--out", "out")
    assert list(map(is_about_holm, requests)) == [False, True, True]


def test_ctrl_c_keeps_the_reply_under_way_and_starts_no_other_call(run, write, tmp_path):
    gold, released = write("items.jsonl", items(*"abcd")), threading.Event()

    def answer(request):
        if len(requests) == 2:
            released.wait(60)
        return harbour_completion(request)

    with scripted_model(answer) as (url, requests):
        options = ("--model", "m", "--base-url", url, "--concurrency", "1", "--out", tmp_path / "out")
        command = [sys.executable, "-m", "kgeval", "run", "answers", gold, *options]
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
            eventually(lambda: len(requests) == 2)
            assert "in use by another run" in run("answers", url, "--out", "out", gold=gold).stderr
            process.send_signal(signal.SIGINT)
            assert "Waiting for the calls" in process.stderr.readline()
            released.set()
            assert (process.stderr.read(), process.wait()) == ("Interrupted.\n", 130)
    assert sorted(path.name for path in (tmp_path / "out/calls").iterdir()) == ["a.json", "b.json"]


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b"\xff\xfe<html>"),
        (200, b'{"choices": []}'),
        (200, b'{"choices": "text"}'),
        (200, b'{"choices": [{"message": {"content": null}}]}'),
        (200, rb'{"choices": [{"message": {"content": "\ud800"}}]}'),
        (200, b'{"choices": [{"message": {"content": ""}}], "x": ' + b"[" * 900 + b"]" * 900 + b"}"),
        (500, b"[" * 100_000),
        (400, rb'{"error": {"message": "\ud800"}}'),
        (400, rb'{"error": {"message": "\u001b[2J"}}'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_reply_is_a_failed_call(run, status, body):
    with scripted_model(lambda _: (status, {}, body)) as (url, _):
        ran = run("answers", url)
    assert (ran.exit_code, json.loads(ran.stdout)["metrics"]["run"]["failed"]) == (3, 2)
    assert "\x1b" not in ran.stderr


@pytest.mark.parametrize("usage", ["many", {"prompt_tokens": True, "completion_tokens": -1, "cost": float("nan")}])
def test_odd_figures_do_not_cost_a_reply(usage):
    with scripted_model(lambda _: completion("Vesk", usage)) as (url, _):
        exchange = ChatClient(kgeval.ModelSettings(model="m", base_url=url)).complete([])
    assert (exchange.text, exchange.input_tokens, exchange.output_tokens) == ("Vesk", None, None)


def test_a_key_that_can_not_be_sent_is_named(run, listener):
    assert "Copy it again" in run("answers", listener.url, "--api-key", "sk-…").stderr
    assert not listener.was_called()


def test_a_wiki_is_ingested_all_or_nothing_and_then_kept(tmp_path):
    suite = shutil.copytree(HARBOUR_WIKI, tmp_path / "suite")

    def calls(pipeline, **options):
        assert kgeval.run_wiki(suite, tmp_path / "out", system=pipeline, **options).score == 100
        return pipeline.calls

    with pytest.raises(kgeval.KgevalError, match=r"DOC-2\.txt.*raised SystemExit"):
        calls(Pipeline({"DOC-2": sys.exit}))
    everything = ["DOC-1", "DOC-2", "DOC-2", "Who is the owner of Skarv?", KEEPER]
    assert [calls(Pipeline()), calls(Pipeline()), calls(Pipeline(), fresh=True)] == [everything, [], everything]
    (suite / "corpus/DOC-3.txt").write_text("More.")
    with pytest.raises(kgeval.KgevalError, match="another corpus"):
        calls(Pipeline())


def never_ends():
    while True:
        try:
            threading.Event().wait()
        except Exception:
            continue


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (never_ends, "stopped after 0.5 s"),
        (lambda: asyncio.sleep(600), "stopped after 0.5 s"),
        (lambda: "\ud800", "neither text nor"),
        (lambda: {"text": "Per Ek"}, "neither text nor"),
        (object, "neither text nor"),
    ],
)
def test_a_python_system_that_gives_no_answer_leaves_the_question_unscored(tmp_path, fault, said):
    report = kgeval.run_wiki(HARBOUR_WIKI, tmp_path, system=Pipeline({KEEPER: fault}), timeout=0.5)
    (unscored,) = (check for check in report.checks if check.outcome == "unscored")
    assert unscored.id == "Q2" and said in unscored.message


def test_what_a_python_system_prints_stays_out_of_the_report(tmp_path, capsys):
    kgeval.run_wiki(HARBOUR_WIKI, tmp_path, system=Pipeline({"DOC-1": lambda: print("Working")}))
    printed = capsys.readouterr()
    assert printed.out == "" and "Working" in printed.err


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--system", "unfinished"), "raised SyntaxError"),
        (("--system", "absent:Thing"), "No module named 'absent'"),
        (("--system", "json"), "has no ingest"),
        (("--system", "json", "--ask", "true"), "one system under test"),
        (("--ingest", "true", "--timeout", "nan"), "timeout"),
    ],
)
def test_a_system_that_can_not_be_used_is_refused(cli, write, monkeypatch, tmp_path, options, said):
    monkeypatch.chdir(write("unfinished.py", "def ingest(").parent)
    monkeypatch.setattr(sys, "path", list(sys.path))
    refused = cli("run", "wiki", HARBOUR_WIKI, *options)
    assert refused.exit_code == 2 and said in refused.stderr
    assert not (tmp_path / "kgeval-run").exists()


def test_a_command_that_floods_its_output_gives_no_answer(tmp_path):
    ingest = [sys.executable, ROOT / "tests/data/wiki_pipeline.py", "ingest"]
    flood = shlex.join([sys.executable, "-c", "print('x' * 1_000_000)"])
    report = kgeval.run_wiki(HARBOUR_WIKI, tmp_path, ingest=ingest, ask=flood)
    assert ["printed over" in check.message for check in report.checks if check.outcome == "unscored"] == [True] * 2
