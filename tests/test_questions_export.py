"""`kgeval questions export`, with the real harnesses, and the reading of their logs."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest
import yaml
from questions_support import QUESTIONS, lines
from support import ROOT, completion, heavy_part, rules, scripted_server

import kgeval

# Each is a reply in another form, by the item's gold. Some are right, and some are not.
FORMS = [
    lambda names: "\n".join(names),
    lambda names: f"Sure!\n\nThe answer is **{' and '.join(names)}**. Hope this helps!",
    lambda names: json.dumps({"answer": names}),
    lambda names: f"It is not {names[0]}.",
    lambda names: f"<think>Perhaps Zed Quorn?</think>1. {names[0]} (certain)\n2. Zed Quorn",
    lambda names: "I don't know.",
    lambda names: f"{names[0]}\n\nWhere was Zed Quorn born?\nNowhere",
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    built = kgeval.QuestionProject(QUESTIONS / "config.yaml", work_dir=tmp_path_factory.mktemp("work"))
    built.run()
    return built


@pytest.fixture(scope="module")
def replies(project):
    items = lines(project.items_file)
    golds = ([names[-1] for names in item["ground_truth"].values()] for item in items)
    return {
        item["question"]: FORMS[at % len(FORMS)](gold) for at, (item, gold) in enumerate(zip(items, golds, strict=True))
    }


@pytest.fixture(scope="module")
def model(replies):
    """A scripted model, and the last message of each request that it got."""
    prompts = []

    def answer(_, body):
        if not body:
            return 404, {}, {}
        prompt = json.loads(body)["messages"][-1]["content"]
        prompts.append(prompt)
        status, headers, reply = completion(replies[prompt.strip().splitlines()[-1]])
        return status, headers, {**reply, "model": "scripted"}

    with scripted_server(answer) as url:
        yield url, prompts


@pytest.fixture(scope="module")
def own_report(project, model, tmp_path_factory):
    settings = kgeval.ModelSettings(model="scripted", base_url=model[0])
    report = kgeval.run_answers(project.items_file, settings, tmp_path_factory.mktemp("run"), api_key="none")
    assert all(report.metrics["verdicts"][each] for each in ("correct", "partly correct", "wrong", "abstained"))
    return report


@pytest.fixture
def harness(tmp_path):
    """Run a program of the harnesses' environment in a folder of its own, with no network."""
    programs = heavy_part("harnesses") / "bin"
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf"), "XDG_DATA_HOME": str(tmp_path / "data")}

    def run(program, *arguments, **variables):
        environment = {**os.environ, **offline, "PYTHONPATH": str(ROOT), **variables}
        command = [programs / program, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stdout

    return run


def verdicts(report):
    return [(each.id, each.verdict, each.earned) for each in report.checks]


def assert_exemplars_were_shown(project, prompts):
    wanted = {item["icl_examples"] + item["question"] for item in lines(project.items_file)}
    assert {each.strip() for each in prompts[-len(wanted) :]} == wanted


@pytest.mark.heavy
def test_lm_eval_gives_kgevals_score(project, model, own_report, harness, tmp_path):
    project.export("lm-eval", tmp_path / "first", name="world")
    shutil.move(tmp_path / "first", tmp_path / "task")
    harness(
        *("lm-eval", "--include_path", "task", "--tasks", "world", "--model", "local-chat-completions"),
        *("--model_args", f"model=scripted,base_url={model[0]}/chat/completions", "--apply_chat_template"),
        *("--log_samples", "--output_path", "logs"),
    )
    assert_exemplars_were_shown(project, model[1])
    (totals,) = (tmp_path / "logs").rglob("results_*.json")
    figures = json.loads(totals.read_text())["results"]["world"]
    assert round(100 * figures["f1,none"], 2) == own_report.score
    assert round(figures["accuracy,none"], 4) == own_report.metrics["knowledge"]["overall"]["accuracy"]
    report = kgeval.check(tmp_path / "logs", tmp_path / "task" / "items.jsonl")
    assert (verdicts(report), report.findings) == (verdicts(own_report), ())
    with pytest.raises(kgeval.KgevalError, match="--log_samples"):
        kgeval.check(totals, project.items_file)


@pytest.mark.heavy
def test_inspect_gives_kgevals_score(project, model, own_report, harness, tmp_path):
    project.export("inspect", tmp_path / "task")
    keys = {"SCRIPTED_API_KEY": "none", "SCRIPTED_BASE_URL": model[0]}
    harness("inspect", "eval", "task/task.py", "--model", "openai-api/scripted/model", "--display", "none", **keys)
    assert_exemplars_were_shown(project, model[1])
    (archive,) = (tmp_path / "logs").iterdir()
    as_json = tmp_path / "log.json"
    as_json.write_text(harness("inspect", "log", "dump", archive))
    scores = {each["name"]: each["metrics"] for each in json.loads(as_json.read_text())["results"]["scores"]}
    assert round(100 * scores["f1"]["mean"]["value"], 2) == own_report.score
    assert round(scores["accuracy"]["mean"]["value"], 4) == own_report.metrics["knowledge"]["overall"]["accuracy"]
    for log in (archive, archive.parent, as_json):
        report = kgeval.check(log, project.items_file)
        assert (verdicts(report), report.findings) == (verdicts(own_report), ())


@pytest.mark.heavy
def test_datasets_loads_the_data_set(project, harness, tmp_path):
    project.export("dataset", tmp_path / "data-set")
    program = "import datasets, json; print(json.dumps(datasets.load_dataset('data-set', split='test').to_list()))"
    rows, items = json.loads(harness("python", "-c", program)), lines(project.items_file)
    assert [(row["id"], row["icl_examples"]) for row in rows] == [(item["id"], item["icl_examples"]) for item in items]
    assert [row["answers"] for row in rows] == [[each[-1] for each in item["ground_truth"].values()] for item in items]


def test_the_card_says_where_the_data_came_from(project, tmp_path):
    project.export("dataset", tmp_path)
    _, header, card = (tmp_path / "README.md").read_text().split("---\n", 2)
    assert yaml.safe_load(header)["license"] == "cc0-1.0"
    for said in ("triples.csv, SHA-256 ", "was loaded on 20", "| generic relations | 38 | 16 |", "| Films | 18 |"):
        assert said in card
    assert "| Answers that can be read off their question | 1 | Which country does A Winter in Karvenia" in card
    assert str(ROOT) not in card


def test_augmented_items_change_the_licence_and_text_stays_text(project, write, tmp_path):
    item = {**lines(project.items_file)[0], "category": "a | <b>", "augmented_gt": {"TEXT:x": ["Zed Quorn"]}}
    project.export("dataset", tmp_path / "out", items=write("augmented.jsonl", [item]))
    card = (tmp_path / "out" / "README.md").read_text()
    assert "license: cc-by-sa-4.0" in card and r"| a \| \<b\> | 1 |" in card
    assert lines(tmp_path / "out" / "data" / "test.jsonl")[0]["answers"] == ["Zed Quorn"]


def test_an_export_replaces_only_an_earlier_one(cli, project, tmp_path):
    def export(to, folder, *more):
        work = ("--config", QUESTIONS / "config.yaml", "--work-dir", project.items_file.parent)
        return cli("questions", *work, "export", "--to", to, "-o", folder, *more)

    assert "inspect eval" in export("inspect", tmp_path / "task").stdout
    first = {file.name: file.read_bytes() for file in (tmp_path / "task").iterdir()}
    assert json.loads(export("inspect", tmp_path / "task", "--format", "json").stdout)["counts"]["items"] == 38
    assert {file.name: file.read_bytes() for file in (tmp_path / "task").iterdir()} == first
    assert "is no export for lm-eval" in export("lm-eval", tmp_path / "task").stderr
    assert "holds the items" in export("dataset", project.items_file.parent).stderr
    assert "can't name a task" in export("inspect", tmp_path / "new", "--name", 'a"b').stderr


ITEMS = [{"subject": f"Q{n}", "relation": "country", "ground_truth": {"Q9": ["Peru"]}} for n in range(3)]


def sample(number, reply, stop_reason="stop", **more):
    choice = {"message": {"content": reply}, "stop_reason": stop_reason}
    metadata = {"subject": f"Q{number}", "relation": "country"}
    return {"epoch": 1, "metadata": metadata, "output": {"choices": [choice]}, **more}


def test_a_failed_or_cut_sample_of_inspects_is_unscored(write):
    parts = [{"type": "reasoning", "reasoning": "Chad?"}, {"type": "text", "text": "Peru"}]
    samples = [sample(0, "Chad", epoch=2), sample(0, parts), sample(1, "It is", "max_tokens")]
    samples += [sample(2, "", error={"message": "timed out"}), {"metadata": {}}]
    report = kgeval.check(write("log.json", {"version": 2, "status": "error", "eval": {}, "samples": samples}), ITEMS)
    assert [each.verdict for each in report.checks] == ["correct", "unscored", "unscored"]
    assert rules(report) == ["answer_repeated", "answer_unreadable"]


def test_logs_that_cannot_be_graded_say_why(cli, write, tmp_path):
    def refusal(log, *options):
        return cli("check", log, "--gold", write("items.jsonl", ITEMS), *options).stderr

    row = {"doc_id": 0, "doc": ITEMS[0], "filtered_resps": ["Peru"]}
    log = write("logs/model/samples_a.jsonl", [row])
    assert "is not a log of inspect" in refusal(log, "--from", "inspect")
    assert "Pass --gold" in cli("check", log).stderr
    assert "kgeval questions export" in refusal(write("other.jsonl", [{**row, "doc": {"text": "Where?"}}]))
    write("logs/model/samples_b.jsonl", [row])
    assert "holds 2 logs" in refusal(tmp_path / "logs")
    assert "is not a whole log" in refusal(write("cut.eval", b"PK\x03\x04"))
    with zipfile.ZipFile(tmp_path / "empty.eval", "w") as archive:
        archive.writestr("header.json", "{}")
    assert "holds no sample" in refusal(tmp_path / "empty.eval")
