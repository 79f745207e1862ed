"""Stores and judge caches that release 1.0.0 really wrote still serve. data/first-release/record.py made them."""

import io
import json
import sqlite3
import tarfile
from contextlib import closing

import pytest
from pyoxigraph import RdfFormat, parse
from support import ROOT

import kgeval

SPELLINGS, JUDGED = (ROOT / "tests" / "data" / "first-release" / name for name in ("spellings", "judged"))
CLAIMS = (SPELLINGS / "mill.jsonl").read_text(encoding="utf-8").splitlines()
INPUTS = {"claims": ("valley.jsonl", "suite"), "answers": ("answers.jsonl", "items.jsonl")}


@pytest.fixture
def old_store(tmp_path):
    with tarfile.open(SPELLINGS / "store.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    return tmp_path / "store"


def load(store, **options):
    return kgeval.load(SPELLINGS / "mill.jsonl", store, doc=SPELLINGS / "mill.txt", **options)


def quads(store):
    file = io.BytesIO()
    kgeval.export(store, file)
    return set(parse(file.getvalue(), RdfFormat.N_QUADS))


def stored_claims(store):
    """Return each claim's id and stored properties, by the line of input that it came from."""
    nodes = {}
    for quad in quads(store):
        name = quad.predicate.value.rpartition("#")[2]
        nodes.setdefault(quad.subject, {"id": quad.subject.value})[name] = quad.object.value
    return {CLAIMS[int(node["line"]) - 1]: node for node in nodes.values() if "anchorStatus" in node}


@pytest.mark.parametrize(
    "names",
    [("id", "anchorStatus"), ("slot", "valueKey"), ("valueStart", "valueEnd", "validFrom", "validTo")],
    ids=["ids", "keys", "times"],
)
def test_every_spelling_is_stored_as_it_was(old_store, tmp_path, names):
    load(tmp_path / "new")
    before, after = (
        {line: [node.get(name) for name in names] for line, node in stored_claims(store).items()}
        for store in (old_store, tmp_path / "new")
    )
    assert len(before) == len(CLAIMS)
    assert after == before


@pytest.mark.parametrize("support", [True, False])
def test_loading_the_same_input_changes_nothing(old_store, support):
    before = quads(old_store)
    loaded = load(old_store, support=support)
    assert (loaded.added, loaded.closed, loaded.unchanged) == (0, 0, len(CLAIMS))
    assert quads(old_store) == before


@pytest.fixture
def rerun(cli, tmp_path):
    """Run the command that filled the cache again."""
    cache = tmp_path / "verdicts.sqlite"
    with closing(sqlite3.connect(cache)) as database:
        database.executescript((JUDGED / "verdicts.sql").read_text())

    def run(kind, *options):
        given, gold = (JUDGED / name for name in INPUTS[kind])
        judge = ("--judge", "scripted", "--judge-cache", cache)
        return cli("check", given, "--gold", gold, *judge, "--format", "json", *options)

    return run


def old_report(kind):
    return json.loads((JUDGED / f"{kind}-report.json").read_text())


def outcomes(report):
    """Leave out the dimension that release 1.0.0 did not have."""
    return {(each["id"], each["type"]): each["outcome"] for each in report["checks"] if each["dimension"] != "support"}


def refused_anchors(report):
    return [each["line"] for each in report["findings"] if each["rule"] == "anchor_unsupported"]


@pytest.mark.parametrize(("kind", "options"), [("claims", ()), ("claims", ("--no-support",)), ("answers", ())])
def test_a_cache_replays_with_no_endpoint(rerun, kind, options):
    done = rerun(kind, *options)
    assert done.exit_code != 2, done.stderr
    before, after = old_report(kind), json.loads(done.stdout)
    assert outcomes(after) == outcomes(before)
    assert refused_anchors(after) == refused_anchors(before)
