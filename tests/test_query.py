import csv
import io
import json
import signal
import subprocess
import sys
import time

import pytest
import rdflib
from support import ENDLESS, EXAMPLE, claim, oxigraph_server, scripted_server, table

import kgeval
from kgeval.checks.wiki.health import RULES
from kgeval.graph.sparql.parameters import declared_parameters
from kgeval.graph.sparql.saved import saved_queries

DATA = {"data": EXAMPLE / "claims", "docs": EXAMPLE / "corpus"}
QUIET = [claim("ex:cy sings ex:song", "Cy sings")]

# A query, its parameters, and the start of a row that it finds in the example.
SAVED = {
    "changes": ({"subject": "ex:tove-aas"}, None),
    "claims-about": ({"subject": "ex:oakline"}, ("ex:harbour-analytics", "ex:customerOf", "ex:oakline", "asserted")),
    "contradictions": ({}, ("ex:tove-brandt", "ex:birthYear", "1868", "1871")),
    "evidence": (
        {"subject": "ex:workshop", "object": 4},
        ("ex:loomCount", "4", "a workshop with 4 looms", "exact", "asserted"),
    ),
    "history": ({"subject": "ex:workshop"}, None),
    "identity-hypotheses": ({}, ("ex:tove-aas", "ex:likelySameAs", "ex:tove-brandt", "0.6")),
    "low-confidence": ({"below": "0.65"}, ("0.6", "ex:tove-aas")),
    "predicates": ({}, ("ex:birthYear", "2", "1", "1")),
    "timeline": ({}, ("1868", "year", "", "ex:tove-brandt")),
    "unanchored": ({}, ("ex:pump-p-101", "ex:installedIn", "ex:hall-2", "not_found")),
    "who-says": ({"subject": "ex:steering-group"}, ("ex:approved", "ex:spare-purchase", "denied", "source:default")),
}


@pytest.mark.parametrize("name", SAVED)
def test_each_saved_query_finds_what_it_is_for_and_nothing_else(name, write):
    params, first = SAVED[name]
    rows = table(kgeval.query(name, params=params, **DATA))
    assert rows[0][: len(first)] == first if first else "doc:tove" in rows[0]
    assert not kgeval.query(name, params=params, data=write("d.json", [] if name == "predicates" else QUIET)).rows


@pytest.mark.parametrize(
    ("claims", "conflicts"),
    [
        ([("bornIn", 1874), ("birthDate", "1876-03")], 1),
        ([("bornIn", 1874), ("birthDate", "1874-03")], 0),
        ([("bornIn", 1874), ("bornIn", "ex:bergen")], 0),
        ([("bornIn", "ex:bergen"), ("placeOfBirth", "ex:oslo")], 1),
        ([("bornIn", "ex:bergen"), ("bornIn", "ex:norway")], 0),
        ([("hasChild", "ex:bo"), ("hasChild", "ex:cy")], 0),
        ([("loomCount", 4), ("numberOfLooms", "five")], 1),
        ([("employees", 1200), ("employees", "over 1000")], 0),
        ([("salary", "£2,400 per month"), ("salary", "£28,800 per year")], 0),
        ([("salary", "£2,400 per month"), ("salary", "£2,500 a month")], 1),
        ([("height", "1.7 m"), ("height", "170 cm")], 0),
        ([("salary", 100, {"to": "2020"}), ("salary", 120, {"from": "2020"})], 0),
        ([("salary", 100, {"to": "2021"}), ("salary", 120, {"from": "2020"})], 1),
        ([("owns", "ex:kiln"), ("owns", "ex:kiln", {"not": True})], 1),
    ],
)
def test_what_counts_as_a_contradiction(write, claims, conflicts):
    data = write("d.json", [claim(("ex:ana", p, o), **dict(*fields)) for p, o, *fields in claims])
    assert len(kgeval.query("contradictions", data=data).rows) == conflicts


def test_the_view_has_each_triple_once_and_only_asserted_ones(write, tmp_path):
    write("claims/a.json", [claim("ex:ana owns ex:kiln"), claim("ex:ana owns ex:loom", h=True)])
    write("claims/b.json", [claim("ex:ana owns ex:kiln"), claim("ex:ana owns ex:mill", **{"not": True})])
    assert table(kgeval.query("SELECT ?o { ex:ana ex:owns ?o }", data=tmp_path / "claims")) == [("ex:kiln",)]
    assert len(kgeval.query("SELECT ?c { ?c a kg:Claim }", data=tmp_path / "claims").rows) == 4


@pytest.mark.parametrize(("when", "employers"), [("2025", 1), ("2026", 2), ("2026-02-28", 1), ("March 2026", 1)])
def test_valid_at_moves_any_query(when, employers):
    for text in (
        "SELECT ?o { ex:ravi-menon ex:worksFor ?o }",
        "SELECT ?c { GRAPH ?g { ?c rdf:predicate ex:worksFor } }",
    ):
        assert len(kgeval.query(text, valid_at=when, **DATA).rows) == employers


@pytest.mark.parametrize(
    "text",
    [
        "SELECT ?o { $who ex:worksFor ?o }",
        "SELECT ?who ?o WHERE { ?who ex:worksFor ?o }",
        "SELECT $who ?o WHERE { $who ex:worksFor ?o }",
        "SELECT ?o { { SELECT ?o { ?who ex:worksFor ?o } } }",
        "SELECT ?o { ?s ex:worksFor ?o { ?s ?p ?o FILTER (?s = ?who) } } # $who '",
        "SELECT ?o { ?s ex:worksFor ?o } GROUP BY ?s ?o HAVING (?s = $who)",
        "CONSTRUCT { ?who ex:at ?o } WHERE { ?who ex:worksFor ?o }",
        "CONSTRUCT WHERE { ?who ex:worksFor ?o }",
    ],
)
def test_parameters_bind_wherever_the_variable_stands(text):
    assert [len(kgeval.query(text, params={"who": who}, **DATA).rows) for who in ("ex:ravi-menon", "ex:ana-ruiz")] == [
        2,
        0,
    ]


def test_a_parameter_is_a_term_and_never_text():
    value = '" } UNION { ?s ?p ?o } # \\u0022'
    assert table(kgeval.query("SELECT ?v { BIND ($given AS ?v) }", params={"given": value}, **DATA)) == [(value,)]
    assert not kgeval.query("claims-about", params={"subject": "ex:a> ?p ?o } #"}, **DATA).rows


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["contradiction"], "Did you mean 'contradictions'"),
        (["evidence"], "needs the parameter 'subject'"),
        (["evidence", "--param", "subjet=x"], "Did you mean 'subject'"),
        (["predicates", "--valid-at", "03/04/2026"], "ambiguous"),
        (["SELECT * {\n  ?s ?p ?o ?x\n}"], "line 2, column 12"),
        (["SELECT * { ?s foo:p ?o }"], "unknown prefix 'foo:'"),
        (["SELECT * { ?s ?p ?o"], "ends too soon"),
        (["INSERT DATA { ex:a ex:b ex:c }"], "read-only"),
        ([ENDLESS, "--timeout", "0.5"], "stopped after 0.5 s"),
    ],
)
def test_errors(cli, arguments, said):
    outcome = cli("query", *arguments, "--data", EXAMPLE / "claims")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert said in outcome.stderr


@pytest.mark.parametrize("text", ["SELECT * FROM <URL> { ?s ?p ?o }", "ASK{SERVICE<URL>{?s ?p ?o}}", "LOAD <URL>"])
def test_no_network_call(cli, listener, text):
    for source in (["--data", EXAMPLE / "claims"], ["--endpoint", listener.url]):
        assert cli("query", text.replace("URL", listener.url), *source).exit_code == 2
    assert not listener.was_called()


def test_the_word_service_is_not_the_keyword():
    assert not kgeval.query('SELECT ?service { ?service ex:from "SERVICE <x>" } # service', **DATA).rows


def test_ctrl_c_stops_a_query():
    command = [sys.executable, "-m", "kgeval", "query", ENDLESS, "--data", EXAMPLE / "claims", "--timeout", "600"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout:
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "Interrupted.\n")


def test_formats(cli, write):
    data = write("d.json", [claim(("ex:ana", "says", '=1+1, "so"\tthere'))])

    def printed(text, *options):
        return cli("query", text, "--data", data, *options).stdout

    select = "SELECT ?s ?o { ?s ex:says ?o }"
    assert list(csv.reader(io.StringIO(printed(select, "--format", "csv")))) == [
        ["s", "o"],
        ["http://example.org/ana", '\'=1+1, "so"\tthere'],
    ]
    for form in ("json", "tsv"):
        (row,) = rdflib.query.Result.parse(io.BytesIO(printed(select, "--format", form).encode()), format=form)
        assert tuple(map(str, row)) == ("http://example.org/ana", '=1+1, "so"\tthere')
    assert json.loads(printed("ASK { ?s ex:says ?o }", "--format", "json"))["boolean"] is True
    assert len(rdflib.Graph().parse(data=printed("CONSTRUCT WHERE { ?s ex:says ?o }"), format="turtle")) == 1


def test_a_projects_queries_join_the_list(cli, write, tmp_path, monkeypatch):
    write(
        "queries/staff.rq", "# Who works there.\n# param: firm node: the employer\nSELECT ?s { ?s ex:worksFor $firm }"
    )
    monkeypatch.chdir(tmp_path)
    assert any(
        line.split() == ["staff", "firm", "Who", "works", "there."]
        for line in cli("query", "--list").stdout.splitlines()
    )
    assert table(kgeval.query("staff", params={"firm": "oakline"}, **DATA)) == [("ex:ravi-menon",)]


def test_rdf_files(write):
    data = write("data.trig", "PREFIX ex: <http://example.org/> ex:g { ex:a ex:b 1 } ex:h { ex:a ex:b 1, 2 }")
    assert sorted(table(kgeval.query("SELECT ?o { ex:a ex:b ?o }", data=data, valid_at="2020"))) == [("1",), ("2",)]
    assert table(kgeval.query("SELECT ?o FROM ex:g { ?s ?p ?o }", data=data)) == [("1",)]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    store = folder / "store"
    kgeval.load(EXAMPLE / "claims", store, docs=EXAMPLE / "corpus", at="2026-01")
    kgeval.load(EXAMPLE / "claims" / "tove.json", store, source="second", at="2026-02")
    kgeval.retract(store, source="default", subject="ex:workshop", reason="unsure", at="2026-03")
    kgeval.export(store, folder / "export.nq")
    with oxigraph_server(folder / "export.nq", folder / "server") as url:
        yield store, url


@pytest.mark.parametrize("times", [{}, {"known_at": "2026-02-15", "valid_at": "2026-04"}])
def test_saved_queries_give_the_same_rows_on_a_real_server(served, times):
    store, url = served
    with kgeval.QuerySession(store=store) as local, kgeval.QuerySession(endpoint=url) as remote:
        for name in SAVED:
            rows = local.run(name, SAVED[name][0], **times).rows
            assert rows
            assert remote.run(name, SAVED[name][0], **times).rows == rows, name


def test_service_works_when_it_is_allowed(served, write):
    text = f"SELECT ?o {{ SERVICE <{served[1]}> {{ ex:ana-ruiz ex:leads ?o }} }}"
    assert table(kgeval.query(text, data=write("d.json", QUIET), allow_network=True)) == [("ex:project-kiln",)]


def test_every_saved_query_is_tested_and_described():
    queries = saved_queries()
    assert {*SAVED, *WIKI_QUERIES, *SUPPORT_QUERIES, "qualifiers", "sentences"} == set(queries)
    assert all(query.purpose and all(each.purpose for each in declared_parameters(query)) for query in queries.values())


# test_support_report.py runs these.
SUPPORT_QUERIES = ("contradicted", "unsupported")
WIKI_QUERIES = ("backlinks", "fact-support", *(rule.replace("_", "-") for rule in RULES))


def test_endpoints_that_answer_oddly(cli):
    virtuoso = {
        "head": {"vars": ["__ASK_RETVAL"]},
        "results": {"bindings": [{"__ASK_RETVAL": {"type": "literal", "value": "1"}}]},
    }
    replies = iter([(200, {}, virtuoso), (400, {}, b"bad query"), (503, {}, b"<html>"), (200, {}, b'{"head": {')])
    with scripted_server(lambda *_: next(replies)) as url:
        assert cli("query", "ASK {}", "--endpoint", url).stdout == "true\n"
        for said in ("answered 400: bad query", "answered 503.", "did not send whole"):
            assert said in cli("query", "ASK {}", "--endpoint", url).stderr


def test_a_name_where_a_node_is_wanted_gets_a_hint(cli, write):
    data = write("d.json", [claim("ex:ana-ruiz owns ex:kiln")])
    said = [
        cli("query", "history", "--param", f"subject={each}", "--data", data).stderr
        for each in ("Ana Ruiz", "ana-ruiz")
    ]
    assert ("Nothing is said of ex:Ana Ruiz" in said[0], said[1]) == (True, "")


def test_a_year_may_be_a_number_and_a_count_is_no_year(write):
    data = write("d.json", [claim(("ex:trial", p, 2019)) for p in ("enrolledPatients", "pages", "priceUsd", "began")])
    assert [row[4] for row in table(kgeval.query("timeline", data=data, valid_at=2020))] == ["ex:began"]


def test_a_rival_that_is_worded_the_other_way_round(write):
    data = write("d.json", [claim("ex:anna hasMother ex:elena"), claim("ex:maria motherOf ex:anna")])
    assert table(kgeval.query("contradictions", data=data))[0][:4] == (
        "ex:anna",
        "ex:hasMother",
        "ex:elena",
        "ex:maria",
    )
