"""No output replaces a file that its command reads."""

import shlex
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from contest_support import scripted_model
from support import ROOT

from kgeval.cli.main import main

PREFIXES = "@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n"
FILES = {
    "data/d.ttl": f"{PREFIXES}ex:ana ex:owns ex:kiln .",
    "shapes.ttl": f"{PREFIXES}ex:S sh:targetSubjectsOf ex:owns ; sh:nodeKind sh:IRI .",
    "ontology.ttl": f"{PREFIXES}ex:owns a <http://www.w3.org/2002/07/owl#ObjectProperty> .",
    "queries/mine.rq": "# Anything.\nASK { ?s ?p ?o }",
    "models.yaml": "models: {m: {model: m, base_url: URL}}",
    "prompt.txt": "Answer.",
    "asking.txt": "Answer {question}",
    "ids.txt": "a\n",
    "sentences.jsonl": '{"id": "a", "sent": "Ana owns it", "triples": [{"sub": "Ana", "rel": "owns", "obj": "it"}]}',
    "said.jsonl": '{"id": "a", "triples": [["Ana", "owns", "Kiln"]]}',
    "ingest.py": "def ingest(document, wiki):\n    (wiki / 'a.md').write_text('# A')\n",
    "pyproject.toml": "[tool.kgeval]\n",
}
DOCS, DOC = "--docs example/corpus", "--doc example/corpus/tove.txt"
TOVE, CACHE = "example/claims/tove.json", "--judge m --base-url URL --judge-cache verdicts.sqlite"
WIKI = "wiki/healthy --gold wiki --reingested wiki/damaged --answers wiki/answers.json"
QUESTIONS, CONFIG = "questions --config questions/config.yaml --work-dir work", "questions/config.yaml"
# These are run first, and leave the files that others read.
PREPARED = [
    "check example/claims --gold example --format json -o report.json --store kg",
    "check example/claims --gold example --format json -o other.json --export export",
    "validate data --shapes shapes.ttl --format json -o validation.json",
    f"review example/claims {DOCS} --labels labels.csv --sheet",
    f"check example/claims --gold example {CACHE}",
    "keys create ana --data-dir contest",
    f"{QUESTIONS} run",
    "run extract example --model m --base-url URL --out extracted",
    "run answers work/items.jsonl --model m --base-url URL --out answered",
    "run wiki wiki --system ingest --out ingested",
]
STORE = "kg/kgeval-store.json kg/lock kg/oxigraph/CURRENT"
CORPUS = "example/corpus/tove.txt"
# Each command line, and the files that it reads.
READS = {
    "check example/claims --gold example --baseline report.json --store kg": (
        f"{TOVE} example/gold.yaml {CORPUS} report.json {STORE} pyproject.toml"
    ),
    "check example/claims --gold example --only kiln": CORPUS,
    f"check {TOVE} {DOC} --ontology ontology.ttl --labels labels.csv": f"{TOVE} {CORPUS} ontology.ttl labels.csv",
    f"check example/claims --gold example {DOCS} {CACHE}": f"{CORPUS} verdicts.sqlite",
    f"check {WIKI}": "wiki/healthy/* wiki/damaged/* wiki/answers.json wiki/corpus/* wiki/gold.json",
    "check said.jsonl --gold sentences.jsonl --ontology ontology.ttl --ids ids.txt": "ids.txt sentences.jsonl",
    "compare report.json other.json": "report.json other.json",
    f"explain tove/G1 example/claims --gold example {DOCS} {CACHE}": f"{TOVE} example/gold.yaml verdicts.sqlite",
    f"explain support {TOVE} {DOC}": CORPUS,
    f"explain support {WIKI}": "wiki/damaged/* wiki/answers.json",
    f"diff example/claims extracted/claims {DOCS} {CACHE}": f"{TOVE} extracted/claims/* {CORPUS} verdicts.sqlite",
    f"diff {TOVE} {TOVE} {DOC}": CORPUS,
    f"gold draft example/claims {DOCS} --labels labels.csv": f"{TOVE} {CORPUS} labels.csv",
    f"gold draft {TOVE} {DOC}": CORPUS,
    f"gold lint example {DOCS}": f"example/gold.yaml {CORPUS}",
    "gold schema": "pyproject.toml",
    "validate data --shapes shapes.ttl --ontology ontology.ttl --queries queries --baseline validation.json": (
        "data/d.ttl shapes.ttl ontology.ttl queries/mine.rq validation.json"
    ),
    f"validate example/claims {DOCS}": f"{TOVE} {CORPUS}",
    f"validate {TOVE} {DOC}": CORPUS,
    "validate kg": STORE,
    f"query mine --data example/claims --gold example {DOCS} --queries queries": (
        f"queries/mine.rq {TOVE} example/gold.yaml {CORPUS}"
    ),
    f"query queries/mine.rq --data {TOVE} {DOC}": f"queries/mine.rq {CORPUS}",
    "query predicates --store kg": STORE,
    f"load example/claims {DOCS} --store kg": f"{TOVE} {CORPUS} {STORE}",
    f"load {TOVE} {DOC} --store kg": CORPUS,
    "retract --document tove --reason wrong --store kg": STORE,
    "history ex:ana --store kg": STORE,
    "export --store kg": STORE,
    "example --out copy": "pyproject.toml",
    f"run extract example --model m --models models.yaml --prompt prompt.txt --out again {CACHE}": (
        f"example/gold.yaml {CORPUS} models.yaml prompt.txt"
    ),
    "run extract example --model m --base-url URL --out extracted": "extracted/run.json extracted/claims/*",
    f"run answers work/items.jsonl --model m --models models.yaml --prompt asking.txt --out again {CACHE}": (
        "work/items.jsonl models.yaml asking.txt"
    ),
    f"run wiki wiki --system ingest --out ingested {CACHE}": "wiki/gold.json wiki/corpus/* ingested/run.json",
    "questions --config new.yaml init --corpus questions/corpus.csv --contact a@example.org": "questions/corpus.csv",
    f"{QUESTIONS} collect": f"{CONFIG} questions/triples.csv questions/corpus.csv",
    f"{QUESTIONS} run --answers questions/answers.jsonl": f"{CONFIG} questions/answers.jsonl",
    f"{QUESTIONS} repro-check --against work/items.jsonl": f"{CONFIG} work/items.jsonl work/kgeval-questions.json",
    **{
        f"{QUESTIONS} {stage}": CONFIG
        for stage in ("saliency", "select", "build", "fetch-articles", "augment", "audit")
    },
    **{f"contest {words} --data-dir contest": "contest/contest.sqlite" for words in ("runs", "failures a", "remove a")},
    **{f"keys {words} --data-dir contest": "contest/contest.sqlite" for words in ("create bo", "list", "revoke ana")},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with every kind of input, and a function that runs a command line in it."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("example", "wiki", "questions"):
        shutil.copytree(ROOT / "fixtures" / name, folder / name)
    with scripted_model() as (url, _), pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.syspath_prepend(folder)
        for name, text in FILES.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text.replace("URL", url))
        # If the guard fails, no stage may reach the real services.
        with Path(CONFIG).open("a") as config:
            config.write(f"endpoint: {url}\nwikipedia: {url}\naugment: {{base_url: '{url}'}}\n")

        def run(line):
            return CliRunner().invoke(main, shlex.split(line.replace("URL", url)))

        for line in PREPARED:
            done = run(line)
            assert done.exit_code != 2, done.stderr
        yield run


def commands(group=main, words=()):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def test_every_command_and_option_with_a_path_is_tried():
    for words, command in commands():
        flags = {each.opts[-1] for each in command.params if isinstance(each.type, click.Path)}
        # An export is a folder, and has a test of its own.
        if "--output" in flags and words != ("questions", "export"):
            lines = [each.split() for each in READS if each.startswith(words[0]) and words[-1] in each.split()]
            options = {each for each in flags if each.startswith("--")} - {"--output", "--export"}
            assert lines and options <= {word for line in lines for word in line}, words


@pytest.mark.parametrize("line", READS, ids=lambda line: line.partition(" ")[0])
def test_an_output_is_refused_and_the_input_kept(project, line):
    for pattern in READS[line].split():
        file = min(each for each in Path().glob(pattern) if each.is_file())
        before = file.read_bytes()
        done = project(f"{line} -o {file}")
        assert (done.exit_code, file.read_bytes()) == (2, before), file
        assert "is an input of this command" in done.stderr or "may hold your edits" in done.stderr


def test_by_another_name(project):
    Path("link.json").symlink_to(TOVE)
    for output in ("link.json", f"data/../{TOVE}", Path(TOVE).resolve()):
        assert "is an input of this command" in project(f"check example/claims -o {output}").stderr


def test_an_export_keeps_the_dataset_that_it_reads(project):
    before = Path("export/dataset.nq").read_bytes()
    assert "Give --export another place" in project("check export/dataset.nq --export export").stderr
    assert Path("export/dataset.nq").read_bytes() == before


def test_a_refusal_comes_before_any_change(project):
    assert project(f"load {TOVE} --store new -o {TOVE}").exit_code == 2
    assert not Path("new").exists()


@pytest.mark.parametrize("output", ["example/corpus/report.html", "example/claims/report.md", "/dev/null"])
def test_an_earlier_output_that_is_not_read_is_replaced(project, output):
    assert [project(f"check example/claims {DOCS} -o {output}").stderr for _ in range(2)] == ["", ""]
