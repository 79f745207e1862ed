import json
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pyoxigraph
import pytest
from benchmarks.workload import write_workload
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLE, ROOT, claim, free_port, judge_saying, rules, serving, table
from test_checks import SHAPES

import kgeval
from kgeval.evidence.file_names import FileNames
from kgeval.language.mentions import cites
from kgeval.language.word_lists import any_of, word_set
from kgeval.model.output.report import json_parts
from kgeval.progress import DISPLAY


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    folder = write_workload(tmp_path_factory.mktemp("workload"), 60)
    return folder, kgeval.check(folder / "claims", folder, workers=1)


@pytest.mark.parametrize("options", [{"workers": 2}, {"engine": "native"}, {"engine": "pyshacl"}])
def test_reports_are_byte_identical(workload, options):
    folder, alone = workload
    assert {"confidence_out_of_range", "anchor_missing", "subject_malformed"} < set(rules(alone))
    assert kgeval.check(folder / "claims", folder, **options).to_json() == alone.to_json()


def test_the_command_gives_the_same_report_from_forked_workers(workload):
    """Only a process with one thread forks, and that of the tests has several."""
    folder, alone = workload
    arguments = ["check", folder / "claims", "--gold", folder, "--workers", "2", "--format", "json"]
    printed = subprocess.run([sys.executable, "-m", "kgeval", *arguments], capture_output=True, text=True)
    assert json.loads(printed.stdout) == json.loads(alone.to_json())


def test_checks_answered_at_once_agree_with_their_exported_asks(workload, tmp_path):
    folder, _ = workload
    report = kgeval.check(folder / "claims", folder, export=tmp_path)
    store = pyoxigraph.Store()
    store.load(path=tmp_path / "dataset.nq")
    rows = map(json.loads, (tmp_path / "checks.jsonl").read_text().splitlines())
    answers = {(row["document"], row["id"]): bool(store.query(row["query"])) for row in rows if row["id"] != "support"}
    recovered = [each for each in report.checks if each.type == "claim_recovered"]
    assert answers == {(each.document, each.id): each.outcome == "pass" for each in recovered}
    assert set(answers.values()) == {True, False}


def test_claims_that_break_a_shape_need_no_rdflib(workload):
    folder, _ = workload
    command = [sys.executable, "-X", "importtime", "-m", "kgeval", "check", folder / "claims", "--format", "json"]
    printed = subprocess.run([*command, "--workers", "1"], capture_output=True, text=True)
    assert "anchor_missing" in printed.stdout
    assert "pyoxigraph" in printed.stderr and "rdflib" not in printed.stderr


@pytest.mark.parametrize(("written", "shown"), [("1.50", "1.5"), ("1e3", "1000"), ("7", "7")])
def test_check_and_validate_spell_a_number_alike(write, written, shown):
    path = write("d.json", f'[{{"s": "ex:kiln", "p": "costs", "o": {written}}}]')
    for report in (kgeval.check(path), kgeval.validate(path)):
        assert [each.value for each in report.findings if each.rule == "anchor_missing"] == [f"ex:kiln costs {shown}"]


def test_a_word_list_matches_as_its_plain_alternatives_do():
    for name in ("negation.not_denials", "values.bounds", "values.spellings", "stored_values.months"):
        phrases = sorted({each.partition(":")[0] for each in word_set(name)}, key=len, reverse=True)
        plain = "|".join(re.escape(each).replace("'", "['’]") for each in phrases)
        text = " ".join(variant for each in phrases for variant in (each, each[:-1], each.title(), f"{each}s"))
        assert re.findall(any_of(name), text, re.IGNORECASE) == re.findall(plain, text, re.IGNORECASE) != []


def test_a_suites_asks_and_the_export_in_a_pool(tmp_path):
    for workers in (1, 2):
        kgeval.check(EXAMPLE / "claims", EXAMPLE, workers=workers, export=tmp_path / str(workers), now="2026")
    assert all(
        (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
        for name in ("dataset.nq", "checks.jsonl")
    )


def test_every_engine_gives_the_same_findings_for_every_shape(grade):
    claims = [each for pair in SHAPES.values() for each in pair]
    assert set(SHAPES) < set(rules(grade(claims)))
    assert grade(claims) == grade(claims, engine="pyshacl")


NAMES = st.sampled_from(["ex:a", "ex:b", "a", "A b", "ex:a b", "ex:東京", "ex:a#1", "wd:Q1", "urn:x:a", "ex:9%"])
TIMES = st.sampled_from(["0900", "2020", "2020-05", "2020-05-01T10:00:00Z", "2021-01-01"])
ANY_CLAIM = st.fixed_dictionaries(
    {
        "s": NAMES,
        "p": st.sampled_from(["owns", "sameAs", "owl:sameAs", "Owns", "owned_by", "été", "Été", "2nd", "schema:name"]),
        "o": NAMES | st.sampled_from([1, 1.5, True, "text"]),
    },
    optional={
        "a": st.sampled_from(["", "quote"]),
        "c": st.sampled_from([-0.1, -0.0, 0, 1e-9, 0.89999, 0.9, 1, 1.0, 1.000001, 90, 1e30, "high"]),
        "h": st.booleans(),
        "not": st.booleans(),
        "from": TIMES,
        "to": TIMES,
        "q": st.just({"dose": "1 mg"}),
    },
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(ANY_CLAIM | st.just({"text": "Ana owns Kiln."}), max_size=8))
def test_the_default_engine_agrees_with_pyshacl(claims):
    claims = {"d": [claim("ex:ana owns ex:kiln"), *claims]}
    assert kgeval.check(claims) == kgeval.check(claims, engine="pyshacl")


@pytest.fixture
def little_memory(monkeypatch):
    """All that can wait on disk does, and every batch is small."""
    monkeypatch.setattr("kgeval.io.spool.MAX_HELD_BYTES", 0)
    monkeypatch.setattr("kgeval.read.claims.files._PART", 3000)
    monkeypatch.setattr("kgeval.model.output.report._CHECKS_AT_ONCE", 7)
    monkeypatch.setattr("kgeval.graph.store.batches._BULK_FROM", 500_000)
    monkeypatch.setattr("kgeval.graph.store.batches._BULK_BATCH", 1_000_000)


@pytest.mark.parametrize("options", [{"workers": 1, "sample": 50, "complete": True}, {"workers": 2, "judge": "m"}])
def test_a_streamed_check_gives_the_same_bytes(workload, request, tmp_path, endpoint, own_cache, options):
    def written(export):
        report = kgeval.check(workload[0] / "claims", workload[0], export=export, now="2026", **options)
        assert b"".join(json_parts(report)).decode() == report.to_json()
        return report.to_json(), [file.read_bytes() for file in sorted(export.iterdir())]

    endpoint(judge_saying("no", "supported"))
    held = written(tmp_path / "held")
    request.getfixturevalue("little_memory")
    assert written(tmp_path / "streamed") == held


def test_a_streamed_load_of_json_lines_gives_the_same_store(workload, request, write, tmp_path):
    files = sorted((workload[0] / "claims").iterdir())
    rows = [json.dumps({**each, "doc": file.stem}) for file in files for each in json.loads(file.read_text())]
    # Each document's claims are spread over the file, and one row is broken.
    claims = write("all.jsonl", "\n".join([*rows[::2], '{"s": "ex:a", "p": }', *rows[1::2]]))

    def stored(store):
        loaded = kgeval.load(claims, store, docs=workload[0] / "corpus", at="2026")
        kgeval.export(store, tmp_path / "store.nq")
        return loaded, sorted((tmp_path / "store.nq").read_text().splitlines())

    held = stored(tmp_path / "held")
    request.getfixturevalue("little_memory")
    assert stored(tmp_path / "streamed") == held
    assert (held[0].added, [each.line for each in held[0].findings]) == (1200, [601])


def test_closing_claims_between_two_nodes_with_many(tmp_path):
    others = [claim(f"ex:acme near ex:n{n}") for n in range(30)] + [claim(f"ex:n{n} near ex:oslo") for n in range(30)]
    near, far, sells = (claim(f"ex:acme {each} ex:oslo") for each in ("near", "far", "sellsIn"))
    kgeval.load({"others": others, "both": [near, far, sells], "again": [near]}, tmp_path / "kg", at="2026-01")

    def between(**times):
        return sorted(table(kgeval.query("SELECT ?p { ex:acme ?p ex:oslo }", store=tmp_path / "kg", **times)))

    kgeval.load({"both": [sells]}, tmp_path / "kg", at="2026-02")
    assert between() == [("ex:near",), ("ex:sellsIn",)]
    kgeval.load({"again": []}, tmp_path / "kg", at="2026-03")
    assert (between(), len(between(known_at="2026-01-15"))) == ([("ex:sellsIn",)], 3)
    params = {"subject": "ex:acme", "predicate": "far"}
    assert len(kgeval.query("history", params=params, store=tmp_path / "kg", known_at="2026-01-15").rows) == 1


FILE_NAMES = st.lists(st.sampled_from([*"0017-_. é", "doc", "DOC", "notes", ".pdf", "10"]), max_size=6).map("".join)


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(FILE_NAMES, max_size=8, unique=True), FILE_NAMES)
def test_the_index_of_file_names_finds_what_trying_each_would(names, citation):
    assert FileNames(names).fitting(citation) == [n for n in names if cites(n, citation) or cites(citation, n)]


@contextmanager
def dask_cluster(folder, count=2):
    """A scheduler's address, and its workers' processes. They find kgeval in this folder."""
    port, dask = free_port(), ["env", "-C", folder, f"PYTHONPATH={folder}", sys.executable, "-m"]
    address = f"tcp://127.0.0.1:{port}"
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "distributed.cli.dask_worker", address, *quiet, "--no-nanny", "--nthreads", 1, "--worker-port"]
    with serving([*dask, "distributed.cli.dask_scheduler", *quiet, "--port", port], port), ExitStack() as stack:
        ports = [free_port() for _ in range(count)]
        yield address, [stack.enter_context(serving([*worker, each], each)) for each in ports]


@contextmanager
def killing(process, stage):
    """Kill a process at the first result of a stage."""

    @contextmanager
    def display(description, _):
        yield lambda _: description == stage and process.kill()

    token = DISPLAY.set(display)
    try:
        yield
    finally:
        DISPLAY.reset(token)
    assert process.wait(10) != 0


def test_dask_survives_the_death_of_a_worker(workload):
    folder, alone = workload
    with dask_cluster(ROOT) as (address, workers), killing(workers[0], "Checking"):
        assert kgeval.check(folder / "claims", folder, scheduler=address).to_json() == alone.to_json()


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_dask_workers_share_the_local_judges_work(entailment_model, tmp_path, monkeypatch):
    def report(cache, **options):
        judge = kgeval.JudgeSettings(f"local:{entailment_model}", cache=tmp_path / cache)
        claims = [{"text": f"Ana Ruiz took the top job at Orla and plays {each}."} for each in INSTRUMENTS]
        return kgeval.check(
            {"d": claims}, docs={"d": "Ana Ruiz became chief executive of Orla."}, judge=judge, **options
        )

    monkeypatch.setattr("kgeval.judges.local._PART", 2)
    alone = report("alone.sqlite")
    assert alone.metrics["support"]["unverified"] == 0 and alone.findings[0].probability
    monkeypatch.setattr("kgeval.judges.local._ruled_here", None)
    with dask_cluster(ROOT) as (address, workers), killing(workers[0], "Judging"):
        assert report("shared.sqlite", scheduler=address).to_json() == alone.to_json()
    assert report("shared.sqlite") == alone


INSTRUMENTS = ["cello", "flute", "drums", "piano", "harp", "oboe", "tuba", "viola", "horn", "banjo", "organ", "lute"]


def test_a_worker_with_another_kgeval_is_refused(tmp_path):
    shutil.copytree(ROOT / "kgeval", tmp_path / "kgeval")
    (tmp_path / "kgeval" / "version.py").write_text('__version__ = "0.9"')
    with dask_cluster(tmp_path, 1) as (address, _), pytest.raises(kgeval.KgevalError, match=r"has kgeval 0\.9"):
        kgeval.check(EXAMPLE / "claims", EXAMPLE, scheduler=address)


def test_an_error_in_a_worker_reaches_the_caller_whole(write, tmp_path, capfd):
    asks = [{"id": "Q1", "query": "ASK { ex:a ex:b }"}]
    write("gold.json", {"documents": {f"d{number}": {"asks": asks} for number in range(40)}})
    with pytest.raises(kgeval.KgevalError, match=r"gold\.json: documents\.d0\.asks, Q1: syntax error"):
        kgeval.check(write("d0.json", []), tmp_path, workers=2)
    assert capfd.readouterr().err == ""
