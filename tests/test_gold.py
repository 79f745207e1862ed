import json

import pytest
from support import ENDLESS, claim, failed, item, result, rules

import kgeval

OWNS = [claim("ex:ana owns ex:kiln", "Ana owns Kiln")]
GOLD = {"claims": [item("Ana", "owns", "Kiln")]}


@pytest.mark.parametrize(
    ("gold", "said"),
    [
        ("documents:\n  d:\n    claimz: []\n", ["gold.yaml:3", "claimz", "Did you mean 'claims'", "traps"]),
        ("documents:\n  d:\n    claims:\n      - {id: G1, s: a, p: b}\n", ["gold.yaml:4", "'o' is missing"]),
        ("documents:\n  d:\n    claims: [\n", ["gold.yaml:4", "not valid YAML"]),
        ("documents:\n  d:\n    traps: [{id: F1}]\n", ["gold.yaml:3", "forbids every claim"]),
        ("documents:\n  d:\n    temporal: [{id: T, s: a, p: b, o: 03/04/2026}]\n", ["ambiguous"]),
        ("documents:\n  d:\n    traps: [{id: F, p: a}, {id: F, p: b}]\n", ["used twice"]),
        ("weights: {covrage: 1}\ndocuments: {d: {}}\n", ["gold.yaml:1", "coverage"]),
        ("documents:\n  d:\n    asks: [{id: Q1, query: 'ASK { ?a ?b }'}]\n", ["Q1", "syntax error"]),
        ("documents:\n  d:\n    asks: [{id: Q1, query: 'DELETE WHERE { ?a ?b ?c }'}]\n", ["Q1", "read-only"]),
        ("", ["documents"]),
    ],
)
def test_bad_gold_exits_2_with_place_and_remedy(cli, write, gold, said):
    outcome = cli("check", write("d.json", OWNS), "--gold", write("suite/gold.yaml", gold))
    assert outcome.exit_code == 2
    assert [words for words in said if words not in outcome.stderr] == []


def test_yaml_scalars_stay_as_written(write):
    gold = "documents: {d: {claims: [{id: 1, s: a, p: code, o: NO}, {id: 2, s: a, p: version, o: v1.10}]}}"
    claims = [claim(("ex:a", "code", "NO")), claim(("ex:a", "version", "v1.1"))]
    report = kgeval.check(write("d.json", claims), write("suite/gold.yaml", gold))
    assert (result(report, "1").outcome, result(report, "2").outcome) == ("pass", "fail")


def test_gold_in_json_and_yaml_is_one_signature(write):
    claims, gold = write("d.json", OWNS), {"documents": {"d": GOLD}}
    assert kgeval.check(claims, write("a/gold.yaml", gold)) == kgeval.check(claims, write("b/gold.json", gold))


def test_weights_are_the_suites_to_set(grade):
    gold = {"claims": [item("Ana", "owns", "Kiln")], "inferences": [item("Ana", "type", "Person", "N1")]}
    usual, without = grade(OWNS, gold), grade(OWNS, gold, settings={"weights": {"inference": 0}})
    assert usual.score < without.score
    assert without.signature["weights"]["inference"] == 0


def test_tier_and_only_pick_documents(write, tmp_path):
    write("gold.yaml", {"documents": {"a": {**GOLD, "tier": "quick"}, "b": GOLD}})
    path = write("claims/a.json", OWNS)
    assert result(kgeval.check(path, tmp_path), "G1", document="b").outcome == "fail"
    for options in ({"tier": "quick"}, {"only": "a"}):
        assert {check.document for check in kgeval.check(path, tmp_path, **options).checks} == {"a"}
    with pytest.raises(kgeval.KgevalError, match="Valid tiers: full, quick"):
        kgeval.check(path, tmp_path, tier="quik")


def test_claims_for_a_document_that_gold_lacks(write, tmp_path):
    write("gold.yaml", {"documents": {"a": GOLD, "b": GOLD}})
    stray = write("claims/c.json", OWNS)
    with pytest.raises(kgeval.KgevalError, match="'c', which the gold does not have"):
        kgeval.check(stray, tmp_path)
    write("claims/a.json", OWNS)
    assert "document_unknown" in rules(kgeval.check(tmp_path / "claims", tmp_path))


def test_a_suites_lexicon(grade, write):
    gold = {
        "claims": [
            item("Ana", "stewards", "Kiln"),
            item("Kiln", "firedBy", "Bo", "G2"),
            item("Bo", "tends", "Oven", "G3"),
            item("Bo", "stokes", "Hearth", "G4"),
            item("Cy", "owns", "Loom", "G5"),
        ]
    }
    triples = [
        "ex:ana keepsWatchOver ex:kiln",
        "ex:bo kindles ex:kiln",
        "ex:bo stokes ex:oven",
        "ex:bo tends ex:hearth",
    ]
    claims = [*map(claim, triples), claim("ex:cy possesses ex:loom")]
    assert {"G1", "G2", "G3", "G4"} == failed(grade(claims, gold)) - {"consistency"}
    lexicon = {
        "same": [["stewards", "keepsWatchOver"]],
        "inverse": [["firedBy", "kindles"]],
        "narrower": [["stokes", "tends"]],
        "never": [["owns", "possesses"]],
    }
    write("suite/lexicon.yaml", lexicon)
    assert {"G4", "G5"} == failed(grade(claims, gold)) - {"consistency"}


def test_the_advised_lexicon_line_settles_the_check(grade, write):
    claims, gold = [claim("ex:kiln inTheCareOf ex:ana")], {"claims": [item("Ana", "stewards", "Kiln")]}
    write("suite/lexicon.yaml", result(grade(claims, gold), "G1").lexicon_line)
    assert result(grade(claims, gold), "G1").outcome == "pass"


ONTOLOGY = """
@prefix ex: <http://example.org/> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:stokes rdfs:subPropertyOf ex:tends . ex:tends rdfs:subPropertyOf ex:minds . ex:minds owl:inverseOf ex:wardOfCare .
ex:Weaver rdfs:subClassOf ex:Artisan . ex:Artisan rdfs:subClassOf ex:Person .
ex:bornInYear a owl:FunctionalProperty .
"""


def test_an_ontology_is_closed_but_never_applied_to_the_claims(grade, write):
    write("suite/ontology.ttl", ONTOLOGY)
    claims = [claim("ex:bo stokes ex:oven"), claim("ex:bo type ex:Weaver")]
    claims += [claim((who, "bornInYear", year)) for who, year in (("ex:bo", 1874), ("ex:bo", 1876), ("ex:cy", 1874))]
    gold = [item("Oven", "wardOfCare", "Bo"), item("Bo", "type", "Person", "G2"), item("Cy", "bornInYear", 1876, "G3")]
    assert failed(grade(claims, {"claims": gold})) - {"consistency"} == {"G3"}


def test_a_suites_asks_see_the_asserted_view(grade):
    claims = [*OWNS, claim("ex:ana sold ex:kiln", h=True, c=0.5), claim("ex:ana rents ex:kiln", "never said")]
    asks = [
        {"id": "Q1", "query": "ASK { ex:ana ex:owns ex:kiln }"},
        {"id": "Q2", "query": "ASK { ex:ana ex:sold|ex:rents ex:kiln }", "expect": False},
        {"id": "Q3", "query": "ASK { ?s ex:owns ?o }", "expect": False},
    ]
    report = grade(claims, {"asks": asks}, "Ana owns Kiln.")
    assert [result(report, id).outcome for id in ("Q1", "Q2", "Q3")] == ["pass", "pass", "fail"]


def test_a_suites_queries_and_shapes(grade, write):
    write("suite/queries/has_owner.rq", "# Someone owns something.\nASK { ?s ex:owns ?o }")
    write("suite/queries/owns_itself.rq", "# Nothing owns itself.\nSELECT ?s { ?s ex:owns ?s }")
    prefixes = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix ex: <http://example.org/> .\n"
    shape = "ex:OneThing sh:targetSubjectsOf ex:owns ; sh:property [ sh:path ex:owns ; sh:maxCount 1 ] ."
    write("suite/shapes/owners.ttl", prefixes + shape + "ex:Typo sh:targetClass ex:Persn ; sh:nodeKind sh:IRI .")
    clean = grade(OWNS, GOLD)
    assert not failed(clean)
    assert [(finding.rule, finding.value) for finding in clean.findings] == [("shape_unused", "Typo")]
    faulty = grade([*OWNS, claim("ex:ana owns ex:ana", "Ana")], GOLD)
    assert failed(faulty) == {"owns_itself", "owners"}
    assert "ex:ana" in result(faulty, "owns_itself").message
    assert [finding.line for finding in faulty.findings if finding.rule == "OneThing"] == [2]


@pytest.mark.parametrize(
    "query", ["ASK { SERVICE <URL> { ?s ?p ?o } }", "PREFIX : <URL> ASK{SERVICESILENT:q{?s ?p ?o}}"]
)
def test_a_suites_query_makes_no_network_call(grade, listener, query):
    with pytest.raises(kgeval.KgevalError, match="network call"):
        grade(OWNS, {"asks": [{"id": "Q1", "query": query.replace("URL", listener.url)}]})
    assert not listener.was_called()


def test_a_suites_shape_makes_no_network_call(grade, write, listener):
    select = json.dumps(f"SELECT $this FROM <{listener.url}> WHERE {{ $this ?p ?o }}")
    shape = "PREFIX sh: <http://www.w3.org/ns/shacl#>\n"
    shape += f"<urn:s> sh:targetNode <urn:x> ; sh:sparql [ sh:select {select} ] ."
    write("suite/shapes/remote.ttl", shape)
    with pytest.raises(kgeval.KgevalError, match="network call"):
        grade(OWNS, GOLD)
    assert not listener.was_called()


def test_a_runaway_or_crashing_query_is_an_error(grade):
    with pytest.raises(kgeval.KgevalError, match=r"stopped after 0\.5 s"):
        grade(OWNS, {"asks": [{"id": "Q1", "query": ENDLESS}]}, timeout=0.5)
    with pytest.raises(kgeval.KgevalError, match="crashed"):
        grade(OWNS, {"asks": [{"id": "Q1", "query": "ASK { FILTER " + "(" * 50_000 + "1" + ")" * 50_000 + " }"}]})


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("contradictions: [{id: C1, s: a, p: cost, values: [€310,500, €295,250]}]", "commas cut its numbers apart"),
        ("claims: [{id: G1, s: a, p: led, o: b, from: 2019, to: 1987}]", "`to` is before `from`"),
        ("traps: [{id: F1, s: nordvk, p: owns}]", "Did you mean nordvik?"),
    ],
)
def test_slips_that_would_pass_for_gold(cli, write, written, said):
    gold = write("gold.yaml", f"documents:\n  d:\n    entities: {{nordvik: Nordvik Foods}}\n    {written}\n")
    outcome = cli("gold", "lint", gold)
    assert said in outcome.stdout + outcome.stderr
