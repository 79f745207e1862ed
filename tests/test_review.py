import csv
import io
import json
import os
import random
import signal
import sys
from statistics import fmean

import pexpect
import pytest
import yaml
from support import ROOT, claim, rules

import kgeval
from kgeval.checks.accuracy import Observation, estimate_accuracy, labels_alone, labels_to_halve
from kgeval.read.labels import read_labels

TEXT = "Kiln employs 42 people. Kiln is based in Bergen. Ana Ruiz founded Kiln."
CLAIMS = [
    claim(("ex:kiln", "employs", "24 people"), "Kiln employs 42 people"),
    claim("ex:kiln basedIn ex:bergen", "Kiln is based in Bergen"),
    claim("ex:ana-ruiz founded ex:kiln", "Ana Ruiz founded Kiln"),
    claim("ex:ana-ruiz admires ex:kiln"),
]
IS_RIGHT = {"employs": "wrong", "basedIn": "right", "founded": "right", "admires": "wrong"}
DOCS = {"kiln": TEXT}


def labelled(path, claims=CLAIMS, labels=IS_RIGHT):
    review = kgeval.review({"kiln": claims}, path, docs=DOCS)
    for each in review.claims:
        review.label(each.id, labels.get(each.claim.predicate))
    return path


def check(path, claims=CLAIMS, **options):
    return kgeval.check({"kiln": claims}, docs=DOCS, labels=path, **options)


def test_labels_give_the_accuracy_and_the_agreement(tmp_path):
    accuracy = check(labelled(tmp_path / "labels.jsonl")).metrics["accuracy"]
    assert [accuracy[key] for key in ("estimate", "low", "high", "labels")] == [0.5, 0.5, 0.5, 4]
    assert (accuracy["agreement"]["agreed"], accuracy["agreement"]["decided"]) == (3, 3)


def test_a_label_overrules_kgeval_and_the_graph_says_whose_it_is(tmp_path):
    path = labelled(tmp_path / "labels.csv", labels={"employs": "right", "founded": "wrong", "basedIn": "unsure"})
    report = check(path, store=tmp_path / "kg")
    (finding,) = (each for each in report.findings if each.rule == "claim_contradicted")
    assert "founded" in finding.value and "person" in finding.message
    assert report.metrics["accuracy"]["agreement"]["rate"] == 0
    assert report.metrics["accuracy"]["unsure"] == 1
    query = "SELECT ?now ?was { GRAPH ?g { ?v kg:decidedBy 'person'; kg:verdict ?now; kg:verdictBeforeLabel ?was } }"
    rows = kgeval.query(query, store=tmp_path / "kg").rows
    assert {(now.value, was.value) for now, was in rows} == {
        ("supported", "contradicted"),
        ("contradicted", "supported"),
    }


def test_labels_outlive_a_rerun_and_a_stale_sample_is_named(tmp_path):
    path = labelled(tmp_path / "labels.jsonl")
    rerun = [{**each, "c": 0.5, "a": "Kiln"} for each in reversed(CLAIMS)]
    assert check(path, rerun).metrics["accuracy"]["labels"] == 4
    assert "labels_outdated" not in rules(check(path, rerun))
    assert "labels_outdated" in rules(check(path, CLAIMS[1:]))

    grown = CLAIMS + [claim(f"ex:kiln sells ex:pot-{number}") for number in range(40)]
    assert "labels_outdated" in rules(check(path, grown))
    review = kgeval.review({"kiln": grown}, path, docs=DOCS)
    report = check(path, grown)
    assert "labels_outdated" not in rules(report)
    assert report.metrics["accuracy"]["labels"] == len(review.labels) < 4
    assert sum(bool(json.loads(line)["label"]) for line in path.read_text().splitlines()) == 4


def test_the_sample_is_seeded_and_grows(tmp_path):
    claims = {"kiln": [claim(f"ex:kiln sells ex:pot-{number}") for number in range(200)]}

    def ids(name, **options):
        return [each.id for each in kgeval.review(claims, tmp_path / name, **options).claims]

    first = ids("a.csv", sample=10, seed=7)
    assert first == ids("b.jsonl", sample=10, seed=7) == ids("a.csv") == ids("a.csv", sample=20)[:10]
    assert first != ids("c.csv", sample=10, seed=8)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "ending"), [("utf-8", ",", "\n"), ("cp1252", ";", "\r\n"), ("utf-16", "\t", "\r\n")]
)
def test_a_sheet_stays_text_and_reads_back_however_it_was_saved(
    cli, tmp_path, monkeypatch, encoding, delimiter, ending
):
    monkeypatch.chdir(tmp_path)
    claims = [*CLAIMS, {"text": '=HYPERLINK("café")'}]
    (tmp_path / "kiln.json").write_text(json.dumps(claims))
    (tmp_path / "kiln.txt").write_text(TEXT)
    assert cli("review", "kiln.json", "--doc", "kiln.txt", "--labels", "s.csv", "--sheet").exit_code == 0
    sheet = tmp_path / "s.csv"
    rows = list(csv.DictReader(io.StringIO(sheet.read_text(encoding="utf-8-sig"))))
    assert not any(row["label"] or row["claim"].startswith("=") for row in rows)
    assert "contradicted" not in sheet.read_text()

    with sheet.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, ["notes", *reversed(rows[0])], delimiter=delimiter, lineterminator=ending)
        writer.writeheader()
        writer.writerows({**row, "label": " Right ", "notes": "seen, café"} for row in reversed(rows))
    done = cli("check", "kiln.json", "--doc", "kiln.txt", "--labels", "s.csv")
    assert "Accuracy? 100.0%" in done.stdout and "from 5 labels" in done.stdout
    cli("review", "kiln.json", "--doc", "kiln.txt", "--labels", "s.csv", "--sheet")
    assert sheet.read_text(encoding="utf-8").count("seen, café") == 5


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("l.csv", "id,label\nc-1,maybe\n", "l.csv:2: has the label 'maybe'"),
        ("l.csv", "id,label\nc-1,right\nc-1,wrong\n", "l.csv:3: labels the claim c-1 wrong"),
        ("l.csv", "claim,label\nx,right\n", "has no header"),
        ("l.jsonl", '{"label": "right"}\n', "l.jsonl:1: has no id"),
        ("l.xlsx", "PK", "save it as CSV"),
    ],
)
def test_a_file_that_is_not_understood_is_refused_and_left_alone(tmp_path, name, text, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(kgeval.KgevalError, match=said):
        kgeval.review({"kiln": CLAIMS}, tmp_path / name)
    assert (tmp_path / name).read_text() == text


def test_gold_from_labels(tmp_path):
    (tmp_path / "kiln.json").write_text(json.dumps(CLAIMS))
    gold = yaml.safe_load(kgeval.draft_gold(tmp_path / "kiln.json", labels=labelled(tmp_path / "labels.jsonl")))
    outcomes = {(each.type, each.outcome) for each in kgeval.check(tmp_path / "kiln.json", gold).checks}
    assert {("claim_recovered", "pass"), ("trap_avoided", "fail")} <= outcomes
    assert not {("claim_recovered", "fail"), ("trap_avoided", "pass")} & outcomes


def test_a_wiki(tmp_path):
    wiki, raw = (ROOT / "tests" / "data" / "ferry-wiki" / name for name in ("wiki", "raw"))
    review = kgeval.review(wiki, tmp_path / "labels.jsonl", docs=raw, sample=4)
    for each, label in zip(review.claims, ("right", "right", "wrong", "wrong"), strict=True):
        review.label(each.id, label)
    report = kgeval.check(wiki, docs=raw, labels=review.path)
    assert report.metrics["accuracy"]["labels"] == 4
    assert sum("person labelled it wrong" in each.message for each in report.findings) == 2
    gold = yaml.safe_load(kgeval.draft_gold(wiki, docs=raw, labels=review.path))
    outcomes = [(each.type, each.outcome) for each in kgeval.check(wiki, gold).checks if each.type.startswith("claim_")]
    assert sorted(outcomes) == [("claim_in_wiki", "pass")] * 2 + [("claim_not_asserted", "fail")] * 2


def test_at_a_terminal_no_label_is_lost_to_a_kill(tmp_path):
    (tmp_path / "kiln.json").write_text(json.dumps(CLAIMS))
    (tmp_path / "kiln.txt").write_text(TEXT)
    arguments = ["-m", "kgeval", "review", "kiln.json", "--doc", "kiln.txt", "--labels", "labels.jsonl"]
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}

    def start():
        return pexpect.spawn(sys.executable, arguments, cwd=tmp_path, env=environment, encoding="utf-8", timeout=60)

    def saved():
        return [json.loads(line)["label"] for line in (tmp_path / "labels.jsonl").read_text().splitlines()]

    with start() as child:
        child.expect("q stop")
        assert "Claim 1 of 4" in child.before and "Bergen" in child.before and "kgeval said" not in child.before
        child.send("r")
        child.expect("kgeval said")
        child.send("wuz")
        child.expect("undone")
        child.kill(signal.SIGKILL)
    assert saved() == ["right", "wrong", "", ""]

    with start() as child:
        child.expect("Claim 3 of 4")
        child.send("mWuq")
        child.expect("4 labelled")
        child.expect(pexpect.EOF)
    assert (child.exitstatus, saved()) == (0, ["right", "wrong", "wrong", "unsure"])


def test_with_no_terminal_it_says_to_use_a_sheet(cli, tmp_path):
    (tmp_path / "kiln.json").write_text(json.dumps(CLAIMS))
    done = cli("review", "kiln.json", "--labels", "labels.jsonl")
    assert done.exit_code == 2 and "--sheet" in done.stderr


@pytest.mark.parametrize("accuracy", [0.6, 0.9, 0.99])
@pytest.mark.parametrize("size", [15, 60])
@pytest.mark.parametrize(("caught", "false_alarms"), [(0.9, 0.05), (0.5, 0.5), (0.1, 0.9)])
def test_the_interval_holds_however_poor_the_judge(accuracy, size, caught, false_alarms):
    chance, population = random.Random(1), []
    for number in range(500):
        is_right = number < accuracy * 500
        population.append(Observation(is_right, chance.random() >= (false_alarms if is_right else caught)))
    predicted = fmean(each.prediction for each in population)
    samples = [chance.sample(population, size) for _ in range(400)]
    estimates = [estimate_accuracy(each, predicted, 500) for each in samples]
    assert fmean(each.low <= accuracy <= each.high for each in estimates) >= 0.92
    assert abs(fmean(each.share for each in estimates) - accuracy) < 0.02
    for estimate, alone in zip(estimates, map(labels_alone, samples), strict=True):
        assert estimate.high - estimate.low <= alone.high - alone.low + 1e-9


def test_the_labels_that_it_asks_for_do_halve_the_interval():
    unit = [Observation(True, 1)] * 13 + [Observation(False, 0)] * 5 + [Observation(False, 1), Observation(True, 0)]
    estimate = estimate_accuracy(unit * 5, 0.7, 100_000)
    more = labels_to_halve(unit * 5, 100_000, estimate)
    later = estimate_accuracy(unit * (5 + round(more / 20)), 0.7, 100_000)
    assert 0.42 < (later.high - later.low) / (estimate.high - estimate.low) < 0.53


def test_a_seed_that_a_data_frame_wrote_as_a_decimal(write):
    (row,) = read_labels(write("labels.csv", "id,label,seed\nab12,right,7.0\n"))
    assert row.seed == 7
