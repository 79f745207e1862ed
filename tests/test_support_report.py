"""Verdicts of support in the score, the gates, the graph and every format."""

import json
import re

import pytest
from support import ROOT, assert_rdflib_agrees, claim, item, judge_saying, result, rules, table

import kgeval
from kgeval.checks.gates import RULES
from kgeval.checks.wiki.health import RULES as HEALTH_RULES

TEXT = "Orla reported revenue of $5.2 million. The board may acquire Brisk. Orla owns Kiln. Ana keeps watch over Kiln."
TRUE = claim("ex:orla owns ex:kiln", "Orla owns Kiln")
CONTRADICTED = claim(("ex:orla", "revenue", "$9.2 million"), "reported revenue of $5.2 million")
UNSUPPORTED = claim("ex:board acquired ex:brisk", "The board may acquire Brisk")
OPEN = claim("ex:ana stewards ex:kiln", "Ana keeps watch over Kiln")
ALL = [TRUE, CONTRADICTED, UNSUPPORTED, OPEN]


@pytest.fixture
def files(write):
    return lambda claims: (write("d.json", claims), "--doc", write("d.txt", TEXT))


def test_the_metrics_and_the_findings(grade):
    report = json.loads(grade(ALL, text=TEXT).to_json())
    counts = {"supported": 1, "contradicted": 1, "unsupported": 1, "unverified": 1}
    assert (report["metrics"]["support"], report["measured"]) == (counts | {"rate": 0.3333}, ["support"])
    assert [(each["rule"], each["severity"], each["file"], each["line"]) for each in report["findings"]] == [
        ("claim_contradicted", "error", "d.json", 3),
        ("claim_unsupported", "warning", "d.json", 4),
    ]
    assert report["findings"][0]["evidence"] == {"document": "d", "start": 0, "end": 38, "text": TEXT[:38]}


def test_the_headline_says_how_many_are_unverified_and_what_to_pass(cli, files):
    score, truth, coverage = cli("check", *files(ALL)).stdout.splitlines()[:3]
    assert score.endswith("with 1 of 4 claims unverified") and "--judge local" in truth
    assert coverage.startswith("Complete? Not measured")


def test_nothing_decided_is_no_score(cli, files):
    assert cli("check", *files([OPEN])).stdout.startswith("No score")
    assert json.loads(cli("check", *files([OPEN]), "--format", "json").stdout)["metrics"]["support"]["rate"] is None


@pytest.mark.parametrize("form", ["table", "markdown", "github", "html"])
def test_form_alone_is_never_shown_as_100(cli, write, form):
    done = cli("check", write("d.json", [TRUE]), "--fail-under", 80, "--format", form)
    assert "neither truth to the source nor coverage was measured" in done.stdout
    assert not re.search(r"100\.0(?!%)|/ 100", done.stdout)
    assert done.exit_code == 0 and "gates form alone" in done.stderr


def test_a_gate_on_what_was_not_measured_is_undecided(cli, write):
    triples = write("t.csv", "subject,predicate,object\nAna,owns,Kiln\n")
    assert cli("check", triples, "--fail-under", 80).exit_code == 3
    assert cli("check", write("d.json", [TRUE]), "--min-support", 0.9).exit_code == 3
    assert cli("check", write("d.json", [TRUE]), "--gate", "claim_unsupported").exit_code == 3


def test_an_empty_graph_does_not_pass(write):
    path = write("g.graphml", '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph/></graphml>')
    report = kgeval.check(path)
    assert report.exit_code() == 1 and any("no edges" in each.message for each in report.findings)


@pytest.mark.parametrize(
    ("claims", "options", "code"),
    [
        ([TRUE, OPEN], [], 0),
        ([TRUE, UNSUPPORTED], [], 0),
        ([TRUE, CONTRADICTED], [], 1),
        ([TRUE, CONTRADICTED], ["--no-support"], 0),
        ([TRUE, CONTRADICTED], ["--min-support", 0.5], 0),
        ([TRUE, CONTRADICTED], ["--min-support", 0.6], 1),
        ([TRUE, OPEN], ["--min-support", 0.6], 3),
        ([TRUE, UNSUPPORTED], ["--gate", "claim_unsupported"], 1),
        ([TRUE, UNSUPPORTED], ["--gate", "claim_unsupported=1"], 0),
        ([TRUE, CONTRADICTED], ["--gate", "claim-contradicted=1"], 0),
        ([TRUE, TRUE], ["--gate", "duplicate_claim"], 1),
        ([TRUE], ["--gate", "claim_unsuported"], 2),
        ([TRUE], ["--sample", 1, "--no-support"], 2),
    ],
)
def test_exit_codes(cli, files, claims, options, code):
    assert cli("check", *files(claims), *options).exit_code == code


def test_every_rule_in_the_source_can_be_gated():
    # `gold lint` and `validate` have rules of their own, and no gates.
    ungated = {"curation", "shacl", "validate.py", "rdf_sources.py"}
    paths = (path for path in (ROOT / "kgeval").rglob("*.py") if ungated.isdisjoint(path.parts[-2:]))
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    named = set(re.findall(r'(?:\brule=|Fault\(|\.note\(|_note\()\s*"([a-z_]+)"', source))
    assert len(named) > 20 and named <= {*RULES, *HEALTH_RULES}


def test_no_support_leaves_the_stage_out(grade):
    report = grade(ALL, text=TEXT, support=False)
    assert (rules(report), report.metrics, report.measured, report.score) == ([], {}, (), 100)


def test_a_weight_of_nothing_scores_as_without_support_and_keeps_the_findings(grade):
    gold = {"claims": [item("Orla", "owns", "Kiln")]}
    weightless = grade(ALL, gold, TEXT, settings={"weights": {"support": 0}})
    assert weightless.score == grade(ALL, gold, TEXT, support=False).score > grade(ALL, gold, TEXT).score
    assert "claim_contradicted" in rules(weightless)


def test_a_flagged_claim_recovers_only_gold_that_states_the_same(grade, endpoint, own_cache):
    endpoint(judge_saying("yes", "supported"))
    text, given = "Ana may buy Kiln.", [claim("ex:ana bought ex:kiln", "Ana may buy Kiln")]
    for wanted, support, outcome in (
        ("bought", True, "pass"),
        ("snapped up", False, "pass"),
        ("snapped up", True, "fail"),
    ):
        report = grade(given, {"claims": [item("Ana", wanted, "Kiln")]}, text, judge="scripted", support=support)
        assert result(report, "G1").outcome == outcome


def test_a_sample_is_the_same_each_time_and_its_interval_holds_the_whole():
    text = " ".join(f"Depot D{number} holds {number + 100} crates." for number in range(200))
    claims = [
        claim(
            (f"ex:depot-d{n}", "holds", f"{n + (100 if n % 4 else 900)} crates"), f"Depot D{n} holds {n + 100} crates"
        )
        for n in range(200)
    ]
    whole, sample, again = (kgeval.check(claims, docs={"d": text}, sample=n).metrics["support"] for n in (None, 60, 60))
    assert (whole["rate"], sample["sampled"], sample) == (0.75, 60, again)
    assert sample["low"] < 0.75 < sample["high"] < sample["low"] + 0.3


def test_the_ask_is_rerun_from_the_export(grade, tmp_path):
    for claims in ([TRUE], ALL):
        assert_rdflib_agrees(grade(claims, text=TEXT, export=tmp_path / "export"), tmp_path / "export")
    exported = kgeval.query("contradicted", data=tmp_path / "export" / "dataset.nq")
    assert [row[2] for row in table(exported)] == ["$9.2 million"]


def test_the_store_keeps_verdicts_and_a_claims_id_does_not_depend_on_them(write, tmp_path):
    path, doc = write("d.json", [*ALL, {"text": "Orla reported revenue of $7 million."}]), write("d.txt", TEXT)
    ids = "SELECT ?claim { ?claim a kg:Claim } ORDER BY ?claim"
    for name, support in (("with", True), ("without", False)):
        kgeval.load(path, tmp_path / name, doc=doc, support=support)
    with_verdicts, without = (table(kgeval.query(ids, store=tmp_path / name)) for name in ("with", "without"))
    assert with_verdicts == without and len(without) == 5

    contradicted = table(kgeval.query("contradicted", store=tmp_path / "with"))
    assert [row[2:5] for row in contradicted] == [
        ("$9.2 million", "the source says $5.2 million, not $9.2 million", TEXT[:38]),
        ("Orla reported revenue of $7 million.", "the source says $5.2 million, not $7 million", TEXT[:38]),
    ]
    assert [row[:3] for row in table(kgeval.query("unsupported", store=tmp_path / "with"))] == [
        ("ex:board", "ex:acquired", "ex:brisk")
    ]
    assert not kgeval.query("contradicted", store=tmp_path / "without").rows


def test_a_corrected_source_changes_the_verdict_and_keeps_the_old_one_in_the_past(write, tmp_path):
    path, store = (
        write("d.json", [claim(("ex:orla", "revenue", "$9.2 million"), "Orla reported revenue")]),
        tmp_path / "kg",
    )
    kgeval.load(path, store, doc=write("d.txt", TEXT), at="2026-01")
    kgeval.load(path, store, doc=write("d.txt", TEXT.replace("5.2", "9.2")), at="2026-03")
    assert len(kgeval.query("contradicted", store=store, known_at="2026-02").rows) == 1
    assert not kgeval.query("contradicted", store=store).rows


def test_a_baseline_knows_a_false_claim_after_its_line_moves(grade):
    baseline = grade([TRUE, CONTRADICTED], text=TEXT)
    assert grade([OPEN, CONTRADICTED, TRUE], text=TEXT, baseline=baseline).exit_code() == 0
    another = claim("ex:orla doesNotOwn ex:kiln", "Orla owns Kiln")
    assert grade([CONTRADICTED, another], text=TEXT, baseline=baseline).exit_code() == 1


def test_explain_shows_a_claims_verdict_and_its_passage(cli, files):
    printed = cli("explain", "d.json:3", *files(ALL)).stdout
    assert "the source says $5.2 million, not $9.2 million" in printed and TEXT[:38] in printed


def test_validate_reports_false_claims(cli, files):
    report = json.loads(cli("validate", *files(ALL), "--format", "json").stdout)
    assert {(each["rule"], each["line"]) for each in report["findings"]} == {
        ("claim_contradicted", 3),
        ("claim_unsupported", 4),
    }
    assert cli("validate", *files(ALL), "--no-support").exit_code == 0


@pytest.mark.parametrize("form", ["table", "json", "html", "junit", "sarif", "github", "markdown"])
def test_every_format_gives_the_reason_and_the_passage(cli, files, form):
    printed = cli("check", *files(ALL), "--format", form).stdout.replace("\\", "").replace("\u200b", "")
    assert "million, not" in printed and "Orla reported revenue of" in printed


def test_false_claims_are_annotated_before_faults_of_form(cli, write):
    docs = write("docs/d.txt", "Kiln employs 42 people.").parent
    said = [claim(("ex:kiln", "employs", "24 people")), claim("ex:kiln owns ex:mill", "words that nobody wrote")]
    printed = cli("check", write("d.json", said), "--docs", docs, "--format", "github").stdout
    assert "title=claim_contradicted" in printed.splitlines()[0]
