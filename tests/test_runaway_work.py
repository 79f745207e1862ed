"""Work that would never end, or fill the memory, is stopped at a stated limit."""

import gzip
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from contest_support import contest_server
from support import claim, result, scripted_server

import kgeval
from kgeval.io.http.chat import ChatClient
from kgeval.io.http.sparql import Endpoint

PREFIXES = "@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n"
SAID = "a maker of industrial pumps and valves for the mining sector."
CLAIMS = [claim(("ex:acme", "description", SAID), "a maker of industrial pumps")]
QUICK = "ex:Quick sh:targetSubjectsOf ex:description ; sh:nodeKind sh:IRI .\n"
SLOW = "ex:Slow sh:targetSubjectsOf ex:description ; "
BACKTRACKS = PREFIXES + QUICK + SLOW + r'sh:property [ sh:path ex:description ; sh:pattern "^(\\w+\\s?)*$" ] .'
CROSS_PRODUCT = " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(9))
JOINS = f'{PREFIXES}{QUICK}{SLOW} sh:sparql [ sh:select "SELECT $this {{ {CROSS_PRODUCT} FILTER (?o8 = 7) }}" ] .'


def directly(work):
    return work()


def in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


@pytest.fixture
def suite(write, tmp_path):
    write("suite/corpus/d.txt", f"Acme is {SAID}")
    write("suite/gold.yaml", {"documents": {"d": {"claims": [{"id": "G1", "s": "Acme", "p": "type", "o": "maker"}]}}})
    write("suite/shapes/words.ttl", BACKTRACKS)
    return tmp_path / "suite"


@pytest.mark.parametrize("run", [directly, in_a_thread])
@pytest.mark.parametrize("shapes", [BACKTRACKS, JOINS], ids=["pattern", "query"])
def test_a_slow_shape_is_named_and_leaves_its_check_unscored(write, suite, shapes, run):
    write("suite/shapes/words.ttl", shapes)
    write("suite/shapes/zero.ttl", PREFIXES + QUICK)
    report = run(lambda: kgeval.check({"d": CLAIMS}, suite, timeout=3))
    assert (result(report, "words").outcome, result(report, "zero").outcome) == ("unscored", "pass")
    assert "shapes/words.ttl, the shape Slow was stopped after 3 s" in result(report, "words").message


@pytest.mark.parametrize("run", [directly, in_a_thread])
def test_validate_stops_and_gives_more_data_more_time(write, run, monkeypatch):
    monkeypatch.setattr("kgeval.graph.shacl.runner.TRIPLES_PER_TIME_LIMIT", 2)
    data = write("d.ttl", f'{PREFIXES} ex:acme ex:description "{SAID}" ; ex:size 1, 2 .')
    with pytest.raises(kgeval.KgevalError, match=r"words\.ttl: the shape Slow was stopped after 2 s.*--timeout"):
        run(lambda: kgeval.validate(data, write("words.ttl", BACKTRACKS), timeout=1))


def test_shapes_give_the_same_results_from_a_thread(write):
    rule = "sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:seen ; sh:object true ]"
    shapes = write("s.ttl", f"{PREFIXES} ex:S sh:targetSubjectsOf ex:at ; sh:closed true ; {rule} .")
    claims = [claim(("ex:a", "at", 1.50), **{"from": "2020"})]
    data = [write("d.ttl", f"{PREFIXES} [] ex:at 01, [ ex:at 2 ] ."), write("d.json", claims)]
    times = write("t.ttl", f"{PREFIXES} ex:T sh:targetObjectsOf <urn:kgeval:ns#validFrom> ; sh:maxLength 1 .")
    query = write("seen.rq", "ASK { ?s ex:seen true }")
    here, there = (
        run(lambda: kgeval.validate(data, [shapes, times], queries=query)) for run in (directly, in_a_thread)
    )
    assert here.to_dict() == there.to_dict()
    assert {each.rule for each in here.findings if each.severity == "error"} == {"S", "T"}


def test_the_server_answers_while_a_shape_runs(suite, tmp_path):
    with contest_server(suite, tmp_path / "data") as server:
        run = server.start()
        run.next()
        run.submit("d", CLAIMS)
        threading.Thread(target=until_the_server_stops, args=(run.finish,), daemon=True).start()
        for _ in range(10):
            time.sleep(0.5)
            assert server.rankings() == []


def until_the_server_stops(work):
    with suppress(OSError):
        work()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a query's memory")
@pytest.mark.parametrize("ending", ["ORDER BY ?a", ""])
def test_a_query_is_stopped_at_its_limit_on_memory(write, monkeypatch, ending):
    monkeypatch.setenv("KGEVAL_QUERY_MEMORY", "60")
    data = write("d.nt", "".join(f"<urn:x:s{n}> <urn:x:p> <urn:x:o{n}> .\n" for n in range(2000)))
    with kgeval.QuerySession(data=data, timeout=120) as session:
        with pytest.raises(kgeval.KgevalError, match=r"ran out of memory \(its limit is 60 MB\).*KGEVAL_QUERY_MEMORY"):
            session.run(f"SELECT * {{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }} {ending}")
        assert len(session.run("SELECT * { ?a ?b ?c }").rows) == 2000


@contextmanager
def dripping_server(opening):
    """It sends these bytes, and then a space ten times a second for ever."""
    stopped = threading.Event()

    def drip(server):
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(opening)
            while not stopped.wait(0.1):
                connection.sendall(b" ")

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, args=(server,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.getsockname()[1]}"
        finally:
            stopped.set()


OPENINGS = [b"HTTP/1.1 200 OK\r\nX-Slow:", b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 500 Oops\r\n\r\n"]


def call(url, **settings):
    client = ChatClient(kgeval.ModelSettings(model="m", base_url=url, **settings))
    return client.complete([{"role": "user", "content": "Hello"}])


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_limit_is_for_the_whole_call(opening):
    with dripping_server(opening) as url:
        assert call(url, timeout=1).error == "the call timed out"
    with dripping_server(opening) as url, pytest.raises(kgeval.KgevalError, match="timed out"):
        Endpoint(url, 1).results("ASK {}")


def test_waits_between_tries_count_too():
    with scripted_server(lambda *_: (429, {"Retry-After": 50}, {})) as url:
        assert call(url, timeout=1).error == "the call timed out"


@pytest.mark.parametrize(("status", "is_packed"), [(200, False), (200, True), (500, False)])
def test_a_reply_has_a_limit_on_its_size(status, is_packed):
    body, calls = b" " * 21_000_000, []
    reply = (status, {"Content-Encoding": "gzip"}, gzip.compress(body)) if is_packed else (status, {}, body)
    with scripted_server(lambda *_: calls.append(1) or reply) as url:
        assert (call(url).error, len(calls)) == ("the server's reply is larger than the limit of 20 MB", 1)
