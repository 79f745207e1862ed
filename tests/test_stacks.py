"""What extraction stacks save, and their live objects."""

import csv
import json
import os
import shlex
import subprocess
import sys

import pydantic
import pytest
from support import ROOT, completion, failed, heavy_part, rules, table

import kgeval
from kgeval.api.check import evaluate
from kgeval.model.evaluation import Keep

STACKS = ROOT / "tests" / "data" / "stacks"
SAMPLES = {path.parent.name: path for path in sorted(STACKS.glob("*/*"))}
TEXT = (STACKS / "doc.txt").read_text()
OWNS = "ex:ana owns ex:kiln"


def claims_in(given, **options):
    evaluation = evaluate(given, keep=Keep.CLAIMS, **options)
    return [each for claims in evaluation.input.claims.values() for each in claims]


def stated(given, **options):
    return [str(each.claim) for each in claims_in(given, **options)]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gives_exactly_its_four_facts(name):
    report = kgeval.check(SAMPLES[name], STACKS / "gold.csv", doc=STACKS / "doc.txt", complete=True)
    assert (report.counts.claims, report.metrics["precision"], report.metrics["recall"]) == (4, 1, 1)
    assert rules(report) == ["format_limits"]


@pytest.mark.parametrize("name", ["langchain", "llamaindex-property-graph", "langextract", "graphiti", "apoc-json"])
def test_a_file_that_has_its_source_is_verified_with_no_docs(write, name):
    lying = SAMPLES[name].read_text().replace("is based in Port Ansel", "is not based in Port Ansel")
    (flagged,) = [each for each in claims_in(write(SAMPLES[name].name, lying)) if each.support.is_flagged]
    assert "ansel" in str(flagged.claim)


@pytest.mark.parametrize(
    "name", ["langchain", "langextract", "graphiti", "apoc-json", "apoc-csv", "networkx", "nodes-edges"]
)
def test_valid_time_is_kept(name):
    (worked,) = [each.claim for each in claims_in(SAMPLES[name]) if "jonas" in str(each.claim)]
    assert (str(worked.valid_from), str(worked.valid_to)) == ("2020-03", "2023-06")


@pytest.mark.parametrize(
    "name", ["langextract", "apoc-csv", "networkx", "nodes-edges", "triples-evidence", "openai-batch"]
)
def test_quotes_are_kept(name):
    assert {each.anchor.status for each in claims_in(SAMPLES[name], doc=STACKS / "doc.txt")} == {"exact"}


def test_properties_are_qualifiers_and_a_dropped_one_is_named_once(write):
    edge = {"source": "Ana", "target": "Kiln", "type": "OWNS", "share": 40, "layout": {"x": 1}, "weight": 2}
    path = write("g.json", {"nodes": [], "links": [edge, edge | {"target": "Tove"}]})
    assert stated(path)[0] == f"{OWNS} [share: 40]"
    assert [each.value for each in kgeval.check(path).findings if each.rule == "fields_dropped"] == ["layout"]


def test_chunks_of_one_file_are_one_document_and_none_overwrites_another(write):
    def chunk(text, subject, source):
        edge = {"source": {"id": subject}, "target": {"id": "Kiln"}, "type": "OWNS"}
        return {"nodes": [], "relationships": [edge], "source": {"page_content": text, "metadata": source}}

    names = {"Ana": {"source": "in/memo.pdf"}, "Bo": {"source": "in/memo.pdf"}, "Cy": {}, "Di": {}}
    claims = claims_in(write("g.json", [chunk(f"{name} owns Kiln.", name, source) for name, source in names.items()]))
    assert {each.support.verdict for each in claims} == {"supported"}
    assert sorted(each.support.evidence.document for each in claims) == ["chunk-2", "chunk-3", "memo", "memo"]


@pytest.mark.parametrize(
    "content",
    [
        [
            {"nodes": [], "relationships": [], "source": None},
            {"relationships": [{"source": {"id": "Ana"}, "type": "OWNS", "target": {"id": "Kiln"}}], "source": None},
        ],
        {
            "nodes": [{"id": 1, "label": "Ana"}, {"id": 2, "name": "Kiln"}],
            "edges": [{"from": 1, "to": 2, "label": "owns"}],
        },
        {
            "directed": True,
            "nodes": [{"id": "Ana"}],
            "links": [{"source": "Ana", "target": "Kiln", "relation": "owns", "key": 0}],
        },
        {
            "reasoning": "Easy.",
            "entities": ["Ana"],
            "relations": [{"head": "Ana", "relation": "owns", "tail": "Kiln", "evidence": None}],
        },
        {"graph_dict": {"Ana": [["Owns", "Kiln"]]}},
    ],
)
def test_the_ways_in_which_files_vary(write, content):
    assert stated(write("any-name.json", content)) == [OWNS]


def test_an_old_export_of_neo4j_names_its_ends_in_the_node_lines(write):
    nodes = [
        {"type": "node", "id": str(at), "labels": ["X"], "properties": {"name": name}}
        for at, name in enumerate(["Ana", "Kiln"])
    ]
    edge = {"type": "relationship", "id": "0", "label": "OWNS", "start": {"id": "0"}, "end": {"id": "1"}}
    path = write("all.json", "\n".join(map(json.dumps, [edge, edge | {"end": {"id": "9"}}, *nodes])))
    assert stated(path) == [OWNS]
    assert [each.line for each in kgeval.check(path).findings if each.rule == "claim_unreadable"] == [2]


def test_a_list_in_an_extraction_gives_a_triple_for_each_item_and_an_entity_none(write):
    triple = {
        "extraction_text": "Ana owns",
        "attributes": {"source": "Ana", "relation": "owns", "target": ["Kiln", "Tove"]},
    }
    entities = [{"extraction_text": name, "attributes": None, "char_interval": None} for name in ("Ana", "Romeo")]
    path = write("data.jsonl", [{"text": "Ana owns Kiln and Tove.", "extractions": [triple, *entities]}])
    assert stated(path) == [OWNS, "ex:ana owns ex:tove"]
    (leak,) = [each for each in kgeval.check(path).findings if each.rule == "anchor_not_found"]
    assert "Romeo" in leak.message


def test_an_edge_of_graphiti_that_ended_is_a_fact_with_a_period():
    ask = "SELECT ?who { ?who ex:workedFor ?firm }"
    found = [table(kgeval.query(ask, data=SAMPLES["graphiti"], valid_at=year)) for year in ("2021", "2024")]
    assert found == [[("ex:jonas-reed",)], []]


def test_a_date_that_graphiti_made_a_midnight_keeps_its_precision_in_any_zone(write):
    rows = "source,relation,target,valid_at\nAna,owns,Kiln,2020-03-01T05:30:00+05:30\n"
    assert [str(each.claim.valid_from) for each in claims_in(write("edges.csv", rows))] == ["2020-03"]


def test_a_fence_round_another_format_is_named_as_the_cause(write):
    with pytest.raises(kgeval.KgevalError, match="Remove the code fence"):
        kgeval.check(write("g.json", f"```json\n{SAMPLES['networkx'].read_text()}\n```"))


def test_a_mapped_table_may_have_a_title_and_a_constant_predicate(write):
    path = write("owners.csv", "Our owners\n\nWho;The Asset\nAna;Kiln\n")
    assert stated(path, map={"s": "Who", "p": "'owns'", "o": "The Asset"}) == [OWNS]


def test_one_bad_line_of_a_batch_costs_one_document(write):
    def line(name, text, finish="stop"):
        return {"custom_id": name, "response": {"status_code": 200, "body": completion(text, finish)[2]}}

    triples = json.dumps({"triples": [{"subject": "Ana", "predicate": "owns", "object": "Kiln"}]})
    failure = {"custom_id": "failed", "response": None, "error": {"message": "Expired"}}
    lines = [line("fenced", f"```json\n{triples}\n```"), line("refused", None), line("cut", triples[:20], "length")]
    path = write("out.jsonl", [*lines, failure, line("prose", "I found none."), line("plain", triples)])
    assert stated(path) == [OWNS, OWNS]
    lost = {each.document: each.line for each in kgeval.check(path).findings if each.severity == "error"}
    assert lost == {"refused": 2, "cut": 3, "failed": 4, "prose": 5}


@pytest.mark.parametrize(
    ("edge", "wrong"),
    [(("n0", "n1", "OWNS"), set()), (("n1", "n0", "OWNS"), {"G1"}), (("n0", "n1", "VISITED"), {"G1"})],
)
def test_a_directed_graphml_edge_keeps_its_direction_and_its_label(write, edge, wrong):
    nodes = "".join(f'<node id="n{at}"><data key="n">{name}</data></node>' for at, name in enumerate(["Ana", "Kiln"]))
    graph = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="n" for="node" attr.name="name"/><key id="l" for="edge" attr.name="label"/>
<graph edgedefault="directed">{}<edge source="{}" target="{}"><data key="l">{}</data></edge></graph></graphml>"""
    gold = write("gold.csv", "subject,predicate,object\nAna,owns,Kiln\n")
    assert failed(kgeval.check(write("g.graphml", graph.format(nodes, *edge)), gold)) == wrong


def test_a_workspace_of_lightrag_is_found_and_several_are_listed(write, tmp_path):
    graph = '<graphml><graph><edge source="Ana" target="Kiln"/></graph></graphml>'
    write("rag/one/graph_chunk_entity_relation.graphml", graph)
    assert kgeval.check(tmp_path / "rag").counts.claims == 1
    write("rag/two/graph_chunk_entity_relation.graphml", graph)
    with pytest.raises(kgeval.KgevalError, match=r"one/graph.*two/graph"):
        kgeval.check(tmp_path / "rag")


@pytest.mark.parametrize("column", ["text", "raw_content"])
def test_graphrag_keeps_texts_of_one_title_apart_and_anchors_joined_quotes(tmp_path, column):
    texts = ["Ana owns the old Kiln. It is red. She bought it in May.", "Bo owns the new Kiln."]
    quotes = ['"ana owns the old Kiln"; "She bought it in May"', "Bo owns the new Kiln... He sold it twice"]
    tables = {
        "documents": [["id", "title", column], *([at, "memo.txt", text] for at, text in enumerate(texts))],
        "text_units": [["id", "document_id"], [0, 0], [1, 1]],
        "relationships": [["source", "target"]],
        "covariates": [
            ["subject_id", "type", "object_id", "text_unit_id", "source_text"],
            *([name, "OWNS", "KILN", at, quotes[at]] for at, name in enumerate(["ANA", "BO"])),
        ],
    }
    for name, rows in tables.items():
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    claims = evaluate(tmp_path, keep=Keep.CLAIMS).input.claims
    assert {slug: each.anchor.status for slug, (each,) in claims.items()} == {"memo": "exact", "memo-2": "not_found"}


ODD = {
    "paper": "memo",
    "results": [{"who": {"name": "Ana"}, "verb": "owns", "what": {"name": "Kiln"}, "proof": "Ana owns Kiln"}],
}


@pytest.mark.parametrize(
    ("name", "content"),
    [("odd.json", ODD), ("odd.jsonl", [ODD]), ("odd.csv", "Left Entity,Link,Right Entity\nAna,owns,Kiln\n")],
)
def test_an_unknown_shape_gets_the_map_that_reads_it(cli, write, name, content):
    path = write(name, content)
    refused = cli("check", path)
    assert refused.exit_code == 2 and "have the keys" in " ".join(refused.stderr.split())
    options = shlex.split(refused.stderr.partition("may read it:")[2])
    paths = dict(each.split("=", 1) for each in options[1::2])
    assert stated(path, map=paths) == [OWNS]
    assert cli("check", path, *options).exit_code == 0


def test_a_map_takes_the_document_from_the_record_round_a_row(write):
    paths = {"rows": "results[]", "s": "who.name", "p": "verb", "o": "what.name", "a": "proof", "doc": "paper"}
    (found,) = claims_in(write("odd.json", ODD), map=paths, docs={"memo": "Ana owns Kiln.", "other": "No."})
    assert (found.anchor.status, found.support.evidence.document) == ("exact", "memo")


@pytest.mark.parametrize(
    ("change", "said"),
    [({"o": "whom"}, "nothing at --map o=whom"), ({"o": "a[["}, "no JMESPath"), ({"x": "y"}, "key for --map")],
)
def test_a_bad_map_is_refused(write, change, said):
    with pytest.raises(kgeval.KgevalError, match=said):
        kgeval.check(
            write("odd.json", ODD), map={"rows": "results", "s": "who.name", "p": "verb", "o": "what.name"} | change
        )


def test_pydantic_models():
    class Triple(pydantic.BaseModel):
        subject: str
        predicate: str
        object: str

    class Extraction(pydantic.BaseModel):
        triples: list[Triple]

    triple = Triple(subject="Ana", predicate="owns", object="Kiln")
    assert stated([triple]) == stated(Extraction(triples=[triple])) == [OWNS]


@pytest.mark.heavy
def test_the_objects_of_the_real_libraries():
    # They bring their own versions of kgeval's dependencies, so they get a process of their own.
    environment = os.environ | {"PYTHONPATH": str(heavy_part("stacks"))}
    program = [sys.executable, ROOT / "tests" / "data" / "live_objects.py"]
    done = subprocess.run(program, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    one_true_one_false = {"supported": 1, "contradicted": 1}
    libraries = ["langchain", "llamaindex", "langextract", "graphiti", "networkx"]
    assert json.loads(done.stdout) == dict.fromkeys(libraries, one_true_one_false)
