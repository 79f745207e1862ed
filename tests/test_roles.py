"""Facts with several roles, and facts that are sentences: in matching, the store, queries, the export and drafts."""

import io
import json

import pytest
import yaml
from support import assert_rdflib_agrees, claim, completion, item, result, rules, table

import kgeval

YES = completion(json.dumps({"verdict": "yes", "reason": "scripted"}))
TRIAL = "Lorvane at 10 mg lowered LDL by 31%. Lorvane at 20 mg lowered LDL by 44%. Ana has owned Kiln since 2019."
LOW, HIGH = "Lorvane at 10 mg lowered LDL by 31%", "Lorvane at 20 mg lowered LDL by 44%"
GOLD = {"claims": [item("Lorvane", "lowered", "LDL", q={"dose": "10 mg", "by": "31%"})]}
SENTENCE = "Ana has owned Kiln since 2019."

pytestmark = pytest.mark.usefixtures("own_cache")


def lowered(quote=LOW, **roles):
    return claim("ex:lorvane lowered ex:ldl", quote, q=roles)


def event(name, quote, **roles):
    return [claim((f"ex:{name}", role, filler), quote) for role, filler in roles.items()]


FIRST = event("result-1", LOW, drug="ex:lorvane", lowered="ex:ldl", dose="10 mg", reduction="31%")


@pytest.mark.parametrize(
    ("claims", "outcome"),
    [
        ([lowered(dose="10 mg", by="31%")], "pass"),
        ([lowered(dosage="0.01 g", reduction="31 percent")], "pass"),
        ([claim(("ex:lorvane", "lowered", "LDL by 31% at a dose of 10 mg"), LOW)], "pass"),
        (FIRST, "pass"),
        ([lowered()], "fail"),
        ([lowered(dose="10 mg")], "fail"),
        ([lowered(HIGH, dose="20 mg", by="44%")], "fail"),
        ([lowered(dose="10 mg"), lowered(by="31%")], "fail"),
        (FIRST[:3] + event("result-2", LOW, drug="ex:lorvane", lowered="ex:ldl", reduction="31%"), "fail"),
        (event("result-1", LOW, drug="ex:lorvane", raised="ex:ldl", dose="10 mg", change="31%"), "fail"),
    ],
)
def test_every_role_must_be_stated_of_one_thing(grade, tmp_path, claims, outcome):
    report = grade(claims, GOLD, TRIAL, support=False, export=tmp_path / "export")
    assert result(report, "G1").outcome == outcome
    assert_rdflib_agrees(report, tmp_path / "export")


def test_an_event_whose_role_has_no_anchor_recovers_nothing(grade):
    claims = [*FIRST[:3], {**FIRST[3], "a": "words that are not there"}]
    assert result(grade(claims, GOLD, TRIAL), "G1").outcome == "fail"


def test_an_event_node_states_a_plain_fact_and_a_path_does_not(grade):
    gold = {"claims": [item("Acme", "acquired", "Brisk"), item("Carey School", "country", "Norway", "G2")]}
    deal = event("acquisition-1", None, buyer="ex:acme", target="ex:brisk")
    path = [claim("ex:carey-school partnerOf ex:bergen"), claim("ex:bergen country ex:norway")]
    report = grade(deal + path, gold)
    assert [result(report, each).outcome for each in ("G1", "G2")] == ["pass", "fail"]
    turned = event("acquisition-1", None, buyer="ex:brisk", target="ex:acme")
    assert result(grade(turned, gold), "G1").outcome == "fail"


def test_claims_that_differ_in_a_qualifier_do_not_conflict(grade):
    def born(year, register):
        return claim(("ex:ana", "birthYear", year), q={"register": register})

    assert "conflict" not in rules(grade([born(1868, "parish"), born(1871, "census")]))
    assert "conflict" in rules(grade([born(1868, "parish"), born(1871, "parish")]))


@pytest.mark.parametrize(
    ("given", "gold"),
    [
        ({"text": SENTENCE}, item("Ana", "owns", "Kiln")),
        (claim("ex:ana owns ex:kiln", SENTENCE, **{"from": "2019"}), {"id": "G1", "text": "Kiln belongs to Ana."}),
    ],
)
def test_a_judge_matches_a_sentence_and_a_triple(grade, endpoint, tmp_path, given, gold):
    assert result(grade([given], {"claims": [gold]}, TRIAL, support=False), "G1").near_miss
    endpoint(YES)
    report = grade([given], {"claims": [gold]}, TRIAL, support=False, judge="scripted", export=tmp_path / "export")
    assert result(report, "G1").outcome == "pass"
    assert_rdflib_agrees(report, tmp_path / "export")


def test_a_sentence_with_another_figure_recovers_nothing(grade, endpoint):
    endpoint(YES)
    gold = {"claims": [{"id": "G1", "text": f"{LOW}."}]}
    outcomes = [
        result(grade([{"text": text}], gold, TRIAL, support=False, judge="scripted"), "G1").outcome
        for text in (LOW, HIGH)
    ]
    assert outcomes == ["pass", "fail"]


def test_roles_and_sentences_go_through_the_store_and_its_export(write, tmp_path):
    claims = write("d.json", [lowered(dose="10 mg", by="31%"), lowered(HIGH, dose="20 mg"), {"text": SENTENCE}])
    assert kgeval.load(claims, tmp_path / "store", doc=write("d.txt", TRIAL)).added == 3
    exported = io.BytesIO()
    kgeval.export(tmp_path / "store", exported)
    kgeval.load(write("export.nq", exported.getvalue()), tmp_path / "copy")
    for store in (tmp_path / "store", tmp_path / "copy"):
        assert sorted(row[4] for row in table(kgeval.query("qualifiers", store=store))) == ["10 mg", "20 mg", "31%"]
        assert [row[0] for row in table(kgeval.query("sentences", store=store))] == [SENTENCE]
        assert not kgeval.query("sentences", store=store, params={"containing": "loom"}).rows


def test_a_draft_keeps_roles_and_sentences_and_its_own_claims_pass_it(cli, write, tmp_path):
    claims = write("claims/d.json", [lowered(dose="10 mg", by="31%"), {"text": SENTENCE}])
    docs = write("docs/d.txt", TRIAL).parent
    assert cli("gold", "draft", claims, "--docs", docs, "-o", tmp_path / "suite" / "gold.yaml").exit_code == 0
    drafted = yaml.safe_load((tmp_path / "suite" / "gold.yaml").read_text())["documents"]["d"]["claims"]
    assert [each.get("q") or each.get("text") for each in drafted] == [{"dose": "10 mg", "by": "31%"}, SENTENCE]
    checks = kgeval.check(claims, tmp_path / "suite", docs=docs).checks
    assert [each.outcome for each in checks if each.type == "claim_recovered"] == ["pass", "pass"]


@pytest.mark.parametrize(("dose", "outcome"), [("10 mg", "pass"), ("20 mg", "fail")])
def test_a_table_holds_roles_as_json(write, dose, outcome):
    def table_with(name, dose):
        return write(name, f'subject,predicate,object,q\nLorvane,lowered,LDL,"{{""dose"": ""{dose}""}}"\n')

    assert result(kgeval.check(table_with("d.csv", "10 mg"), table_with("gold.csv", dose)), "G1").outcome == outcome


def test_the_name_of_an_event_node_is_no_invention(grade):
    assert "claim_unsupported" not in rules(grade(event("result-2", LOW, by="31%"), text=TRIAL))
