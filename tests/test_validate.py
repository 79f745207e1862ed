import json
import re

import jsonschema
import junitparser
import pyshacl
import pytest
import rdflib
import sarif_pydantic
import yaml
from rdflib.compare import isomorphic
from support import EXAMPLE, ROOT, claim, heavy_part, rules

import kgeval

PREFIXES = """@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
SHAPES = (
    PREFIXES
    + """
ex:PersonShape a sh:NodeShape ; sh:targetClass ex:Person ;
  sh:property [ sh:path ex:age ; sh:datatype xsd:int ; sh:maxCount 1 ] ;
  sh:property [ sh:path ex:born ; sh:datatype xsd:date ; sh:severity sh:Warning ] ;
  sh:sparql [ sh:select "SELECT $this WHERE { $this <http://example.org/knows> $this }" ] .
"""
)
DATA = (
    PREFIXES
    + """
ex:ana a ex:Person ; ex:age "41"^^xsd:int ; ex:born "2026-02-30"^^xsd:date ; ex:knows ex:ana .
ex:bo a ex:Person ; ex:age 7, "8"^^xsd:int . [] a ex:Person ; ex:age "x" .
ex:owns rdfs:domain ex:Person . ex:cy ex:owns ex:kiln ; ex:age 3 .
"""
)
GOOD = claim("ex:ana owns ex:kiln", "Ana owns Kiln")
NASTY = claim("ex:a\x1b<b>&|%0A\n::error::x owned_by ex:kiln", "Ana")


@pytest.mark.parametrize("inference", [None, "rdfs", "owlrl"])
@pytest.mark.parametrize(
    ("name", "form"), [("d.ttl", "turtle"), ("d.jsonld", "json-ld"), ("d.rdf", "xml"), ("d.trig", "trig")]
)
def test_for_plain_rdf_the_results_are_pyshacls(write, name, form, inference):
    data, shapes = write(name, rdflib.Graph().parse(data=DATA).serialize(format=form)), write("shapes.ttl", SHAPES)
    _, expected, _ = pyshacl.validate(str(data), data_graph_format=form, shacl_graph=str(shapes), inference=inference)
    validation = kgeval.validate(data, shapes, inference=inference)
    found = rdflib.Graph().parse(data=validation.to_turtle())
    for graph in (found, expected):
        graph.remove((None, rdflib.SH.resultMessage, None))
    assert isomorphic(found, expected)
    assert len(validation.findings) == (6 if inference else 5)
    assert validation.shapes == {"PersonShape": 4 if inference else 3}


def test_a_violation_points_to_the_claims_file_and_line(write, tmp_path):
    write("claims/a.json", [GOOD])
    write(
        "claims/b.json",
        [claim("ex:bo rdf:type ex:Person", "Bo"), claim(("ex:bo", "age", "old"), "Bo"), {**GOOD, "c": 7}],
    )
    kgeval.load(tmp_path / "claims", tmp_path / "kg")
    for source in ("claims", "kg"):
        for shapes, rule, line in (((), "confidence_out_of_range", 4), (write("s.ttl", SHAPES), "PersonShape", 3)):
            (finding,) = kgeval.validate(tmp_path / source, shapes).findings
            assert (finding.rule, finding.document, finding.file, finding.line) == (rule, "b", "b.json", line)
    kgeval.retract(tmp_path / "kg", document="b", reason="malformed")
    assert kgeval.validate(tmp_path / "kg").conforms


@pytest.mark.parametrize(
    ("quote", "found"), [("Ana owns Kiln", []), ("Ana had Kiln", ["anchor_not_found"]), ("Ana  owns", ["anchor_weak"])]
)
def test_anchors_are_validated_when_the_document_is_given(write, quote, found):
    assert (
        rules(kgeval.validate(write("d.json", [{**GOOD, "a": quote}]), doc=write("d.txt", "Ana owns Kiln."))) == found
    )


def test_fail_on(cli, write):
    warned, cut = write("w.json", [claim("ex:ana owns ex:kiln")]), write("c.json", json.dumps([GOOD, GOOD])[:-9])
    runs = [[warned], [warned, "--fail-on", "warning"], [cut], [cut, "--fail-on", "never"]]
    assert [cli("validate", *arguments).exit_code for arguments in runs] == [0, 1, 1, 0]


def test_a_shape_that_examined_nothing_is_a_warning(cli, write):
    data, shapes = write("d.ttl", DATA), write("s.ttl", SHAPES.replace("ex:Person ;", "ex:Persn ;"))
    report = json.loads(cli("validate", data, "--shapes", shapes, "--format", "json").stdout)
    assert (report["conforms"], report["shapes"]) == (True, {"PersonShape": 0})
    assert [(each["rule"], each["severity"]) for each in report["findings"]] == [("shape_unused", "warning")]
    assert rules(kgeval.validate(data)) == ["shape_unused"]


def test_nothing_is_fetched(cli, write, listener):
    imports = f"ex:o a owl:Ontology ; owl:imports <{listener.url}> ."
    assert cli("validate", write("d.ttl", DATA + imports), "--shapes", write("s.ttl", SHAPES + imports)).exit_code == 1
    remote = write("d.jsonld", {"@graph": [{"@context": [{}, listener.url], "@id": "urn:a", "name": "x"}]})
    for outcome in (cli("validate", remote), cli("query", "ASK {}", "--data", remote)):
        assert (outcome.exit_code, "remote context" in outcome.stderr) == (2, True)
    assert not listener.was_called()


@pytest.mark.parametrize("broken", ["ex:a ex:b", "ex:S sh:targetNode ex:ana ; sh:property [ sh:minCount 1 ] ."])
def test_broken_shapes_exit_2(cli, write, broken):
    outcome = cli("validate", write("d.ttl", DATA), "--shapes", write("s.ttl", PREFIXES + broken))
    assert (outcome.exit_code, "s.ttl" in outcome.stderr) == (2, True)


@pytest.fixture(params=["validate", "check"])
def rendered(request, cli, write, tmp_path, monkeypatch):
    write("my claims/d.json", [GOOD, NASTY])
    monkeypatch.chdir(tmp_path)

    def render(form):
        outcome = cli(request.param, "my claims", "--format", form)
        assert outcome.exit_code == 1
        return outcome.stdout

    return render


def test_junit(rendered):
    report = junitparser.JUnitXml.fromstring(rendered("junit").encode())
    failures = [case for suite in report for case in suite if not case.is_passed and not case.is_skipped]
    assert len(failures) == report.failures < report.tests
    assert all(case.result[0].text.startswith("my claims/d.json:3: ") for case in failures)


def test_sarif(rendered):
    (run,) = sarif_pydantic.Sarif.model_validate_json(rendered("sarif")).runs
    places = [result.locations[0].physical_location for result in run.results]
    assert {(place.artifact_location.uri, place.region.start_line) for place in places} == {("my%20claims/d.json", 3)}
    assert all(run.tool.driver.rules[result.rule_index].id == result.rule_id for result in run.results)


@pytest.mark.heavy
def test_sarif_keeps_to_its_schema(rendered):
    validator = jsonschema.Draft7Validator(json.loads(heavy_part("sarif-schema.json").read_text()))
    assert [error.message for error in validator.iter_errors(json.loads(rendered("sarif")))] == []


def test_github_annotations(rendered):
    *annotations, _headline = rendered("github").splitlines()
    assert annotations
    assert all(line.startswith("::error file=my claims/d.json,line=3,title=") for line in annotations)


def test_markdown(rendered):
    text = rendered("markdown")
    assert "<b>" not in text
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines() if line.startswith("| error")} == {5}


def test_the_documented_workflow_runs(cli, tmp_path, monkeypatch):
    workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)[1])
    commands = [
        step["run"] for step in workflow["jobs"]["knowledge"]["steps"] if step.get("run", "").startswith("kgeval")
    ]
    (tmp_path / "claims").symlink_to(EXAMPLE / "claims")
    (tmp_path / "suite").symlink_to(EXAMPLE)
    monkeypatch.chdir(tmp_path)
    assert [cli(*command.partition(" >>")[0].split()[1:]).exit_code for command in commands] == [0, 0]


def test_cut_turtle_has_its_line(cli, write):
    cut = write("cut.ttl", "@prefix ex: <http://example.org/> .\nex:a ex:b ex:c .\nex:a ex:b")
    assert "cut.ttl:3:" in cli("validate", cut).stderr
