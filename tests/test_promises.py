"""What a release offered keeps working, and what it stored keeps opening. Never edit tests/data/format-1."""

import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
import surface
from support import ROOT, table

import kgeval
from kgeval.judges.cache import VerdictCache
from kgeval.model.judging import JudgeRequest, JudgeResponse

KEPT = ROOT / "tests" / "data" / "format-1"
# It can still be asked for, and a differential test holds today's default to its findings.
FORMER_DEFAULT = "kgeval.check(engine='pyshacl')"


def test_nothing_that_was_offered_has_gone():
    assert sorted(surface.recorded() - surface.offered()) == [FORMER_DEFAULT]


def test_all_that_is_offered_is_on_record():
    assert sorted(surface.offered() - surface.recorded()) == [], "If these are to stay, run tests/surface.py."


@pytest.fixture(params=["folder", "export"])
def store(request, tmp_path):
    if request.param == "export":
        kgeval.load(KEPT / "store.nq", tmp_path / "store")
    else:
        with tarfile.open(KEPT / "store.tar.xz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(tmp_path)
    return tmp_path / "store"


def test_a_store_opens_whole(store, tmp_path):
    kgeval.export(store, tmp_path / "again.nq")
    assert set((tmp_path / "again.nq").read_text().splitlines()) >= set((KEPT / "store.nq").read_text().splitlines())


def test_a_store_answers_as_it_did(store):
    with kgeval.QuerySession(store=store) as session:
        owned = "SELECT ?thing { ex:oda-lunde ex:owns ?thing }"
        assert table(session.run(owned)) == [("ex:nes-mill",)]
        assert table(session.run(owned, known_at="2026-01-15")) == [("ex:vik-dairy",)]
        managed = "ASK { ex:oda-lunde ex:managed ex:vik-dairy }"
        assert [session.run(managed, valid_at=year).boolean for year in ("1935", "1950")] == [True, False]
        assert [row[2:4] for row in table(session.run("contradictions"))] == [("1902", "1904")]
        assert any("the day is not given" in row for row in table(session.run("history", {"subject": "ex:nes-mill"})))
        assert any("Vik" in row for row in table(session.run("red-link")))


def test_a_store_still_knows_its_claims_when_they_are_loaded_again(store):
    corpus = KEPT / "suite" / "corpus"
    claims = kgeval.load(KEPT / "claims" / "second", store, docs=corpus, source="extractor")
    wiki = kgeval.load(KEPT / "wiki", store, docs=corpus, source="wiki")
    # The one that comes is the one that was retracted.
    assert [(each.added, each.closed, each.unchanged) for each in (claims, wiki)] == [(1, 0, 9), (0, 0, 4)]


def test_a_suite_and_its_report():
    report = kgeval.check(KEPT / "claims" / "second", KEPT / "suite", baseline=KEPT / "report.json")
    assert (report.exit_code(), report.metrics["baseline"]) == (0, {"known": 1, "new": 0})
    comparison = kgeval.compare(KEPT / "report.json", report)
    assert (comparison.score.before, comparison.lost, comparison.gained) == (pytest.approx(91.5, abs=0.1), (), ())
    assert set(fields(report.to_dict())) >= set(fields(json.loads((KEPT / "report.json").read_text())))


def test_compare_says_that_the_scorer_changed(cli, tmp_path):
    (tmp_path / "new.json").write_text(kgeval.check(KEPT / "claims" / "second", KEPT / "suite").to_json())
    printed = cli("compare", KEPT / "report.json", tmp_path / "new.json").stdout
    assert f"The scorer changed, from kgeval 1.0.0 to {kgeval.__version__}" in printed


def test_a_baseline_from_before_support_does_not_fail_on_it(caplog):
    claims = json.loads((KEPT / "claims" / "second" / "mill.json").read_text())
    claims.append({"text": "Oda Lunde owns 4,000 cows."})
    report = kgeval.check({"mill": claims}, KEPT / "suite", baseline=KEPT / "report.json")
    assert [each.known for each in report.findings if each.rule.startswith("claim_")] == [True]
    assert report.exit_code() == 0
    assert "Record it again" in caplog.text


def fields(value, path=""):
    yield path
    for key, item in value.items() if isinstance(value, dict) else ():
        for each in item if isinstance(item, list) else [item]:
            yield from fields(each, f"{path}.{key}")


def test_a_verdict_cache(tmp_path):
    with closing(sqlite3.connect(tmp_path / "verdicts.sqlite")) as database:
        database.executescript((KEPT / "verdicts.sql").read_text())
    question = JudgeRequest("states", "Oda runs the dairy.", "Oda manages the dairy.", ends=("Oda", "the dairy"))
    cache = VerdictCache(tmp_path / "verdicts.sqlite", {"model": "m", "prompt": "p"})
    assert cache.find([question]) == {question: JudgeResponse(True, "It is the same work.")}
