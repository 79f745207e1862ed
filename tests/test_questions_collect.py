"""collect, against a real Oxigraph server that holds Wikidata's RDF model, through a proxy that injects faults."""

import bz2
import gzip
import json
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit
from urllib.request import Request, urlopen

import pytest
from pyoxigraph import Literal
from questions_support import KEEP_ALL, lines, rows, settings
from support import ROOT, completion, oxigraph_server, scripted_server, shared_data, table

import kgeval
from kgeval.graph.store.folder import with_store
from kgeval.questions.folder.store import recall
from kgeval.questions.sources import wikimedia
from kgeval.questions.times import period_of, time_text

WORLD = ROOT / "tests" / "data" / "wikidata.ttl"
TITLES = ["Kelmouth", "Vell", 'St Anne\'s "Town"', "ansel", "Old Quarter", "Mercury", "Nowhere", "A|B"]
API_REPLY = {
    "query": {
        "normalized": [{"from": "ansel", "to": "Ansel"}],
        "redirects": [
            {"from": "Ansel", "to": "Port Ansel"},
            {"from": "Old Quarter", "to": "Vell", "tofragment": "Old"},
        ],
        "pages": [
            {"title": "Port Ansel", "pageprops": {"wikibase_item": "Q4"}},
            {"title": "Vell", "pageprops": {"wikibase_item": "Q2"}},
            {"title": "Mercury", "pageprops": {"wikibase_item": "Q50", "disambiguation": ""}},
            {"title": "Nowhere", "missing": True},
        ],
    }
}
JAVA = b"SPARQL-QUERY: queryStr=SELECT\njava.util.concurrent.TimeoutException\n\tat java.util"


def stall(whole):
    time.sleep(1.5)
    return 200, {}, whole


TOO_LARGE = {
    "blazegraph before any rows": lambda whole: (500, {}, JAVA),
    "blazegraph while streaming": lambda whole: (200, {}, whole[:-40] + JAVA),
    "qlever while streaming": lambda whole: (200, {}, whole[:-40] + b"\n !!!!>># An error has occurred"),
    "plain qlever": lambda whole: (429, {}, {"exception": "Operation timed out"}),
    "gateway": lambda whole: (504, {}, {"errorType": "gateway_timeout"}),
    "short body": lambda whole: (200, {"Content-Length": len(whole)}, whole[:-40]),
    "cut with no word": lambda whole: (200, {}, whole[:-3]),
    "request too large": lambda whole: (413, {}, b""),
    "stall": stall,
}
TRANSIENT = {
    "throttled": ((429, {"Retry-After": "17"}, b"Slow down"), 18),
    "throttled, rounded down": ((429, {"Retry-After": "0"}, b""), 1),
    "too many connections": ((429, {}, b"<html>Too many requests</html>"), 60),
    "overloaded": ((503, {}, b""), 2),
    "bad gateway": ((502, {}, b""), 2),
    "an error page": ((200, {"Content-Type": "text/html"}, b"<html>Our servers are down</html>"), 2),
}


class Proxy:
    """`faults` maps the number of a query to what becomes of its reply."""

    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.faults, self.api_faults, self.batches, self.agents = {}, [], [], set()

    def __call__(self, handler, body):
        self.agents.add(handler.headers["User-Agent"])
        if handler.path.startswith("/w/api.php"):
            assert "A|B" not in parse_qs(urlsplit(handler.path).query or body.decode())["titles"][0]
            whole = 200, {"Content-Encoding": "gzip"}, gzip.compress(json.dumps(API_REPLY).encode())
            return self.api_faults.pop(0) if self.api_faults else whole
        query = parse_qs(body.decode())["query"][0]
        assert "SERVICE" not in query
        kind = "statements" if "?rank" in query else "names" if "?label" in query else "sitelinks"
        keys = re.findall(r'<[^>]*>|".*?"@en', re.search(r"VALUES \?\w+ \{(.*)\}", query)[1])
        fault = self.faults.get(len(self.batches))
        self.batches.append([(kind, key) for key in keys])
        with urlopen(Request(self.endpoint, body, {"Accept": handler.headers["Accept"]})) as response:
            whole = response.read()
        return fault(whole) if fault else (200, {}, whole)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with oxigraph_server(WORLD, tmp_path_factory.mktemp("wikidata")) as endpoint:
        yield endpoint


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(wikimedia, "sleep", lambda seconds: seconds and waited.append(seconds))
    return waited


@pytest.fixture
def proxy(world):
    with proxied(world) as running:
        yield running


@contextmanager
def proxied(endpoint):
    proxy = Proxy(endpoint)
    with scripted_server(proxy) as proxy.url:
        yield proxy


@pytest.fixture
def configure(write, proxy):
    def write_config(name="out", titles=TITLES, **changes):
        write("corpus.json", {"All": {"Towns": titles}})
        base = {"corpus": "corpus.json", "work_dir": name, "contact": "ana@example.org", "api_delay": 0, **KEEP_ALL}
        base |= {"endpoint": f"{proxy.url}/sparql", "wikipedia": proxy.url}
        return write(f"{name}.yaml", settings(base, **changes))

    return write_config


@pytest.fixture
def questions(cli, configure, waits):
    def run(*command, name="out", expect=0, **changes):
        result = cli("questions", "--config", configure(name, **changes), *command)
        assert result.exit_code == expect, result.output
        return result

    return run


def quads(folder):
    """All that a store holds, but for the clock's times."""
    held = with_store(folder / "store", lambda store: {str(quad) for quad in store})
    return {quad for quad in held if "knownFrom" not in quad and "endedAtTime" not in quad}


def items(folder):
    return {item["id"]: item for item in lines(folder / "items.jsonl")}


def test_gold_is_the_best_rank_and_the_rest_are_ended_answers(questions, proxy, tmp_path):
    questions("collect")
    asked = len(proxy.batches)
    questions("run")
    built = items(tmp_path / "out")
    assert len(proxy.batches) == asked
    assert list(built) == ["Q1-P17", "Q1-P190", "Q1-P6", "Q2-P17", "Q3-P17", "Q4-P17"]
    assert built["Q1-P6"]["ground_truth"] == {"Q10": ["Adelheid Quill", "A. Quill", "Ada Quill (mayor)", "Ada Quill"]}
    assert built["Q1-P6"]["ended_answers"] == {"Q11": ["Joss Merrin"], "Q12": ["Milo Hask"]}
    assert built["Q1-P190"]["object"] == ["Q2", "Q3", "Q4"]
    assert list(built["Q1-P190"]["ended_answers"]) == ["Q2"]
    assert "ended_answers" not in built["Q1-P17"]
    assert built["Q4-P17"]["question"] == "Which country is Port Ansel in?"
    assert proxy.agents == {f"kgeval/{kgeval.__version__} (ana@example.org) bot"}
    audit = json.loads(questions("audit", "--format", "json").stdout)["tables"]["ended_answers"]
    assert {(row["answer"], row["in_gold"]) for row in audit} == {
        ("Vell", True),
        ("Joss Merrin", False),
        ("Milo Hask", False),
    }
    questions("run", select={"drop_ended": True})
    assert items(tmp_path / "out")["Q1-P190"]["object"] == ["Q3", "Q4"]


def test_dates_quantities_and_empty_answers_are_asked_for_on_request(questions, write, tmp_path):
    kinds, out = {"answer_kinds": ["none", "date", "quantity", "entity"]}, tmp_path / "out"
    questions("collect")
    questions("run")
    entities, triples = items(out), (out / "triples.csv").read_text()
    assert "these `answer_kinds`" in questions("run", expect=2, **kinds).stderr
    questions("collect", **kinds)
    questions("run", **kinds)
    built = items(out)
    assert {key: item["ground_truth"] for key, item in built.items() if key not in entities} == {
        "Q1-P1082": {"QUANTITY:5200": ["5200"]},
        "Q1-P2044": {"QUANTITY:1250.5:Q30": ["1250.5 metre"]},
        "Q1-P571": {"DATE:1891-03-12": ["1891-03-12"]},
        "Q2-P571": {"DATE:1204": ["1204"]},
        "Q2-P6": {},
    }
    assert built["Q1-P6"]["icl_examples"] == "Who heads the government of Vell?\nnone\n\n"
    assert (out / "triples.csv").read_text() == triples
    given = {"Q1-P1082": "5,200", "Q1-P2044": "0.9 km", "Q1-P571": "12 March 1891", "Q2-P571": "1205", "Q2-P6": "none"}
    answers = [{"subject": key[:2], "relation": key[3:], "answer": text} for key, text in given.items()]
    report = kgeval.check(write("answers.jsonl", answers), out / "items.jsonl")
    assert {check.id for check in report.checks if check.outcome == "pass"} == {"Q1-P1082", "Q1-P571", "Q2-P6"}
    assert report.metrics["verdicts"]["outdated"] == 1
    height = "SELECT ?amount ?unit { wd:Q1 wdt:P2044 ?amount . ?c rdf:object ?amount ; kg:unit/rdfs:label ?unit }"
    assert table(kgeval.query(height, store=out / "store")) == [("1250.5", "metre")]
    audit = json.loads(questions("audit", "--format", "json", **kinds).stdout)["tables"]
    assert [row["alias"] for row in audit["short_aliases"]] == ["OS"]
    write("out/html/Kelmouth.html", "<p>A town.</p>")
    cost = json.loads(questions("augment", "--dry-run", "--format", "json", **kinds).stdout)
    assert cost["counts"]["calls"] == sum(key.startswith("Q1-") for key in entities)


def test_only_the_kinds_that_are_listed_are_kept(questions, tmp_path):
    for command in ("collect", "run"):
        questions(command, answer_kinds=["date"])
    assert list(items(tmp_path / "out")) == ["Q1-P571", "Q2-P571"]


def test_unresolved_titles_are_listed_with_the_reason(questions, tmp_path):
    assert "Nowhere" in questions("collect").stdout
    assert {row["title"]: row["reason"] for row in rows(tmp_path / "out" / "unresolved.csv")} == {
        "Old Quarter": "redirects to a section of Vell",
        "Mercury": "a disambiguation page",
        "Nowhere": "no such article",
        "A|B": "not a valid title",
    }


def test_the_store_answers_queries_in_both_times(questions, tmp_path):
    questions("collect")
    store = tmp_path / "out" / "store"
    mayor = "SELECT ?name WHERE { wd:Q1 wdt:P6/rdfs:label ?name }"
    assert table(kgeval.query(mayor, store=store)) == [("Ada Quill",)]
    assert table(kgeval.query(mayor, store=store, valid_at="2015")) == []
    assert table(kgeval.query(mayor, store=store, known_at="2020")) == []
    earlier = """SELECT ?rank ?revision ?from ?to ?source WHERE { ?c rdf:subject wd:Q1 ; rdf:object wd:Q11 ;
        kg:rank ?rank ; kg:revision ?revision ; kg:validFrom ?from ; kg:validTo ?to ; prov:wasAttributedTo ?source }"""
    assert table(kgeval.query(earlier, store=store)) == [
        ("normal", "101", "2011-01-01T00:00:00Z", "2019-05-01T00:00:00Z", "source:wikidata")
    ]
    assert table(kgeval.query("SELECT ?t { ?c rdf:object wd:Q20 ; kg:startText ?t }", store=store)) == [("-0043",)]


def test_a_second_collect_shows_what_changed(questions, proxy, write, tmp_path):
    questions("collect")
    questions("run")
    again = json.loads(questions("collect", "--format", "json").stdout)
    assert (again["counts"]["added"], again["counts"]["closed"]) == (0, 0)
    questions("build")
    edited = WORLD.read_text().replace("ps:P17 wd:Q20 .", "ps:P17 wd:Q21 .").replace("version 103", "version 203")
    with oxigraph_server(write("edited.ttl", edited), tmp_path / "edited") as proxy.endpoint:
        changed = json.loads(questions("collect", "--format", "json").stdout)["tables"]["changed"]
    assert [row["document"] for row in changed] == ["Q3"]
    history = table(kgeval.query("changes", store=tmp_path / "out" / "store"))
    assert {row[1:5] for row in history[:2]} == {
        ("added", "wd:Q3", "wdt:P17", "wd:Q21"),
        ("superseded", "wd:Q3", "wdt:P17", "wd:Q20"),
    }
    assert recall(tmp_path / "out" / "store").revisions["Q3"] == 203
    assert "other settings or data" in questions("build", expect=2).stderr


def test_a_limit_closes_nothing_and_a_shorter_corpus_does(questions, tmp_path):
    questions("collect")
    questions("collect", "--limit", 1)
    assert len(recall(tmp_path / "out" / "store").statements) == 4
    questions("collect", titles=["Vell"])
    assert list(recall(tmp_path / "out" / "store").statements) == ["Q2"]


def test_collects_files_are_a_snapshot_and_inputs_are_never_overwritten(questions, write, tmp_path):
    labels = write("out/pid2label.json", {"P17": "state"})
    questions("collect", pid2label="out/pid2label.json")
    assert json.loads(labels.read_text()) == {"P17": "state"}
    questions("run", pid2label="out/pid2label.json")
    assert "`pid2label`, which is no longer set" in questions("run", expect=2).stderr
    files = {"triples": "out/triples.csv", "title2qid": "out/title2qid.json", "pid2label": "out/pid2label.json"}
    questions("run", name="copy", **files)
    collected, copied = (
        {key: (each["relation"], each["object"]) for key, each in items(tmp_path / name).items()}
        for name in ("out", "copy")
    )
    assert collected == copied
    assert copied["Q2-P17"] == ("state", ["Q21"])


@pytest.mark.parametrize("fault", TOO_LARGE)
def test_a_timeout_or_a_cut_reply_halves_the_batch(questions, proxy, tmp_path, fault):
    questions("collect", name="clean")
    proxy.batches, proxy.faults = [], {1: TOO_LARGE[fault]}
    questions("collect", timeout=1 if fault == "stall" else 30)
    assert proxy.batches[2] == proxy.batches[1][:2]
    assert quads(tmp_path / "out") == quads(tmp_path / "clean")


@pytest.mark.parametrize("fault", TRANSIENT)
def test_throttling_and_outages_are_waited_out(questions, proxy, waits, tmp_path, fault):
    questions("collect", name="clean")
    reply, seconds = TRANSIENT[fault]
    proxy.batches, proxy.faults = [], {1: lambda _: reply}
    questions("collect")
    assert waits == [seconds]
    assert proxy.batches[2] == proxy.batches[1]
    assert quads(tmp_path / "out") == quads(tmp_path / "clean")


def test_the_api_may_lag_throttle_and_continue(questions, proxy, waits, tmp_path):
    questions("collect", name="clean")
    moves = {key: API_REPLY["query"][key] for key in ("normalized", "redirects")}
    proxy.api_faults = [
        (200, {"Retry-After": "5"}, {"error": {"code": "maxlag"}}),
        (429, {"Retry-After": "30"}, b""),
        (200, {}, {"query": moves, "continue": {"ppcontinue": "1"}}),
        (200, {}, {"query": {"pages": API_REPLY["query"]["pages"]}}),
    ]
    questions("collect")
    assert (waits, proxy.api_faults) == ([6, 31], [])
    assert quads(tmp_path / "out") == quads(tmp_path / "clean")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((403, {}, b"<p>Banned until 2027-01-02T03:04:05Z</p>"), "Banned until 2027-01-02"),
        ((200, {}, b"Please set a user-agent and respect our robot policy"), "robot policy"),
        ((400, {}, b"Bad query"), "answered 400"),
        ((429, {"Retry-After": "86400"}, b""), "Run it again later"),
    ],
)
def test_a_refusal_stops_at_once(questions, proxy, tmp_path, reply, said):
    proxy.faults = {1: lambda _: reply}
    assert said in questions("collect", expect=2).stderr
    assert len(proxy.batches) == 2
    assert "collect` first" in questions("run", expect=2).stderr


@pytest.mark.parametrize("row", [{}, "row", {"item": {"value": "Q999"}}, {"item": {"value": "Q1"}, "statement": {}}])
def test_rows_that_are_not_wikidatas_are_refused(questions, proxy, row):
    proxy.faults = {1: lambda _: (200, {}, {"head": {}, "results": {"bindings": [row]}})}
    assert "statements that do not fit Wikidata's model" in questions("collect", expect=2).stderr


def test_an_api_reply_of_another_shape_is_asked_for_again(questions, proxy, waits):
    proxy.api_faults = [(200, {}, {"query": {"pages": {"1": {}}}}), (200, {}, {"query": {"redirects": [{}]}})]
    questions("collect")
    assert waits == [2, 4]


def test_a_title_stays_text_in_the_query(questions, tmp_path):
    hostile = ['x"@en } ?page schema:name ?title . VALUES ?x { "', "a\\", "\\u0022 }", "$batch \\1", "a' # b"]
    questions("collect", titles=["Vell", *hostile])
    assert [row["title"] for row in rows(tmp_path / "out" / "unresolved.csv")] == hostile
    assert recall(tmp_path / "out" / "store").subjects == {"Vell": "Q2"}


def test_a_lost_store_is_not_rebuilt_from_the_snapshot_that_has_no_ranks(questions, tmp_path):
    questions("collect")
    shutil.rmtree(tmp_path / "out" / "store")
    assert "store: is missing" in questions("run", expect=2).stderr


def test_one_item_that_always_times_out_ends_the_run(questions, proxy):
    proxy.faults = dict.fromkeys(range(1, 99), TOO_LARGE["gateway"])
    assert "attempt 8" in questions("collect", expect=2).stderr
    assert [len(batch) for batch in proxy.batches[1:]] == [4, 2, *[1] * 8]


@pytest.mark.parametrize("contact", [None, "musart-pipeline", "ana@example.org\nX: y"])
def test_nothing_is_sent_without_a_contact(questions, proxy, contact):
    for command in ("collect", "fetch-articles"):
        assert "Set `contact`" in questions(command, contact=contact, expect=2).stderr
    assert not proxy.agents


def test_a_killed_collect_resumes_and_fetches_nothing_twice(questions, configure, proxy, tmp_path):
    questions("collect", name="clean")
    reached, killed = threading.Event(), threading.Event()

    def hang(whole):
        reached.set()
        killed.wait(60)
        return 200, {}, whole

    proxy.batches, proxy.faults = [], {7: hang}
    command = [sys.executable, "-m", "kgeval", "questions", "--config", configure(batch_size=2), "collect"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    questions("collect", batch_size=3)
    answered = [key for number, batch in enumerate(proxy.batches) if number != 7 for key in batch]
    assert len(answered) == len(set(answered))
    assert quads(tmp_path / "out") == quads(tmp_path / "clean")


def test_augment_asks_wikidata_for_a_link_that_the_store_lacks(questions, write, tmp_path):
    questions("collect")
    questions("run")
    write("out/html/Kelmouth.html", '<p>It was once in <a href="./Dunmarch">the Marchlands</a>.</p>')
    with scripted_server(lambda *_: completion('{"values": ["the Marchlands"]}')) as url:
        questions("augment", "--limit", 1, augment={"model_id": "m", "base_url": url})
    first = lines(tmp_path / "out" / "items_augmented_m.jsonl")[0]
    assert first["augmented_gt"] == {"Q22": ["the March", "Dunmarch"], "Q20": ["OS", "Ostrelia"]}


def dumped_entities():
    with bz2.open(shared_data("wikidata-entities") / "sample_wikidata_items.json.bz2", "rt") as file:
        return [json.loads(line.rstrip(",\n")) for line in file if line.startswith("{")]


def item_of(snak):
    value = snak.get("datavalue", {}).get("value")
    if isinstance(value, dict) and "numeric-id" in value:
        return value.get("id") or f"{value['entity-type'][0].upper()}{value['numeric-id']}"
    return None


def as_turtle(entity):
    item = f"wd:{entity['id']}"
    yield f"{item} schema:version {entity.get('lastrevid', 1)} ."
    for language, label in (entity["labels"] or {}).items():
        yield f"{item} rdfs:label {Literal(label['value'])}@{language[:8]} ." if language.isalpha() else ""
    for alias in (entity["aliases"] or {}).get("en", ()):
        yield f"{item} skos:altLabel {Literal(alias['value'])}@en ."
    title = Literal(entity["sitelinks"]["enwiki"]["title"])
    yield f"[] schema:about {item} ; schema:isPartOf <https://en.wikipedia.org/> ; schema:name {title}@en ."
    for pid, statements in entity["claims"].items():
        for number, statement in enumerate(statements):
            node, snak = f"s:{entity['id']}-{pid}-{number}", statement["mainsnak"]
            yield f"{item} p:{pid} {node} . {node} wikibase:rank wikibase:{statement['rank'].title()}Rank ."
            if snak["snaktype"] != "novalue":
                other = "[]" if snak["snaktype"] == "somevalue" else Literal(str(snak["datavalue"]["value"]))
                yield f"{node} ps:{pid} {f'wd:{item_of(snak)}' if item_of(snak) else other} ."
            for name in ("P580", "P582"):
                for qualifier in statement.get("qualifiers", {}).get(name, ()):
                    if value := qualifier.get("datavalue", {}).get("value"):
                        moment = f'"{value["time"].lstrip("+").replace("-00", "-01")}"^^xsd:dateTime'
                        yield f"{node} pq:{name} {moment} ; pqv:{name} [ wikibase:timeValue {moment} ;"
                        yield f"wikibase:timePrecision {value['precision']} ] ."


def test_real_entities_give_their_best_ranks_with_or_without_faults(questions, proxy, write, tmp_path):
    entities = dumped_entities()
    prefixes = [line for line in WORLD.read_text().splitlines() if line.startswith("@prefix")]
    data = write("real.ttl", "\n".join([*prefixes, *(line for entity in entities for line in as_turtle(entity))]))
    titles = [entity["sitelinks"]["enwiki"]["title"] for entity in entities]
    faults = [each for name, each in TOO_LARGE.items() if name != "stall"]
    faults += [lambda _, reply=reply: reply for reply, _ in TRANSIENT.values()]
    with oxigraph_server(data, tmp_path / "real") as proxy.endpoint:
        questions("collect", name="clean", titles=titles)
        proxy.batches, proxy.faults = [], {3 * number: fault for number, fault in enumerate(faults)}
        questions("collect", titles=titles)
    assert len(proxy.batches) > max(proxy.faults)
    assert quads(tmp_path / "out") == quads(tmp_path / "clean")
    known = recall(tmp_path / "out" / "store")
    assert len(known.statements) == len(entities) == 100
    for entity in entities:
        expected = set()
        for pid, statements in entity["claims"].items():
            best = "preferred" if any(each["rank"] == "preferred" for each in statements) else "normal"
            expected |= {(pid, item_of(each["mainsnak"]), each["rank"] == best) for each in statements}
        assert {each[:3] for each in known.statements[entity["id"]]} == {each for each in expected if each[1]}


@pytest.mark.parametrize(
    ("time", "text", "first_day"),
    [
        ((1801, 1, 1, 7), "19th century", "1801-01-01"),
        ((1900, 1, 1, 7), "19th century", "1801-01-01"),
        ((1895, 1, 1, 8), "1890s", "1890-01-01"),
        ((1891, 3, 1, 10), "1891-03", "1891-03-01"),
        ((1616, 5, 3, 11, True), "1616-04-23 (Julian)", "1616-05-03"),
        ((1001, 1, 1, 6), "2nd millennium", None),
    ],
)
def test_a_qualifiers_time_says_no_more_than_is_known(time, text, first_day):
    period = period_of(text)
    assert (time_text(*time), period and period.start.date().isoformat()) == (text, first_day)
