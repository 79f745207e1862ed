import json
from argparse import Namespace

import pytest
import rdflib
from benchmarks import agreement
from support import completion, rules, scripted_server, shared_data, table

import kgeval

ITEM = {
    "subject": "Q1",
    "subject_title": "Mill of Sudan",
    "category": "Mills",
    "relation": "country",
    "pid": "P17",
    "question": "Which countries is the Mill of Sudan in?",
    "ground_truth": {"Q2": ["SD", "Sudan"], "Q3": ["in", "Bharat", "India"]},
    "ended_answers": {"Q4": ["British Raj"]},
}
ONE = {**ITEM, "ground_truth": {"Q2": ["Sudan"]}}


@pytest.fixture
def mark(write):
    def run(answer, item=ITEM, **options):
        rows = [{"subject": "Q1", "relation": "country", "answer": answer}]
        return kgeval.check(write("answers.jsonl", rows), write("items.jsonl", [item]), **options)

    return run


@pytest.mark.parametrize(
    ("answer", "verdict", "precision", "recall"),
    [
        ("Sudan\nIndia", "correct", 1, 1),
        (["bharat", "SD"], "correct", 1, 1),
        ("The answers are:\n1. **Sudan**\n2. It is also in India.", "correct", 1, 1),
        ("Sudan and India", "correct", 1, 1),
        ("India\nBharat", "partly correct", 1, 0.5),
        ("Sudan\nPeru", "partly correct", 0.5, 0.5),
        ("Sudan, India, Peru, Chad", "partly correct", 0.5, 1),
        ("Sudan or Peru", "wrong", 0, 0),
        ("Peru Chad India Mali Togo Cuba", "wrong", 0, 0),
        ("Indiana\nSouth Sudan\nIt is in Peru.", "wrong", 0, 0),
        ("The Mill of Sudan is in Peru, not India.", "wrong", 0, 0),
        ("the British Raj", "outdated", 0, 0),
        ("I don't know.", "abstained", 0, 0),
        ([], "abstained", 0, 0),
    ],
)
def test_verdicts(mark, answer, verdict, precision, recall):
    report = mark(answer)
    assert (report.checks[0].verdict, report.metrics["precision"], report.metrics["recall"]) == (
        verdict,
        precision,
        recall,
    )


@pytest.mark.parametrize(
    ("answer", "objects", "verdict"),
    [
        ("Henry VII", [["Henry VIII"]], "wrong"),
        ("Napoleon III", [["Napoleon"]], "wrong"),
        ("Mexico City", [["Mexico"]], "wrong"),
        ("Democratic Republic of the Congo", [["Republic of the Congo"]], "wrong"),
        ("A town near Paris", [["Paris"]], "wrong"),
        ("maybe Paris", [["Paris"]], "wrong"),
        ("the son of John Smith", [["John Smith"]], "wrong"),
        ("John Smith's brother", [["John Smith"]], "wrong"),
        ("ice hockey", [["hockey", "field hockey"]], "wrong"),
        ("President Obama", [["Obama", "Barack Obama"]], "correct"),
        (
            "Trinidad and Tobago, Bosnia and Herzegovina",
            [["Trinidad and Tobago"], ["Bosnia and Herzegovina"]],
            "correct",
        ),
    ],
)
def test_a_name_inside_another(mark, answer, objects, verdict):
    item = {**ITEM, "ground_truth": {f"Q{10 + place}": names for place, names in enumerate(objects)}}
    assert mark(answer, item).checks[0].verdict == verdict


def test_answers_in_a_table_are_refused_by_name(cli, write):
    answers = write("answers.csv", "subject,relation,answer\nQ1,country,Sudan\n")
    assert "is not JSON Lines" in cli("check", answers, "--gold", write("items.jsonl", [ITEM])).stderr


def test_means_tables_and_the_guessing_baseline(cli, write):
    items = [{**ONE, "subject": f"Q{n}", "category": "AB"[n // 3]} for n in range(4)]
    items[2]["ground_truth"] = {"Q9": ["Peru"]}
    rows = [
        {"subject": "Q0", "relation": "P17", "answer": "Sudan"},
        {"subject": "Q1", "relation": "country", "answer": "Chad"},
    ]
    rows += [
        {"subject": "Q3", "relation": "country", "error": "timed out"},
        {"subject": "Q8", "relation": "country", "answer": "x"},
    ]
    answers = write("answers.jsonl", "".join(json.dumps(row) + "\n" for row in rows) + '{"subject": "Q2", "rel')
    report = kgeval.check(answers, write("items.jsonl", items))
    assert [check.verdict for check in report.checks] == ["correct", "wrong", "wrong", "unscored"]
    assert report.metrics["by_domain"]["A"] == {
        "questions": 3,
        "precision": 0.5,
        "recall": 0.3333,
        "f1": 0.3333,
        "baseline_f1": 0.6667,
    }
    assert rules(report) == ["answer_unknown", "answer_unreadable", "answers_missing"]
    assert "baseline_f1" in cli("check", answers, "--gold", answers.with_name("items.jsonl")).stdout


def test_a_judge_rules_on_what_is_left(mark, tmp_path):
    with scripted_server(lambda *_: completion('{"verdict": "yes"}')) as url:
        judge = kgeval.JudgeSettings("scripted", base_url=url, cache=tmp_path / "cache")
        assert mark("the land of the two Niles", ONE, judge=judge).checks[0].verdict == "correct"


@pytest.mark.parametrize(
    ("gold", "predicted", "precision", "recall"),
    [
        ({"ObjectEntities": [["U.S.", "USA"], ["Peru"]]}, {"ObjectEntities": ["us", "usa", "chad"]}, 1 / 3, 0.5),
        ({"ObjectEntities": ["Peru"]}, {"ObjectEntities": [""]}, 1, 0),
        ({"ObjectEntities": [""]}, {"ObjectEntities": ["Peru"]}, 0, 1),
        ({"ObjectEntities": []}, {"ObjectEntities": []}, 1, 1),
        ({"ObjectEntities": ["100"]}, {"ObjectEntities": [105, "106"]}, 0.5, 1),
        (
            {"ObjectEntities": ["Peru"], "ObjectEntitiesID": ["Q419"]},
            {"ObjectEntities": ["Peru"], "ObjectEntitiesID": ["Q420"]},
            0,
            0,
        ),
    ],
)
def test_lm_kbc(write, gold, predicted, precision, recall):
    key = {"SubjectEntity": "X", "Relation": "R"}
    report = kgeval.check(write("p.jsonl", [key | predicted]), write("g.jsonl", [key | gold]), from_format="lm-kbc")
    assert (report.metrics["precision"], report.metrics["recall"]) == pytest.approx((precision, recall), abs=1e-4)


def test_real_lm_kbc_data():
    folder = shared_data("lm-kbc-2022")
    assert kgeval.check(folder / "dev.jsonl", folder / "dev.jsonl").metrics["recall"] == 1
    report = kgeval.check(folder / "dev.pred.jsonl", folder / "dev.jsonl")
    assert (len(report.metrics["by_relation"]), report.findings) == (12, ())
    assert 0 < report.metrics["f1"] < report.metrics["precision"]


def test_the_rules_agree_with_peoples_verdicts():
    options = Namespace(half="second", misses=False)
    ((_, _, figures),) = agreement.measure_answers(shared_data("answer-judgements") / "nq301.jsonl", None, options)
    assert figures["agreement"] >= 0.72
    assert figures["wrong accepted"] <= 0.10


@pytest.mark.parametrize(("answer", "verdict"), [("None.", "correct"), ("unknown", "abstained"), ("Peru", "wrong")])
def test_a_question_that_has_no_answer(mark, answer, verdict):
    assert mark(answer, {**ITEM, "ground_truth": {}}).checks[0].verdict == verdict


@pytest.mark.parametrize(("answer", "is_correct"), [("It is in **Sudan**.", True), ("Sudan and Chad", False)])
def test_the_verdict_is_an_ask_on_the_export(mark, tmp_path, answer, is_correct):
    report = mark(answer, ONE, export=tmp_path / "export")
    (row,) = map(json.loads, (tmp_path / "export" / "checks.jsonl").read_text().splitlines())
    dataset = rdflib.Dataset().parse(tmp_path / "export" / "dataset.nq", format="nquads")
    assert dataset.query(row["query"]).askAnswer is is_correct is (report.checks[0].outcome == "pass")


def test_answers_can_be_explained_and_queried(cli, mark, tmp_path):
    (check,) = mark("It is in Chad, not Sudan.", ONE).checks
    answers, items = tmp_path / "answers.jsonl", tmp_path / "items.jsonl"
    assert "it is denied" in cli("explain", check.id, answers, "--gold", items).stdout
    replies = kgeval.query("SELECT ?text { ?reply kg:replyText ?text }", data=answers, gold=items)
    assert table(replies) == [("It is in Chad, not Sudan.",)]


def test_gold_lint_takes_a_set_of_questions(write):
    findings = kgeval.lint_gold(write("items.jsonl", [ITEM, {**ITEM, "subject": "Q9"}]))
    assert {(each.rule, each.line) for each in findings} == {("answer_visible", 1), ("answer_visible", 2)}


def test_accuracy_by_domain_and_popularity(write):
    items = [{**ONE, "subject": f"Q{at}", "category": "AB"[at // 20], "popularity": at} for at in range(40)]
    said = ["Sudan"] * 20 + ["British Raj"] * 10 + ["I don't know."] * 6 + ["Chad"] * 4
    rows = [{"subject": f"Q{at}", "relation": "country", "answer": each} for at, each in enumerate(said)]
    known = kgeval.check(rows, items).metrics["knowledge"]
    shares = [known["overall"][name] for name in ("accuracy", "outdated", "abstained", "wrong", "baseline")]
    assert shares == [0.5, 0.25, 0.15, 0.1, 1]
    # Wilson's interval for 20 of 20.
    assert (known["by_domain"]["A"]["low"], known["by_domain"]["A"]["high"]) == (pytest.approx(0.839, abs=0.001), 1)
    assert [each["accuracy"] for each in known["by_popularity"].values()] == [1, 1, 0, 0]
