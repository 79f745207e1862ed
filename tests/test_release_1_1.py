"""What release 1.1.0 stored keeps opening. Never edit tests/data/release-1.1."""

import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
from support import ROOT, table

import kgeval

KEPT = ROOT / "tests" / "data" / "release-1.1"
CLAIMS, DOCS = KEPT / "claims", KEPT / "docs"


@pytest.fixture(params=["folder", "export"])
def store(request, tmp_path):
    if request.param == "export":
        kgeval.load(KEPT / "store.nq", tmp_path / "store")
    else:
        with tarfile.open(KEPT / "store.tar.xz") as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(tmp_path)
    return tmp_path / "store"


def test_a_store_opens_whole_and_knows_its_claims(store, tmp_path):
    kgeval.export(store, tmp_path / "again.nq")
    assert set((tmp_path / "again.nq").read_text().splitlines()) >= set((KEPT / "store.nq").read_text().splitlines())
    assert ["ex:employs" in row for row in table(kgeval.query("contradicted", store=store))] == [True]
    loads = kgeval.load(CLAIMS, store, docs=DOCS), kgeval.load(KEPT / "wiki", store, docs=DOCS, source="wiki")
    assert [(each.added, each.closed) for each in loads] == [(0, 0), (0, 0)]
    is_open = "FILTER NOT EXISTS { ?verdict kg:knownUntil ?end }"
    deciders = kgeval.query(f"SELECT ?by {{ GRAPH ?g {{ ?verdict kg:decidedBy ?by {is_open} }} }}", store=store)
    assert {("person",), ("scripted",)} <= set(table(deciders))


@pytest.mark.parametrize("labels", ["labels.jsonl", "labels.csv"])
def test_the_labels_and_the_cache_give_the_report_again(tmp_path, labels):
    with closing(sqlite3.connect(tmp_path / "verdicts.sqlite")) as database:
        database.executescript((KEPT / "verdicts.sql").read_text())
    judge = kgeval.JudgeSettings("scripted", cache=tmp_path / "verdicts.sqlite")
    options = {"docs": DOCS, "judge": judge, "labels": KEPT / labels, "baseline": KEPT / "report.json"}
    report, kept = kgeval.check(CLAIMS, KEPT / "gold.yaml", **options), json.loads((KEPT / "report.json").read_text())
    assert report.exit_code() == 0
    assert report.metrics["support"] == kept["metrics"]["support"]
    assert report.metrics["accuracy"]["labels"] == 3
