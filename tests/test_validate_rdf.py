"""`validate` on RDF never passes in silence, and gives each finding a place."""

import json
import random
import shlex
import subprocess
import sys
from collections import Counter

import pytest
import rdflib
import sarif_pydantic
import yaml
from msgspec.structs import replace
from support import ROOT, claim

import kgeval

PREFIXES = """@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
PUMP = "ex:PumpShape sh:targetClass ex:Pump ; sh:property [ sh:path ex:serial ; sh:minCount 1 ; sh:pattern '^A' ] ."
ENGINES = pytest.mark.parametrize("engine", ["pyshacl", "native"])


@pytest.fixture
def turtle(write):
    """The first statement is on line 3."""
    return lambda name, text: write(name, PREFIXES + text)


def places(validation):
    return [(each.file, each.line) for each in validation.findings]


@ENGINES
@pytest.mark.parametrize(
    ("case", "arguments", "found"),
    [
        ("implicit-class-target", "data.ttl", []),
        ("jsonld-dropped-data", "unknown-key.jsonld", [("data_dropped", "presure")]),
        ("jsonld-dropped-data", "bad-id.jsonld", [("data_dropped", "Oakline Works")]),
        ("jsonld-local-context", "data.jsonld", [("PumpShape", "ex:p2")]),
        ("ontology-subclass", "data.ttl --ontology ontology.ttl", [("PumpShape", "ex:p2")]),
        ("ontology-subclass", "data.ttl --shapes ontology.ttl", [("subclass_ignored", "ex:GearPump")]),
        ("owl-imports", "data.ttl", [("PumpShape", "ex:p2")]),
        ("several-files", "a.ttl b.ttl", [("PumpShape", "ex:p2")]),
        ("several-files", ".", [("PumpShape", "ex:p2")]),
        ("shacl-af-rule", "data.ttl", [("PumpShape", "ex:p2")]),
        ("shacl-af-target", "data.ttl", [("PumpShape", "ex:p2")]),
    ],
)
def test_an_ordinary_set_up_is_validated(cli, monkeypatch, engine, case, arguments, found):
    monkeypatch.chdir(ROOT / "tests" / "data" / "rdf" / case)
    done = cli("validate", *arguments.split(), "--shapes", "shapes.ttl", "--engine", engine, "--format", "json")
    report = json.loads(done.stdout)
    assert [(each["rule"], each["value"]) for each in report["findings"]] == found
    assert all(report["shapes"].values()) and report["shapes"]


@pytest.mark.parametrize(
    ("shapes", "said"),
    [
        ("ill-formed-shape/in-not-a-list.ttl", ":4: is not usable as SHACL: sh:in can't be"),
        ("ill-formed-shape/datatype-in-quotes.ttl", ":4: is not usable as SHACL: sh:datatype can't be"),
        ("ill-formed-shape/unknown-node-kind.ttl", ":4: is not usable as SHACL: sh:nodeKind can't be sh:String"),
        (
            "misspelt-shacl-term/shapes.ttl",
            ":4: uses sh:mincount, which SHACL does not have. Did you mean sh:minCount?",
        ),
        ("no-shapes/shapes.ttl", ":2: uses <https:"),
        ("no-shapes/data.ttl", ": holds no shape"),
    ],
)
def test_faulty_shapes_are_refused_at_their_place(turtle, shapes, said):
    with pytest.raises(kgeval.KgevalError) as raised:
        kgeval.validate(turtle("d.ttl", "ex:p a ex:Pump ."), ROOT / "tests" / "data" / "rdf" / shapes)
    assert shapes + said in str(raised.value)


def test_an_import_is_found_by_its_ontologys_name_or_else_is_named(turtle):
    turtle("pumps.ttl", f"<https://pumps.test/1> a owl:Ontology ; owl:imports <s.ttl> . {PUMP}")
    shapes = turtle("s.ttl", "<> owl:imports <https://pumps.test/1>,\n<https://pumps.test/2>, sh: .")
    found = kgeval.validate(turtle("d.ttl", "ex:p a ex:Pump ."), shapes).findings
    assert {each.rule: each.value for each in found} == {
        "PumpShape": "ex:p",
        "import_not_followed": "https://pumps.test/2",
    }


@pytest.mark.parametrize(
    "shape",
    [
        'sh:rule [ a sh:SPARQLRule ; sh:construct "CONSTRUCT { ?s ?p ?o } { SERVICE <URL> { ?s ?p ?o } }" ]',
        'sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this FROM <URL> { ?this ?p ?o }" ]',
        """sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this {} # \\"\\"\\" ?o } }" ;
        sh:prefixes [ sh:declare [ sh:prefix "a" ;
        sh:namespace 'urn:a> SELECT ?this { SERVICE <URL> { ?this ?p \\"\\"\\"'^^xsd:anyURI ] ] ]""",
    ],
)
def test_no_rule_or_target_calls_out(turtle, listener, shape):
    shapes = turtle(
        "s.ttl", f"ex:S sh:targetClass ex:Pump ; sh:nodeKind sh:IRI ; {shape} .".replace("URL", listener.url)
    )
    with pytest.raises(kgeval.KgevalError):
        kgeval.validate(turtle("d.ttl", "ex:p a ex:Pump ."), shapes)
    assert not listener.was_called()


@pytest.mark.parametrize(
    "pattern",
    [
        "$this <urn:share> ?value FILTER (?value > 1)",
        "$this a ?class FILTER NOT EXISTS { $this <urn:share> ?share FILTER (?share < 1) }",
        "OPTIONAL { $this <urn:share> ?value } FILTER (!BOUND(?value) || ?value > 1)",
    ],
)
def test_a_sparql_constraint_on_many_nodes_finds_what_it_finds_on_few(turtle, pattern):
    data = "".join(f"ex:r{at} a ex:Reading ; <urn:share> {1.5 if at % 7 == 0 else 0.5} .\n" for at in range(300))
    shapes = turtle(
        "s.ttl", f'ex:S sh:targetClass ex:Reading ; sh:sparql [ sh:select "SELECT $this {{ {pattern} }}" ] .'
    )
    found = kgeval.validate(turtle("d.ttl", data), shapes).findings
    assert sorted(each.focus for each in found) == sorted(f"ex:r{at}" for at in range(0, 300, 7))


TURTLE = """ex:a a ex:Pump ;
  ex:serial "A1",
    "B2"
  .
# A remark.
ex:b
  a ex:Pump .
ex:c ex:has [
  a ex:Pump ;
  ex:serial "C3" ] ."""
JSON_LD = """{"@context": {"ex": "http://example.org/", "no": "ex:serial"},
"@graph": [
{"@id": "ex:a", "@type": "ex:Pump",
"no": "B2"},
{"@type": "ex:Pump",
"@id": "ex:b"},
{"@type": "ex:Pump",
"ex:serial": "C3"}]}"""
N_QUADS = f"""<urn:a> <{rdflib.RDF.type}> <http://example.org/Pump> <urn:g> .

<urn:a> <http://example.org/serial> "B2" <urn:g> ."""
LAID_OUT = {
    "d.ttl": (PREFIXES + TURTLE, [5, 8, 12]),
    "d.trig": (PREFIXES + 'ex:g {\n ex:a a ex:Pump ;\n ex:serial "B2" .\n ex:b a ex:Pump .\n}', [5, 6]),
    "d.nq": (N_QUADS, [3]),
    "d.jsonld": (JSON_LD, [4, 6, 8]),
}


@ENGINES
@pytest.mark.parametrize("name", LAID_OUT)
def test_a_finding_is_at_its_statement_or_else_at_its_focus_node(write, turtle, engine, name):
    text, lines = LAID_OUT[name]
    validation = kgeval.validate(write(name, text), turtle("s.ttl", PUMP), engine=engine)
    assert places(validation) == [(name, line) for line in lines]


def test_annotations_land_in_the_file_that_has_the_statement(cli, turtle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    turtle("data/a/p.ttl", "ex:p a ex:Pump .")
    turtle("data/b/p.ttl", '\nex:p ex:serial "B2" .')
    for inputs in (["data"], ["data/a/p.ttl", "data/b/p.ttl"], ["data/b", "data/a", "data/b/p.ttl"]):
        lines = cli("validate", *inputs, "--shapes", turtle("s.ttl", PUMP), "--format", "github").stdout.splitlines()
        assert len(lines) == 2 and lines[0].startswith("::error file=data/b/p.ttl,line=4,")


@ENGINES
def test_a_baseline_knows_a_finding_that_moved_or_was_renamed(cli, turtle, write, engine):
    old = 'ex:a a ex:Pump .\n_:x a ex:Pump ; ex:site "Hall 1" .\n'
    run = ("--shapes", turtle("s.ttl", PUMP), "--engine", engine)
    baseline = write("base.json", cli("validate", turtle("d.ttl", old), *run[:2], "--format", "json").stdout)
    moved = cli("validate", turtle("e.ttl", "\n\n" + old.replace("_:x", "_:y")), *run, "--baseline", baseline)
    assert (moved.exit_code, moved.stdout.splitlines()[0]) == (0, "No new violation: 2 known from the baseline")
    other = kgeval.validate(turtle("d.ttl", old.replace("Hall 1", "Hall 2")), run[1], baseline=baseline, engine=engine)
    assert (other.exit_code(), [each.line for each in other.findings if not each.known]) == (1, [4])


def test_queries_are_tests_in_the_same_report(turtle, write, tmp_path):
    robot = "# # Missing Label\n#\n# **Problem:** No label.\nSELECT DISTINCT ?entity ?property ?value WHERE {"
    robot += "VALUES ?property { rdfs:label } ?entity a ex:Pump FILTER NOT EXISTS { ?entity ?property ?value } }"
    write("q/robot/missing_label.sparql", robot)
    write("q/high.rq", "# message: {?pump} runs at {?bar} bar.\n# severity: WARN\nSELECT * { ?pump ex:bar ?bar }")
    write("q/some.rq", "ASK { ?s a ex:Pump }")
    write("q/none.rq", "# No pump may be left.\n# expect: false\nASK { GRAPH ex:g { ?s a ex:Pump } }")
    data = turtle("d.trig", "ex:g { ex:p a ex:Pump ;\n ex:bar 40 . }")
    validation = kgeval.validate(data, turtle("s.ttl", PUMP), queries=tmp_path / "q")
    found = {each.rule: (each.severity, each.line, each.message) for each in validation.findings}
    assert found.pop("PumpShape") == ("error", 3, "ex:serial has too few values: at least 1 must be given.")
    assert found == {
        "missing_label": ("error", 3, "Missing Label Problem: No label."),
        "high": ("warning", 4, "ex:p runs at 40 bar."),
        "none": ("error", None, "No pump may be left."),
    }
    passing, failing = (kgeval.validate(data, queries=tmp_path / "q" / name) for name in ("some.rq", "none.rq"))
    assert (passing.conforms, passing.findings, failing.conforms) == (True, (), False)
    assert "sh:conforms false" in failing.to_turtle()


@pytest.mark.parametrize(
    "query",
    ["CONSTRUCT WHERE { ?s ?p ?o }", "SELECT * { ?s ?p", "# severity: high\nASK {}", "ASK { SERVICE <URL> {} }"],
)
def test_a_query_that_is_no_test_is_refused_by_name(turtle, write, listener, query):
    with pytest.raises(kgeval.KgevalError, match=r"bad\.rq"):
        kgeval.validate(turtle("d.ttl", ""), queries=write("bad.rq", query.replace("URL", listener.url)))
    assert not listener.was_called()


@pytest.mark.parametrize(
    ("constraint", "good", "bad"),
    [
        ("sh:datatype xsd:date", "14 March 2026", "soon"),
        ('sh:minInclusive "2026-01-01"^^xsd:date', "2026-03-14", "2025-03-14"),
        ("sh:maxInclusive 5000000", "$4.2 million", "$42 million"),
        ("sh:datatype xsd:string ; sh:pattern '^2026'", "2026-03-14", "2025-03-14"),
        ("sh:pattern 'March'", "14 March 2026", "14 May 2026"),
    ],
)
def test_shapes_on_claims_see_types_and_typed_values_and_still_see_text(turtle, constraint, good, bad):
    claims = [claim(("ex:kiln", "isA", "ex:project")), claim(("ex:kiln", "due", good)), claim(("ex:kiln", "due", bad))]
    shapes = turtle("s.ttl", f"ex:S sh:targetClass ex:Project ; sh:property [ sh:path ex:due ; {constraint} ] .")
    assert [(each.line, each.value) for each in kgeval.validate(claims, shapes).findings] == [(3, bad)]


def test_a_flood_is_grouped_and_kept_within_what_github_accepts(cli, turtle, write):
    data = turtle("d.ttl", "".join(f"ex:p{at} a ex:Pump .\n" for at in range(5010)) + "ex:v a ex:Valve .")
    shapes = turtle("s.ttl", f"{PUMP} ex:V sh:targetClass ex:Valve ; sh:class ex:Part . ex:U sh:targetClass ex:No .")
    table, github, sarif = (
        cli("validate", data, "--shapes", shapes, "--engine", "native", "--format", form).stdout
        for form in ("table", "github", "sarif")
    )
    assert "PumpShape: 5,010" in table and "ex:v" in table and len(table.splitlines()) < 40
    assert "title=V::" in github.splitlines()[1] and "5,001 more are only in this log" in github
    (run,) = sarif_pydantic.Sarif.model_validate_json(sarif).runs
    assert len(run.results) == 5000 and "12 more are left out" in sarif


def test_every_sarif_result_is_at_a_file_that_exists(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("claims/kiln.json", [claim("ex:ana owns ex:kiln")])
    report = json.loads(cli("check", "claims", "--gold", ROOT / "fixtures" / "example", "--format", "sarif").stdout)
    locations = [each["locations"][0]["physicalLocation"] for each in report["runs"][0]["results"]]
    assert {each["artifactLocation"]["uri"] for each in locations} == {"claims/kiln.json"}


def test_the_page_shows_each_place_and_keeps_text_as_text(cli, turtle):
    data = turtle("d.ttl", 'ex:p a ex:Pump ; ex:serial "<script>" .')
    page = cli("validate", data, "--shapes", turtle("s.ttl", PUMP), "--format", "html").stdout
    assert "d.ttl:3" in page and "&lt;script&gt;" in page and "<script>" not in page


def test_nothing_examined_is_not_called_valid(cli, turtle):
    assert cli("validate", turtle("d.ttl", ""), "--shapes", turtle("s.ttl", PUMP)).stdout.startswith("Nothing was")


VALUES = [
    "ex:n0",
    "ex:n1",
    "ex:n2",
    "_:b0",
    "_:b1",
    "1",
    "7",
    "2.5",
    "1e1",
    '"A1"',
    '"b"',
    '""',
    '"hei"@no',
    '"hi"@en-GB',
    '"hi"@en',
    '"2026-03-14"^^xsd:date',
    '"2026-02-30"^^xsd:date',
    '"x"^^xsd:integer',
    "true",
    '"3"^^xsd:int',
    '"2026-03-14T10:00:00Z"^^xsd:dateTime',
]
PATHS = [
    "ex:p",
    "ex:q",
    "ex:p",
    "[ sh:inversePath ex:p ]",
    "( ex:p ex:q )",
    "[ sh:alternativePath ( ex:p ex:q ) ]",
    "[ sh:oneOrMorePath ex:p ]",
    "[ sh:zeroOrOnePath ex:q ]",
]
OF_A_VALUE = [
    "sh:class ex:B",
    "sh:datatype xsd:integer",
    "sh:datatype xsd:date",
    "sh:datatype xsd:string",
    "sh:nodeKind sh:BlankNodeOrIRI",
    "sh:minLength 2",
    "sh:maxLength 2",
    "sh:pattern '^a' ; sh:flags 'i'",
    "sh:languageIn ( 'en' )",
    "sh:in ( 1 'b' ex:n0 )",
    "sh:not [ sh:class ex:A ]",
    "sh:or ( [ sh:datatype xsd:integer ] [ sh:class ex:B ] )",
    "sh:xone ( [ sh:minLength 1 ] [ sh:nodeKind sh:Literal ] )",
    "sh:node [ sh:property [ sh:path ex:q ; sh:minCount 1 ] ]",
    "sh:hasValue 1",
]
OF_A_PATH = [
    "sh:minCount 2",
    "sh:maxCount 1",
    "sh:uniqueLang true",
    "sh:equals ex:q",
    "sh:disjoint ex:q",
    "sh:qualifiedValueShape [ sh:nodeKind sh:Literal ] ; sh:qualifiedMinCount 1",
]


@pytest.mark.parametrize("seed", range(40))
def test_the_two_engines_agree_on_generated_shapes_and_data(turtle, caplog, seed):
    pick = random.Random(seed).choice
    nodes = VALUES[:5]
    data = [f"{node} a {pick(['ex:A', 'ex:B', 'ex:C'])} ." for node in nodes]
    data += [f"{pick(nodes)} {pick(['ex:p', 'ex:q'])} {pick(VALUES)} ." for _ in range(20)]
    data += [f"{pick(nodes)} ex:n {pick(VALUES[4:11])} ." for _ in range(6)]
    data.append("ex:C <http://www.w3.org/2000/01/rdf-schema#subClassOf> ex:B .")
    targets = ["sh:targetClass ex:A", "sh:targetClass ex:B", "sh:targetSubjectsOf ex:p", "sh:targetObjectsOf ex:q"]
    own = [*OF_A_VALUE, "sh:closed true", "sh:deactivated true"]
    shapes = [
        f"ex:S{at} {pick(targets)} ; {pick(own)} ;"
        f"sh:property [ sh:path {pick(PATHS)} ; {pick(OF_A_VALUE + OF_A_PATH)} ] ."
        for at in range(6)
    ]
    bound = f"sh:{pick(['min', 'max'])}{pick(['In', 'Ex'])}clusive {pick(VALUES[5:9])}"
    shapes.append(f"ex:N sh:targetSubjectsOf ex:n ; sh:path ex:n ; {bound} .")
    files = turtle("d.ttl", "\n".join(dict.fromkeys(data))), turtle("s.ttl", "\n".join(shapes))
    reference, native = (kgeval.validate(*files, engine=each) for each in ("pyshacl", "native"))
    assert "in place of the native engine" not in caplog.text
    without_causes = (replace(each, message=each.message.partition(" Because: ")[0]) for each in reference.findings)
    ours, theirs = Counter(native.findings), Counter(without_causes)
    assert (ours - theirs, theirs - ours, native.shapes) == ({}, {}, reference.shapes)
    assert len(set(native.graph.objects(None, rdflib.SH.result))) == len(
        set(reference.graph.objects(None, rdflib.SH.result))
    )


@pytest.mark.parametrize(
    "constraint", ["sh:pattern '^(?!2)'", "sh:lessThan ex:built", "sh:node ex:S", "sh:maxInclusive 1"]
)
def test_the_native_engine_says_when_it_leaves_shapes_to_pyshacl(turtle, caplog, constraint):
    shapes = turtle("s.ttl", f"ex:S sh:targetClass ex:Pump ; sh:property [ sh:path ex:sold ; {constraint} ] .")
    data = turtle("d.ttl", 'ex:p a ex:Pump ; ex:sold "2026-03-14"^^xsd:date ; ex:built "2026-01-01"^^xsd:date .')
    assert kgeval.validate(data, shapes, engine="native").findings == kgeval.validate(data, shapes).findings
    assert "in place of the native engine" in caplog.text


def test_the_action_and_the_hook_run(turtle, tmp_path):
    turtle("my data/d.ttl", "ex:p a ex:Pump .")
    turtle("s.ttl", PUMP)
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    given = dict.fromkeys(step["env"], "") | {"DATA": "my data\n", "SHAPES": "s.ttl", "FAIL_ON": "violation"}
    given |= {"KGEVAL": f"{sys.prefix}/bin/kgeval", "GITHUB_STEP_SUMMARY": "summary.md", "PATH": "/usr/bin:/bin"}
    done = subprocess.run(["bash", "-e", "-c", step["run"]], cwd=tmp_path, env=given, capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout.startswith("::error file=my data/d.ttl,line=3")
    assert "Not valid" in (tmp_path / "summary.md").read_text()
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [sys.executable, "-m", *shlex.split(hook["entry"]), "--shapes", "s.ttl", "my data/d.ttl"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1


def test_a_value_that_breaks_its_own_shape_says_how(turtle):
    shapes = """ex:Work sh:targetNode ex:song ; sh:property [ sh:path ex:share ; sh:node ex:Share ] .
        ex:Share sh:property [ sh:path ex:party ; sh:class ex:Party ] ."""
    data = turtle("d.ttl", "ex:song ex:share [ ex:party ex:larkspurr ] .")
    (finding,) = kgeval.validate(data, turtle("s.ttl", shapes)).findings
    assert finding.message.endswith("conform to ex:Share. Because: ex:party is not a ex:Party (ex:larkspurr).")
