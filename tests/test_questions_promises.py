"""What users of the builder rely on: its class, its commands, and a working folder of format 1."""

import inspect
import json
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest
from questions_support import QUESTIONS
from support import ROOT, completion, scripted_server

import kgeval
from kgeval.cli.questions import questions
from kgeval.questions.project import QuestionProject

# Never write this again: a later format gets a folder of its own.
FORMAT_1 = ROOT / "tests" / "data" / "format-1" / "questions"
PARAMETERS = {
    "init": ["corpus", "contact"],
    "collect": ["limit"],
    "saliency": [],
    "select": [],
    "build": [],
    "run": [],
    "audit": ["guessable_from"],
    "export": ["to", "output", "name", "items"],
    "repro_check": ["against"],
    "fetch_articles": ["limit"],
    "augment": ["limit", "extract_only", "dry_run", "retry_unreadable", "approve"],
}


def test_the_class_has_one_method_for_each_command():
    assert {name for name in vars(QuestionProject) if not name.startswith("_")} == {*PARAMETERS, "items_file"}
    assert {name.replace("-", "_") for name in questions.commands} == PARAMETERS.keys()
    for name, parameters in PARAMETERS.items():
        assert list(inspect.signature(getattr(QuestionProject, name)).parameters)[1:] == parameters


@pytest.mark.parametrize("name", questions.commands)
def test_each_commands_help_has_an_example_that_parses(cli, name):
    shown = cli("questions", name, "--help").stdout.splitlines()
    examples = [shlex.split(line)[4:] for line in shown if line.strip().startswith("kgeval questions --config")]
    assert examples
    for command, *arguments in examples:
        assert questions.commands[name].make_context(command, arguments).info_name == name


def test_a_misplaced_config_is_explained(cli):
    assert "--config goes before the command" in cli("questions", "run", "--config", "bench.yaml").stderr


def test_each_command_gives_json(cli, tmp_path):
    shutil.copytree(QUESTIONS, tmp_path, dirs_exist_ok=True)
    config, found = tmp_path / "bench.yaml", {}

    def run(name, *arguments):
        result = cli("questions", "--config", config, name, *arguments, "--format", "json")
        assert result.exit_code == 0, result.output
        found[name] = list(json.loads(result.stdout))

    run("init")
    with scripted_server(lambda _, body: completion("[]") if body else (200, {}, b"<p>A film.</p>")) as url:
        services = {"work_dir": "out", "contact": "ana@example.org", "api_delay": 0, "wikipedia": url, "endpoint": url}
        services["augment"] = {"model_id": "m", "base_url": url}
        added = "".join(f"{key}: {json.dumps(value)}\n" for key, value in services.items())
        config.write_text((QUESTIONS / "config.yaml").read_text() + added)
        for name in ("collect", "saliency", "select", "build", "run", "audit"):
            run(name)
        run("export", "--to", "dataset", "-o", tmp_path / "data")
        run("repro-check", "--against", tmp_path / "out" / "items.jsonl")
        run("fetch-articles", "--limit", 1)
        run("augment", "--limit", 1)
    assert found == {name: ["message", "counts", "tables", "passed"] for name in questions.commands}


def test_a_gate_set_for_every_command_does_not_stop_a_build(cli, write, monkeypatch, tmp_path):
    monkeypatch.chdir(write("pyproject.toml", "[tool.kgeval]\nfail-under = 80\n").parent)
    command = ("questions", "--config", QUESTIONS / "config.yaml", "--work-dir", tmp_path / "out", "run")
    assert cli(*command).exit_code == 0
    assert "give --answers too" in cli(*command, "--fail-under", 80).stderr


def test_init_checks_the_contact_and_keeps_the_working_folder(write, tmp_path):
    write("Corpus.CSV", "title,category\nA,B\n")
    project = QuestionProject(tmp_path / "bench.yaml", work_dir=tmp_path / "my work")
    with pytest.raises(kgeval.KgevalError, match="'me' is not one"):
        project.init(contact="me")
    project.init()
    assert 'corpus: "Corpus.CSV"\nwork_dir: "my work"\n' in (tmp_path / "bench.yaml").read_text()
    with pytest.raises(kgeval.KgevalError, match=r"--work-dir '.*my work' run` first"):
        project.audit()


@pytest.fixture
def old(tmp_path, listener):
    """The folder of format 1, with its store and its databases made again from their text."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    config = tmp_path / "bench.yaml"
    config.write_text(config.read_text().replace("ENDPOINT", listener.url))
    kgeval.load(tmp_path / "store.trig", store=tmp_path / "work" / "store")
    for dump in tmp_path.rglob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".sqlite"))) as database:
            database.executescript(dump.read_text().replace("ENDPOINT", listener.url))
    return QuestionProject(config)


def test_work_goes_on_from_a_folder_of_format_1(old, listener, tmp_path):
    assert old.audit().counts["items"] == 9
    assert old.augment().counts["calls"] == 0
    resumed = old.collect().counts
    assert (resumed["added"], resumed["closed"]) == (0, 0)
    for stage in (old.build, old.select, old.run):
        stage()
        assert old.repro_check(FORMAT_1 / "work" / "items.jsonl").passed
    assert old.repro_check(tmp_path / "work" / "items_augmented_m.jsonl").passed
    assert not listener.was_called()


def test_a_newer_folder_is_refused_and_left_alone(write, tmp_path):
    manifest = write("out/kgeval-questions.json", {"format": 2, "stages": "of another shape"})
    with pytest.raises(kgeval.KgevalError, match=r"working folder of format 2.*Upgrade kgeval"):
        QuestionProject(QUESTIONS / "config.yaml", work_dir=tmp_path / "out").run()
    assert list(manifest.parent.iterdir()) == [manifest]
