import csv
import json

import pyarrow
import pyarrow.parquet
import pytest
from support import claim, item, result, rules, shared_data, table

import kgeval

GOLD = {
    "claims": [
        item("Ana Ruiz", "owns", "Kiln"),
        item("Kiln", "budget", "12.5", "G2"),
        item("Bo", "owns", "Kiln", "G3"),
    ],
    "identities": [{"id": "I1", "names": ["Ana Ruiz", "Ana Aas"]}],
}
TRIPLES = [["Ana Ruiz", "is owner of", "Kiln"], ["Kiln", "has budget", "12.5"]]
GRAPHML = """<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="edge" attr.name="keywords"/><key id="d" for="edge" attr.name="description"/>
<graph edgedefault="undirected">
<edge source="&quot;KILN&quot;" target="&quot;ANA RUIZ&quot;">
<data key="k">"business, ownership"</data><data key="d">She owns it.</data></edge>
<edge source="Bo" target="Kiln"><data key="k">visit</data><data key="d">Bo saw it once.</data></edge>
<edge source="12.5" target="Kiln"><data key="k">budget</data></edge>
</graph></graphml>"""
TURTLE = """@prefix : <http://kb.test/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Q1 rdfs:label "Ana Ruiz" ; :P1 :Q2 . :Q2 rdfs:label "Kiln" ; :budget 12.5 . :P1 rdfs:label "owner of" ."""
FILES = {
    "graph.json": ({"entities": ["Kiln"], "edges": ["has budget"], "relations": TRIPLES}, "kg-gen", 2),
    "lists.json": (TRIPLES, "triples", 2),
    "named.jsonl": ([dict(zip(("head", "relation", "tail"), each, strict=True)) for each in TRIPLES], "triples", 2),
    "sheet.CSV": ("My triples\n\nSubject;Predicate;Object\nAna Ruiz;OWNS;Kiln\n;;\nKiln;budget;12,5\n", "triples", 2),
    "rows.tsv": ("s\tp\to\nAna Ruiz\towns\tKiln\nKiln\tbudget\t12.5\n", "triples", 2),
    "graph.graphml": (GRAPHML, "lightrag", 3),
    "data.ttl": (TURTLE, "rdf", 5),
}


@pytest.fixture
def suite(write):
    write("suite/corpus/d.txt", "Ana Ruiz owns Kiln. Its budget is 12.5.")
    return write("suite/gold.yaml", {"documents": {"d": GOLD}}).parent


@pytest.mark.parametrize("name", FILES)
def test_each_format_is_detected_and_what_it_cannot_carry_is_skipped(write, suite, tmp_path, name):
    content, form, count = FILES[name]
    path = write(name, content)
    report = kgeval.check(path, suite)
    assert [result(report, id).outcome for id in ("G1", "G2", "G3", "I1", "anchors")] == [
        "pass",
        "pass",
        "fail",
        "skipped",
        "skipped",
    ]
    assert ([(each.rule, each.value) for each in report.findings], report.counts.claims) == (
        [("format_limits", form)],
        count,
    )
    assert report == kgeval.check(path, suite, from_format=form)
    assert kgeval.load(path, tmp_path / "kg").added == count
    assert kgeval.validate(path).exit_code() == 0
    assert len(kgeval.query("SELECT ?c { ?c a kg:Claim }", data=path, from_format=form).rows) == count


def test_a_graph_with_no_documents_is_checked_against_all_and_counted_once(write):
    gold = write(
        "gold.yaml", {"documents": {"a": {"claims": GOLD["claims"][:1]}, "b": {"claims": GOLD["claims"][1:2]}}}
    )
    report = kgeval.check(write("a.json", {"relations": [*TRIPLES, TRIPLES[0], ["only", "two"]]}), gold)
    assert (report.dimensions["coverage"].earned, report.counts.claims) == (2, 3)
    assert rules(report) == ["claim_unreadable", "duplicate_claim", "format_limits"]


def test_graphrag(suite, tmp_path):
    claims = {
        "subject_id": "KILN",
        "type": "BUDGET",
        "object_id": "12.5",
        "status": "TRUE",
        "start_date": "2026-01-01T00:00:00",
        "end_date": "NONE",
    }
    tables = {
        "relationships": [{"source": "KILN", "target": "ANA RUIZ", "description": "Prose."}],
        "covariates": [{**claims, "source_text": "Its budget is 12.5"}],
    }
    (tmp_path / "output").mkdir()
    for name, rows in tables.items():
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "output" / f"{name}.parquet")
    report = kgeval.check(tmp_path / "output", suite)
    assert [result(report, id).outcome for id in ("G1", "G2", "G3", "anchors")] == ["pass", "pass", "fail", "pass"]
    assert table(kgeval.query("timeline", data=tmp_path / "output"))[0][:2] == ("2026-01-01", "day")


def test_complete_gold_as_a_table(write):
    gold = write("gold.csv", "subject,subject_type,predicate,object\nAna Ruiz,person,owns,Kiln\nBo,,owns,Loom\n")
    claims = write(
        "claims.json",
        [claim(f"ex:ana-ruiz {each}") for each in ("owns ex:kiln", "sings ex:song", "likes ex:tea", "likes ex:tea")],
    )
    assert "precision" not in kgeval.check(claims, gold).metrics
    metrics = kgeval.check(claims, gold, complete=True).metrics
    assert [metrics[name] for name in ("precision", "recall", "f1")] == [0.3333, 0.5, 0.4]


def test_an_owl_ontology(write):
    ontology = """@prefix : <http://o.test/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    :worksFor rdfs:domain :Person ; rdfs:range :Firm . :Weaver rdfs:subClassOf :Person .
    :age rdfs:range <http://www.w3.org/2001/XMLSchema#integer> ."""
    triples = [
        "ex:ana type ex:Weaver",
        "ex:acme type ex:Firm",
        "ex:ana worksFor ex:acme",
        "ex:acme worksFor ex:x",
        "ex:ana age old",
        "ex:ana sings ex:x",
    ]
    report = kgeval.check(write("d.json", [claim(each, "a") for each in triples]), ontology=write("o.ttl", ontology))
    assert [(each.rule, each.line) for each in report.findings] == [
        ("domain_breach", 5),
        ("range_breach", 6),
        ("relation_outside_ontology", 7),
    ]


def test_text2kgbench_on_a_small_case(write):
    triples = [
        {"sub": "Red Kiln", "rel": "directed by", "obj": "Ana Ruiz"},
        {"sub": "Red Kiln", "rel": "genre", "obj": "drama"},
    ]
    gold = write(
        "gold.jsonl", [{"id": key, "sent": "Red Kiln is a drama by Ana Ruiz.", "triples": triples} for key in "ab"]
    )
    given = [
        ["red_kiln", "directed_by", "Ana Ruiz"],
        ["Red Kiln", "has style", "drama"],
        ["Blue Kiln", "made_in", "Peru"],
    ]
    ontology = write("ontology.json", {"concepts": [{"label": "film"}], "relations": [{"label": "directed by"}]})
    responses = write("responses.jsonl", [{"id": "a", "triples": given}])
    expected = {
        "precision": 1,
        "recall": 1 / 2,
        "f1": 2 / 3,
        "onto_conf": 1 / 3,
        "rel_halluc": 2 / 3,
        "sub_halluc": 1 / 3,
        "obj_halluc": 1 / 3,
    }
    expected |= {"precision_unfiltered": 1 / 3, "recall_by_meaning": 1}
    for ids, share in ((None, 0.5), (write("ids.txt", "a\n"), 1)):
        metrics = kgeval.check(responses, gold, ontology=ontology, ids=ids).metrics
        assert {name: metrics[name] / share for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["all_test_cases", "selected_test_cases"])
def test_every_published_average_is_reproduced(kind):
    data = shared_data("text2kgbench")
    ids = data / "manually_verified_sentences" if kind == "selected_test_cases" else None
    metrics = kgeval.check(
        data / "vicuna-13b/llm_responses", data / "ground_truth", ontology=data / "ontologies", ids=ids
    ).metrics
    rows = [
        json.loads(line)
        for line in (data / "vicuna-13b/eval_metrics/ont_llm_avg_stats_v2.jsonl").read_text().splitlines()
    ]
    rows = [row for row in rows if row["type"] == kind or (row["type"] == "global" and ids is None)]
    assert len(rows) >= 10
    for row in rows:
        ours, published = (
            metrics["by_ontology"].get(row.get("onto"), metrics),
            {k[4:]: v for k, v in row.items() if k.startswith("avg_")},
        )
        assert {name: f"{ours[name]:.2f}" for name in published} == published, row.get("onto")


@pytest.mark.parametrize(
    "name",
    [
        "kg-gen/ASPNET.json",
        "kg-gen/1998_FIFA_World_Cup.json",
        "lightrag",
        "lightrag/nano-graphrag",
        "graphrag",
        "graphrag/csv",
    ],
)
def test_real_samples_load_with_the_count_that_they_hold(name):
    path = shared_data("extractors") / name
    if name.startswith("kg-gen"):
        count = len(json.loads(path.read_text())["relations"])
    elif name.startswith("lightrag"):
        count = next(path.glob("*.graphml")).read_text().count("<edge ")
    elif name == "graphrag":
        count = sum(
            pyarrow.parquet.read_table(path / f"{each}.parquet").num_rows for each in ("relationships", "covariates")
        )
    else:
        count = len(list(csv.DictReader((path / "relationships.csv").open())))
    assert kgeval.check(path).counts.claims == count


@pytest.mark.parametrize(
    ("description", "outcome"),
    [
        ("She not only runs but owns it.", "pass"),
        ("Ana Ruiz is a potter who owns Kiln.", "pass"),
        ("She does not own it.", "fail"),
        ("She ate at Kiln, which is owned by Bo Lind.", "fail"),
    ],
)
def test_an_edge_states_what_its_description_says_of_its_own_ends(write, suite, description, outcome):
    graph = GRAPHML.replace("business, ownership", "business").replace("She owns it.", description)
    assert result(kgeval.check(write("graph.graphml", graph), suite), "G1").outcome == outcome


def test_the_suggested_map_reads_the_file_and_explain_takes_it(cli, write):
    path = write("run.csv", "source_file,head_entity,relation_type,tail_entity\nmemo.txt,Kiln,employs,24 people\n")
    docs = write("docs/memo.txt", "Kiln employs 42 people.").parent
    options = cli("check", path, "--docs", docs).stderr.partition("This may read it: ")[2].split()
    assert options[1::2] == ["s=head_entity", "p=relation_type", "o=tail_entity", "doc=source_file"]
    assert "says 42, not 24" in cli("explain", "run.csv:2", path, "--docs", docs, *options).stdout
