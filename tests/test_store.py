import itertools
import json
import random
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass

import pytest
from pyoxigraph import Store
from support import EXAMPLE, claim, table

import kgeval
from kgeval.api.query import times_for
from kgeval.graph.sparql.engine import Request, run_on

OWNS, SOLD = claim("ex:ana owns ex:kiln", "Ana owns Kiln"), claim("ex:ana sold ex:loom", "Ana sold Loom")
TRIPLES = "SELECT ?s ?p ?o { ?s ?p ?o FILTER STRSTARTS(STR(?s), STR(ex:)) }"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "the störe"


@pytest.fixture
def load(write, store):
    return lambda claims, name="d.json", **options: kgeval.load(write(name, claims), store, **options)


def triples(store, **times):
    return sorted(" ".join(row) for row in table(kgeval.query(TRIPLES, store=store, **times)))


def exported(store, tmp_path):
    kgeval.export(store, tmp_path / "dump.nq")
    return sorted((tmp_path / "dump.nq").read_text().splitlines())


def test_the_same_content_again_adds_nothing(load, store, tmp_path):
    load([OWNS, SOLD])
    before = exported(store, tmp_path)
    assert (load([SOLD, OWNS, OWNS]).added, exported(store, tmp_path)) == (0, before)


def test_a_changed_document_closes_what_went_and_opens_what_came(load, store, cli):
    load([OWNS], at="2026-01")
    loaded = load([SOLD], at="2026-03")
    assert (loaded.added, loaded.closed) == (1, 1)
    assert triples(store) == triples(store, known_at="2026-03") == ["ex:ana ex:sold ex:loom"]
    assert triples(store, known_at="2026-02-28") == ["ex:ana ex:owns ex:kiln"]
    assert triples(store, known_at="2025") == []
    first = cli("history", "ex:ana", "--store", store).stdout.splitlines()[2]
    assert first.split()[:4] == ["2026-01-01", "2026-03-01", "ex:owns", "ex:kiln"]
    assert "Ana owns Kiln" in first


@pytest.mark.parametrize("at", ["2026-01", "2026-02"])
def test_the_past_cannot_be_rewritten(load, store, tmp_path, at):
    load([OWNS], at="2026-02")
    before = exported(store, tmp_path)
    with pytest.raises(kgeval.KgevalError, match="past"):
        load([SOLD], at=at)
    assert exported(store, tmp_path) == before


def test_a_cut_file_closes_nothing(load, store, cli, write):
    load([OWNS, SOLD])
    outcome = cli("load", write("d.json", json.dumps([OWNS, SOLD])[:-9]), "--store", store)
    assert (outcome.exit_code, len(triples(store))) == (1, 2)
    assert "none of its earlier claims was closed" in outcome.stderr


def test_retract_by_id_and_by_source(load, store, cli):
    load([OWNS, SOLD], source="one")
    load([OWNS], source="two")
    rows = kgeval.query("claims-about", store=store, params={"subject": "ex:loom"})
    assert cli("retract", table(rows)[0][-1], "--store", store, "--reason", "misread").exit_code == 0
    assert len(kgeval.retract(store, source="one", reason="bad prompt")) == 1
    assert triples(store) == ["ex:ana ex:owns ex:kiln"]
    assert all(reason in cli("history", "ana", "--store", store).stdout for reason in ("misread", "bad prompt"))
    assert cli("retract", "--source", "one", "--store", store, "--reason", "again").exit_code == 2
    assert cli("retract", "--store", store, "--reason", "everything").exit_code == 2


def test_check_can_load_too(store):
    kgeval.check(EXAMPLE / "claims", EXAMPLE, store=store)
    assert kgeval.load(EXAMPLE / "claims", store, docs=EXAMPLE / "corpus").unchanged == 23


@pytest.mark.parametrize("name", ["all.nq", "all.trig", "all.jsonld", "all.json"])
def test_an_export_makes_the_same_store(load, store, tmp_path, name):
    odd = claim(("ex:Mary O'Connell", "weighs", 1.50), 'say "x"\n\\', **{"from": "0868", "c": 0.25})
    load([OWNS, odd], at="2026-01", source="a b:c")
    load([SOLD, odd], at="2026-02", source="a b:c")
    kgeval.export(store, tmp_path / name)
    copy = tmp_path / "copy"
    assert kgeval.load(tmp_path / name, copy).added == 3
    assert exported(copy, tmp_path) == exported(store, tmp_path)
    assert kgeval.load(tmp_path / name, copy).added == 0
    assert kgeval.load(tmp_path / "d.json", copy, source="a b:c").added == 0


def test_a_newer_format_is_refused_by_name(load, store, cli):
    load([OWNS])
    (store / "kgeval-store.json").write_text('{"format": 7}')
    for command in (["query", "predicates"], ["load", store.parent / "d.json"], ["export"]):
        outcome = cli(*command, "--store", store)
        assert (outcome.exit_code, "format 7" in outcome.stderr) == (2, True)


def test_only_a_store_is_taken_for_one(cli, write, tmp_path):
    assert cli("load", write("d.json", [OWNS]), "--store", tmp_path).exit_code == 2
    assert cli("query", "predicates", "--store", tmp_path / "typo").exit_code == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["d.json"]


def test_a_second_process_waits_and_then_gets_one_line(load, store, cli):
    load([OWNS])
    script = "import sys, pathlib; from kgeval.graph.store.folder import with_store; "
    script += "with_store(pathlib.Path(sys.argv[1]), lambda _: input('holding\\n'), write=True)"
    with subprocess.Popen(
        [sys.executable, "-c", script, store], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        outcome = cli("query", "predicates", "--store", store, "--timeout", 2)
        assert (outcome.exit_code, outcome.stderr.count("\n")) == (2, 1)
        assert "in use by another process" in outcome.stderr
        threading.Timer(1, writer.kill).start()
        assert triples(store) == ["ex:ana ex:owns ex:kiln"]


@pytest.mark.parametrize(("documents", "size"), [(150, 10), (2, 1500)])
def test_a_killed_loader_leaves_each_document_whole(write, store, tmp_path, documents, size):
    """The first kind of load is by transaction, the second partly by the bulk loader."""

    def version(number, count):
        rows = [
            {"slug": f"d{d}", "claims": [claim((f"ex:d{d}", f"v{number}", n)) for n in range(size)]}
            for d in range(count)
        ]
        return write(f"v{number}.jsonl", rows)

    def written():
        return sum(path.stat().st_size for path in store.rglob("*") if path.suffix in (".log", ".sst"))

    kgeval.load(version(1, documents // 2), store)
    command = [sys.executable, "-m", "kgeval", "load", version(2, documents), "--store", store]
    killed = 0
    for growth in (1, 300_000, 1_500_000):
        start, loader = written(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while loader.poll() is None:
            try:
                if written() - start >= growth:
                    loader.kill()
            except FileNotFoundError:
                continue
        killed += loader.returncode == -signal.SIGKILL
        counts = "SELECT ?s ?p (COUNT(*) AS ?n) { ?s ?p ?o FILTER STRSTARTS(STR(?s), STR(ex:)) } GROUP BY ?s ?p"
        rows = table(kgeval.query(counts, store=store))
        assert {count for _, _, count in rows} == {str(size)}
        assert len(rows) == len({subject for subject, _, _ in rows}) >= documents // 2
    assert killed
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    assert len(triples(store)) == documents * size


@dataclass
class Belief:
    source: str
    document: str
    claim: dict
    since: int
    until: int | None = None


VALID = {
    "2019": (2019.0, 2020.0),
    "2020-06": (2020.41, 2020.5),
    "2021": (2021.0, 2022.0),
    "2022-01-01": (2022.0, 2022.001),
}


def holds(belief, valid, known):
    found = belief.claim
    if found.get("h") or found.get("not") or belief.since > known or (belief.until or 99) <= known:
        return False
    start = VALID[found["from"]][0] if "from" in found else 0
    end = VALID[found["to"]][found["to"] == found.get("from")] if "to" in found else 9999
    return valid is None or (start < VALID[valid][1] and VALID[valid][0] < end)


@pytest.mark.parametrize("seed", range(8))
def test_random_histories_agree_with_a_plain_model_at_every_pair_of_times(load, store, seed):
    chance, beliefs, pool = random.Random(seed), [], []
    for _ in range(10):
        first, last = sorted(chance.choices(list(VALID), k=2))
        extras = {"from": first, "to": last, "h": True, "not": True}
        fields = {
            key: value for key, value in extras.items() if chance.random() < (0.6 if key in ("from", "to") else 0.1)
        }
        pool.append(claim(f"ex:{chance.choice('ab')} knows ex:{chance.choice('xyz')}", **fields))
    days = range(1, 13)
    for day in days:
        at, source, document = f"2026-01-{day:02}", chance.choice("st"), chance.choice("de")
        held = [each for each in beliefs if each.source == source and each.until is None]
        if held and chance.random() < 0.3:
            subject = chance.choice([None, held[0].claim["s"]])
            kgeval.retract(store, source=source, subject=subject, reason="wrong", at=at)
            went = [each for each in held if subject in (None, each.claim["s"])]
        else:
            claims = chance.sample(pool, chance.randrange(5))
            load(claims, f"{document}.json", source=source, at=at)
            held = [each for each in held if each.document == document]
            went = [each for each in held if each.claim not in claims]
            beliefs += [Belief(source, document, each, day) for each in claims if each not in [b.claim for b in held]]
        for each in went:
            each.until = day

    opened = Store.read_only(str(store / "oxigraph"))
    for valid, known in itertools.product([None, *VALID], [None, *days]):
        times = times_for(valid, known and f"2026-01-{known:02}")
        found = sorted((s, o) for s, _, o in table(run_on(opened, Request(TRIPLES, TRIPLES, times=times))))
        assert found == sorted({(b.claim["s"], b.claim["o"]) for b in beliefs if holds(b, valid, known or 50)}), (
            valid,
            known,
        )


def test_an_export_that_is_cut_at_the_end_of_a_line_is_refused(load, store, tmp_path):
    load([OWNS, SOLD])
    kgeval.export(store, tmp_path / "whole.nq")
    lines = (tmp_path / "whole.nq").read_text().splitlines(keepends=True)
    for kept in range(3, len(lines)):
        (tmp_path / "cut.nq").write_text("".join(lines[:kept]))
        with pytest.raises(kgeval.KgevalError, match="not the whole export"):
            kgeval.load(tmp_path / "cut.nq", tmp_path / "copy")
