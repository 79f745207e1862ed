"""Python values get the verdicts that the same content gets in files."""

import json
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from types import MappingProxyType

import numpy as np
import pandas as pd
import pyoxigraph
import pytest
import rdflib
import yaml
from support import EXAMPLE, ROOT, claim, item, rules

import kgeval
from kgeval import KgevalError

WIKI = ROOT / "fixtures" / "wiki"
NOW = "2026-06-01"
TEXT = "Ana owns Kiln. Kiln opened in 1998. Bo runs Mill."
CLAIMS = [claim("ex:ana owns ex:kiln", "Ana owns Kiln"), claim(("ex:kiln", "opened", 1998), "Kiln opened in 1998")]
ITEMS = [item("Ana", "owns", "Kiln"), item("Kiln", "opened", 1998, "G2"), item("Bo", "runs", "Mill", "G3")]
GOLD = {"documents": {"d": {"claims": ITEMS}}}
TRIPLES = [{"subject": each["s"], "predicate": each["p"], "object": each["o"]} for each in ITEMS]
TURTLE = "@prefix ex: <http://example.org/> . ex:ana ex:owns ex:kiln . ex:kiln ex:opened 1998 ."
SHAPES = """@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
ex:aged sh:targetSubjectsOf ex:owns ; sh:property [ sh:path ex:age ; sh:minCount 1 ] ."""
TWO_OF_THREE = {"G1": "pass", "G2": "pass", "G3": "fail"}


def verdicts(report):
    checks = [(each.document, each.id, each.type, each.outcome, each.earned) for each in report.checks]
    return checks, sorted(rules(report))


def gold_outcomes(report):
    return {each.id: each.outcome for each in report.checks if each.id in TWO_OF_THREE}


def objects(claims):
    rows = kgeval.query("SELECT ?o { ?c a kg:Claim ; rdf:object ?o }", data=claims).rows
    return sorted(row[0].value for row in rows)


def graph_of(turtle, kind):
    if kind is pyoxigraph.Store:
        store = kind()
        store.load(turtle, pyoxigraph.RdfFormat.TURTLE)
        return store
    graph = kind()
    graph.parse(data=turtle, format="turtle")
    return graph


GRAPH_KINDS = pytest.mark.parametrize("kind", [rdflib.Graph, rdflib.Dataset, pyoxigraph.Store])
CLAIM_FORMS = {
    "list": lambda: CLAIMS,
    "tuple": lambda: tuple(CLAIMS),
    "generator": lambda: (each for each in CLAIMS),
    "other mappings": lambda: [MappingProxyType(each) for each in CLAIMS],
    "by document": lambda: {"d": CLAIMS},
    "generator by document": lambda: {"d": iter(CLAIMS)},
    "reply by document": lambda: {"d": json.dumps(CLAIMS)},
    "frame": lambda: pd.DataFrame(CLAIMS),
    "frame by document": lambda: {"d": pd.DataFrame(CLAIMS)},
    "frame with empty cells": lambda: pd.DataFrame(CLAIMS).assign(h=np.nan, to=pd.NaT, doc=pd.NA),
    "a frame's records": lambda: pd.DataFrame(CLAIMS).assign(h=np.nan, to=pd.NaT, doc=pd.NA).to_dict("records"),
    "a frame's rows": lambda: (row for _, row in pd.DataFrame(CLAIMS).iterrows()),
    "frame with an index": lambda: pd.DataFrame(CLAIMS, index=[7, 7]),
    "frame of categories": lambda: pd.DataFrame(CLAIMS).astype({"p": "category"}),
}


@pytest.mark.parametrize("form", CLAIM_FORMS)
def test_claims_in_any_form_get_the_verdicts_of_their_file(write, form):
    docs = write("corpus/d.txt", TEXT).parent
    on_disk = kgeval.check(write("d.json", json.dumps(CLAIMS)), write("gold.json", json.dumps(GOLD)), docs=docs)
    report = kgeval.check(CLAIM_FORMS[form](), GOLD, docs={"d": TEXT})
    assert verdicts(report) == verdicts(on_disk)
    assert gold_outcomes(report) == TWO_OF_THREE


def test_the_example_suite_as_values():
    claims = {path.stem: path.read_text() for path in (EXAMPLE / "claims").iterdir()}
    docs = {path.stem: path for path in (EXAMPLE / "corpus").iterdir()}
    gold = yaml.safe_load((EXAMPLE / "gold.yaml").read_text())
    on_disk = kgeval.check(EXAMPLE / "claims", EXAMPLE, now=NOW)
    assert verdicts(kgeval.check(claims, gold, docs=docs, now=NOW)) == verdicts(on_disk)


def test_documents_may_have_any_slug():
    for slug in ("notes.md", "2026/a.txt", 7):
        report = kgeval.check({slug: CLAIMS}, {"documents": {slug: {"claims": ITEMS}}}, docs={slug: TEXT})
        assert (gold_outcomes(report), rules(report)) == (TWO_OF_THREE, []), slug


def test_a_dict_may_be_another_extractors_file():
    graph = {"entities": ["Ana"], "relations": [["Ana", "owns", "Kiln"], ["Kiln", "opened", "1998"]]}
    assert gold_outcomes(kgeval.check(graph, GOLD)) == TWO_OF_THREE
    assert gold_outcomes(kgeval.check({"triples": TRIPLES[:2]}, GOLD)) == TWO_OF_THREE


def test_claims_with_no_document_belong_to_the_only_one():
    report = kgeval.check([claim("ex:ana owns ex:kiln", "Words that are not there")], docs={"d": TEXT})
    assert [(each.document, each.line) for each in report.findings if each.severity == "error"] == [("d", 1)]


@pytest.mark.parametrize("columns", [["subject", "predicate", "object"], ["Head", "Relation", "Tail"], ["s", "p", "o"]])
def test_a_frame_of_triples_is_read_as_its_csv(write, columns):
    frame = pd.DataFrame(TRIPLES[:2]).set_axis(columns, axis=1)
    on_disk = kgeval.check(write("d.csv", frame.to_csv(index=False)), GOLD)
    report = kgeval.check(frame, GOLD)
    assert gold_outcomes(report) == TWO_OF_THREE
    assert verdicts(report) == verdicts(on_disk)


@pytest.mark.parametrize("form", [list, pd.DataFrame, iter, lambda rows: [tuple(row.values()) for row in rows]])
def test_triples_as_gold_and_as_claims(write, form):
    on_disk = kgeval.check(write("d.json", json.dumps(TRIPLES[:2])), write("gold.json", json.dumps(TRIPLES)))
    report = kgeval.check(form(TRIPLES[:2]), form(TRIPLES))
    assert gold_outcomes(report) == TWO_OF_THREE
    assert verdicts(report) == verdicts(on_disk)


def test_gold_with_no_document_is_of_the_only_one_given():
    report = kgeval.check([claim("ex:ana owns ex:kiln", "Words that are not there")], TRIPLES, docs={"notes": TEXT})
    anchored = [each.outcome for each in report.checks if each.type == "claims_anchored"]
    assert anchored == ["fail"]
    assert gold_outcomes(kgeval.check({"notes": CLAIMS}, TRIPLES)) == TWO_OF_THREE


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (np.int64(7), "7"),
        (np.float64(1.5), "1.5"),
        (np.float32(0.1), "0.1"),
        (np.bool_(True), "true"),
        (np.str_("grey"), "grey"),
        (Decimal("1.25"), "1.25"),
        (date(2020, 3, 1), "2020-03-01"),
        (pd.Timestamp("2020-03-01"), "2020-03-01"),
        (np.datetime64("2020-03-01", "ns"), "2020-03-01"),
        (pd.Period("2020-03"), "2020-03"),
        (pd.Timestamp("2020-03-01 09:30"), datetime(2020, 3, 1, 9, 30).isoformat()),
    ],
    ids=repr,
)
def test_a_scalar_is_read_as_it_is_written(value, written):
    claims = [claim(("ex:kiln", "has", value))]
    assert objects(claims) == objects(pd.DataFrame(claims)) == [written]


def test_a_year_column_with_gaps_stays_years():
    frame = pd.DataFrame([claim("ex:ana owns ex:kiln", **{"from": 1998}), claim("ex:bo runs ex:mill")])
    assert frame["from"].dtype == float
    written = [claim("ex:ana owns ex:kiln", **{"from": 1998}), claim("ex:bo runs ex:mill")]
    assert verdicts(kgeval.check(frame)) == verdicts(kgeval.check(written))
    assert len(kgeval.query("SELECT * { ?s ex:owns ?o }", data=frame, valid_at="1997").rows) == 0
    assert len(kgeval.query("SELECT * { ?s ex:owns ?o }", data=frame, valid_at="1999").rows) == 1


def test_an_empty_cell_in_the_first_row_does_not_hide_the_format():
    frame = pd.DataFrame([{**TRIPLES[0], "subject": None}, *TRIPLES[1:]])
    report = kgeval.check(frame, GOLD)
    assert gold_outcomes(report) == {"G1": "fail", "G2": "pass", "G3": "pass"}
    assert [(each.rule, each.line) for each in report.findings if each.severity == "error"] == [("claim_unreadable", 1)]


@pytest.mark.parametrize("state", ["healthy", "damaged"])
def test_a_wiki_its_gold_and_its_answers_as_dicts(state):
    folder = WIKI / state
    pages = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.md")}
    gold, answers = (json.loads((WIKI / name).read_text()) for name in ("gold.json", "answers.json"))
    docs = {path.stem: path.read_text() for path in (WIKI / "corpus").iterdir()}
    on_disk = kgeval.check(folder, WIKI, answers=WIKI / "answers.json", reingested=folder, now=NOW)
    assert verdicts(kgeval.check(pages, gold, docs=docs, answers=answers, reingested=pages, now=NOW)) == verdicts(
        on_disk
    )


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_question_items_and_answers(write, form):
    items = [
        {"id": name, "subject": name, "relation": "home", "ground_truth": {"Q1": ["Bergen"]}} for name in ("Ana", "Bo")
    ]
    answers = [{"subject": s, "relation": "home", "answer": o} for s, o in (("Ana", "Bergen"), ("Bo", "Oslo"))]
    files = [write(f"{n}.jsonl", "\n".join(map(json.dumps, rows))) for n, rows in enumerate((answers, items))]
    report = kgeval.check(form(answers), form(items))
    assert verdicts(report) == verdicts(kgeval.check(*files))
    assert [each.outcome for each in report.checks] == ["pass", "fail"]


@GRAPH_KINDS
def test_a_graph_is_checked_validated_and_queried(write, kind):
    graph, path = graph_of(TURTLE, kind), write("d.ttl", TURTLE)
    assert verdicts(kgeval.check(graph, GOLD)) == verdicts(kgeval.check(path, GOLD))
    assert gold_outcomes(kgeval.check(graph, GOLD)) == TWO_OF_THREE
    assert rules(kgeval.validate(graph, graph_of(SHAPES, kind))) == ["aged"]
    assert rules(kgeval.validate(path, [graph_of(SHAPES, kind)])) == ["aged"]
    assert kgeval.query("ASK { ex:kiln ex:opened 1998 }", data=graph).boolean
    assert kgeval.query("ASK { ex:kiln ex:opened 1998 }", store=graph).boolean


def test_a_dataset_names_its_documents():
    dataset = rdflib.Dataset()
    dataset.graph(rdflib.URIRef("http://example.org/d")).parse(data=TURTLE, format="turtle")
    gold = {"documents": {**GOLD["documents"], "e": {"claims": [item("Ana", "owns", "Kiln", "E1")]}}}
    report = kgeval.check(dataset, gold)
    assert gold_outcomes(report) == TWO_OF_THREE
    assert [each.outcome for each in report.checks if each.id == "E1"] == ["fail"]


def test_a_store_with_times_is_queried_as_its_folder(tmp_path):
    kgeval.load({"d": [claim("ex:ana owns ex:kiln", **{"from": "1998"})]}, tmp_path / "store")
    kgeval.export(tmp_path / "store", tmp_path / "all.nq")
    store = pyoxigraph.Store()
    store.load(path=tmp_path / "all.nq")
    for year, expected in (("1997", False), ("1999", True)):
        assert kgeval.query("ASK { ex:ana ex:owns ex:kiln }", store=store, valid_at=year).boolean is expected


def test_validate_query_and_explain_take_claims(write):
    claims = [*CLAIMS, claim("ex:bo runs ex:mill", "Words that are not there")]
    on_disk = kgeval.validate(write("d.json", json.dumps(claims)), docs=write("corpus/d.txt", TEXT).parent)
    assert rules(kgeval.validate(claims, docs={"d": TEXT})) == rules(on_disk) != []
    assert kgeval.query("ASK { GRAPH ?g { ?m kg:match ?c } }", data=iter(CLAIMS), gold=GOLD, docs={"d": TEXT}).boolean
    (explanation,) = kgeval.explain("G3", iter(CLAIMS), GOLD, docs={"d": TEXT})
    assert (explanation.check.outcome, explanation.passage) == ("fail", "Bo runs Mill.")


def test_loading_values_after_their_file_changes_nothing(write, tmp_path):
    first = kgeval.load(write("d.json", json.dumps(CLAIMS)), tmp_path / "store", docs=write("c/d.txt", TEXT).parent)
    again = kgeval.load({"d": pd.DataFrame(CLAIMS)}, tmp_path / "store", docs={"d": TEXT})
    assert (first.added, again.added, again.closed, again.unchanged) == (2, 0, 0, 2)


@pytest.mark.parametrize("empty", [[], {}, {"d": []}, pd.DataFrame(), rdflib.Graph(), pyoxigraph.Store()], ids=type)
def test_no_claims_fail_every_gold_item(empty):
    assert gold_outcomes(kgeval.check(empty, GOLD)) == dict.fromkeys(TWO_OF_THREE, "fail")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"input": 7}, "<input>: is of the type int. Give a path"),
        ({"input": None}, "<input>: is of the type NoneType. Give a path"),
        ({"input": b"[]"}, "<input>: is of the type bytes. Give a path"),
        ({"input": json.dumps(CLAIMS)}, "<input>: is JSON text, not a path. Give"),
        ({"input": json.dumps(CLAIMS * 9)}, "<input>: is JSON text, not a path. Give"),
        ({"input": ["a.json", "b.json"]}, "<input>:1: holds no JSON array of claims"),
        ({"input": [CLAIMS[0], {"s": object()}]}, "<input>:2: has a value that can't be read (its type is object)"),
        ({"input": {"d": [CLAIMS[0], {"s": object()}]}}, "<d>:2: has a value that can't be read"),
        ({"input": {"d": None}}, "<d>: is of the type NoneType"),
        ({"input": {"a.md": "# Ana", "b.md": None}}, "<input>: has no text for 'b.md'"),
        ({"input": pd.DataFrame([[1, 2]], columns=["s", "s"])}, "<input>: has the column 's' twice"),
        ({"input": pd.DataFrame([{"who": "Ana", "what": "Kiln"}])}, "<input>:1: no claim can be read"),
        ({"gold": 7}, "<gold>: is of the type int"),
        ({"gold": []}, "<gold>:1: the key 'documents' is missing"),
        ({"gold": {}}, "<gold>:1: the key 'documents' is missing"),
        ({"gold": [TRIPLES[0], {"subject": "Bo"}]}, "<gold>:2: this row lacks its subject, predicate or object"),
        ({"gold": {"documents": {"d": {"claim": []}}}}, "unknown key 'claim'. Did you mean 'claims'?"),
        ({"gold": graph_of(TURTLE, rdflib.Graph)}, "<gold>: is a graph"),
        ({"docs": {"d": None}}, "<docs>: has no text for 'd'. Give"),
        ({"docs": [TEXT]}, "<docs>: is not a folder. Give a folder's path, or a dict"),
        ({"docs": {1: "a", "1": "b"}}, "<docs>: has both"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_values_are_refused_with_their_place_and_a_remedy(arguments, message):
    with pytest.raises(KgevalError) as raised:
        kgeval.check(**{"input": CLAIMS, "gold": GOLD, **arguments})
    assert message in str(raised.value)
    assert raised.value.remedy


@pytest.mark.parametrize("shapes", [7, None, [{"a": 1}]])
def test_shapes_of_a_wrong_type_are_refused(shapes):
    with pytest.raises(KgevalError, match="<shapes>"):
        kgeval.validate(CLAIMS, shapes)


def test_a_query_refuses_a_store_of_a_wrong_type():
    with pytest.raises(KgevalError, match="<data>: is of the type int"):
        kgeval.query("ASK {}", store=7)


def test_the_documented_example_runs_without_pandas():
    example = (ROOT / "docs" / "install.md").read_text().split("```python\n")[1].partition("```")[0]
    code = f"{example}\nimport sys\nassert 'pandas' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "['G2']\n"
