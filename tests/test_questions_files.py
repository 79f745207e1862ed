"""The builder's files as people save them, damaged, or on a full disk; and users' text in names and cells."""

import errno
import json
import shutil
import threading
import unicodedata

import pytest
import yaml
from questions_support import KEEP_ALL, lines, rows, settings
from support import completion, scripted_server

from kgeval import KgevalError
from kgeval.questions.config import read_config
from kgeval.questions.folder import store
from kgeval.questions.folder.journal import open_journal
from kgeval.questions.project import QuestionProject
from kgeval.questions.sources.corpus import read_corpus
from kgeval.questions.stages import extraction, selection

CONFIG = settings(
    KEEP_ALL,
    corpus="titles.csv",
    work_dir="out",
    triples="triples.csv",
    title2qid="index.csv",
    aliases="aliases.jsonl",
    pid2label="labels.json",
    saliency={"generic_relations": "blocked.txt"},
    build={"templates": "mine.csv"},
)
FILES = {
    "titles.csv": "title,category\nCrème d'Aune,Pâtes molles\nBleu Vert,Pâtes molles\n",
    "index.csv": "qid,title\nQ1,Crème d'Aune\nQ2,Bleu Vert\nQ3,Côte Haute\n",
    "triples.csv": "Q1\tP1\tQ3\t[]\t['Côte']\nQ2\tP1\tQ4\t[]\t['Île Basse']\nQ1\tP2\tQ3\t[]\t[]\n",
    "aliases.jsonl": '{"qid": "Q3", "alias": ["La Côte"]}\n{"qid": "Q4", "alias": "L\'Île"}\n',
    "labels.json": '{\n"P1": "région",\n"P2": "goût salé"\n}\n',
    "blocked.txt": "# à moi\ngoût salé\n",
    "mine.csv": "relation,template\nrégion,Où fait-on [S]?\n",
}
EXPECTED = [
    ("Pâtes molles", "Où fait-on Crème d'Aune?", {"Q3": ["La Côte", "Côte Haute", "Côte"]}),
    ("Pâtes molles", "Où fait-on Bleu Vert?", {"Q4": ["L'Île", "Île Basse"]}),
]


def project_in(folder, save=lambda name, text: text.encode(), files=None, **changes):
    folder.mkdir(exist_ok=True)
    config = yaml.safe_dump(settings(CONFIG, **changes), allow_unicode=True)
    for name, text in {**FILES, **(files or {}), "bench.yaml": config}.items():
        (folder / name).write_bytes(save(name, text))
    return QuestionProject(folder / "bench.yaml")


def built(project):
    return [(item["category"], item["question"], item["ground_truth"]) for item in lines(project.items_file)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file() and path.suffix != ".json"}


def as_a_spreadsheet(name, text):
    if name == "triples.csv":
        text = text.replace("\t", ";").replace("\n", "\n;;;;\n")
    elif name.endswith(".csv"):
        header, _, body = text.replace(",", "; ").partition("\n")
        text = f"Ma liste;\n;\n{header.upper()}\n{body};\n"
    return text.replace("\n", "\r\n").encode("cp1252")


# A template keeps its spaces, since French wants them.
PASTED = ("titles.csv", "index.csv", "triples.csv", "blocked.txt")
SAVED = {
    "with a BOM": lambda name, text: text.encode("utf-8-sig"),
    "as UTF-16": lambda name, text: text.replace("\n", "\r\n").encode("utf-16"),
    "by a French spreadsheet": as_a_spreadsheet,
    "decomposed": lambda name, text: unicodedata.normalize("NFD", text).encode(),
    "with no-break spaces": lambda name, text: (text.replace(" ", "\u00a0") if name in PASTED else text).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_input_gives_the_same_items_however_it_was_saved(tmp_path, way):
    folder = tmp_path / "mon café"
    project = project_in(folder, SAVED[way])
    (folder / "out" / "store").mkdir(parents=True)
    for place in (folder, folder / "out", folder / "out" / "store"):
        (place / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    project.run()
    assert built(project) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("TITLES.CSV", "title,category\nÉa,B\n"),
        ("unicode text.txt", "Title\tCategory\r\nÉa\tB\r\n".encode("utf-16")),
        ("TITLES.JSON", '{"B": [" E\\u0301a "]}'),
        ("titles", '{"B": ["Éa"]}'),
    ],
)
def test_a_corpus_is_read_whatever_its_name(write, name, content):
    assert [(each.title, each.category) for each in read_corpus(write(name, content))] == [("Éa", "B")]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"A": ["x"], "A": ["y"]}', "has the key 'A' twice"),
        ('{"A": ["x"],\n}', "c.json:2: is not valid JSON"),
        ('{"A":' * 100_000, "nests"),
        ('{"A": ["\\ud800"]}', "surrogate"),
        ('["x"]', "Expected `object`"),
    ],
    ids=["repeated key", "syntax", "deep", "surrogate", "list"],
)
def test_a_bad_corpus_is_refused(write, content, said):
    with pytest.raises(KgevalError, match=said):
        read_corpus(write("c.json", content))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("saliency:\n  threshold: 0,1", ":2: saliency.threshold: expected a number"),
        ('corpus: "C:\\texts\\all.csv"', ":1: corpus: .* is not a path.*backslash"),
        ('work_dir: "a\\0"', "work_dir: .* is not a path"),
        ("corpus: ~no-such-user/a.csv", "names no user's home folder"),
        ("endpoint: http://[", "endpoint: .* is not an address"),
        ("wikipedia: 127.0.0.1:8080", "wikipedia: .* is not an address"),
        ("augment: {base_url: 'http://127.0.0.1:port'}", "augment.base_url"),
        ("answer_kinds: [dates]", "answer_kinds.*unknown value"),
        ("triples: t.csv\nanswer_kinds: [date]", ":2: answer_kinds: a snapshot holds only entities"),
        ("- a list", "expected keys and values"),
    ],
)
def test_a_bad_setting_is_named(write, content, said):
    with pytest.raises(KgevalError, match=said):
        read_config(write("c.yaml", content))


def test_what_is_left_out_is_said(cli, tmp_path):
    files = {
        "titles.csv": FILES["titles.csv"] + "Back,Contents\n",
        "blocked.txt": "Goût Salé\n",
        "triples.csv": FILES["triples.csv"] + "Q2\tP1\tQ4\t['\\ud800']\tÎle\n",
    }
    project_in(tmp_path, files=files)
    said = cli("questions", "--config", tmp_path / "bench.yaml", "run").stderr
    assert "'Contents' is left out, with 1 title" in said
    assert "no relation here has the label or id on 1 line: Goût Salé" in said
    assert "triples.csv:4: labels that are not a list, such as ['Gabon'], are left out: 2 cells" in said


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    project_in(folder).run()
    return folder


@pytest.fixture
def project(finished, tmp_path):
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True)
    return QuestionProject(tmp_path / "bench.yaml")


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("kgeval-questions.json", "audit"),
        ("cat2relations.jsonl", "select"),
        ("selected_items.jsonl", "build"),
        ("relation_cardinality.csv", "build"),
        ("items.jsonl", "audit"),
    ],
)
def test_a_damaged_file_of_the_working_folder_is_named(project, tmp_path, name, reader):
    path = tmp_path / "out" / name
    whole = path.read_bytes()
    for damaged in (whole[:-5], b"", bytes(len(whole)), b"{}", b"[1]"):
        path.write_bytes(damaged)
        with pytest.raises(KgevalError) as raised:
            getattr(project, reader)()
        assert raised.value.file == str(path)


def test_a_row_whose_lists_disagree_is_named(project, write, tmp_path):
    first, second = lines(tmp_path / "out" / "selected_items.jsonl")
    write("out/selected_items.jsonl", [first, second | {"object_title": []}])
    with pytest.raises(KgevalError, match=r"jsonl:2: .* differ in length"):
        project.build()


def test_a_result_cut_at_a_line_end_is_not_used_silently(cli, project, write, tmp_path):
    write("out/items.jsonl", lines(project.items_file)[:1])
    assert "edited or cut since build" in cli("questions", "--config", tmp_path / "bench.yaml", "audit").stderr


@pytest.mark.parametrize("damage", [lambda whole: whole[:5000], lambda whole: whole.replace(b'"reply"', b'"repl\xff"')])
def test_damaged_replies_are_named(tmp_path, damage):
    path = tmp_path / "replies.sqlite"
    with open_journal(path) as journal:
        journal.write("kind", {"key": "reply"})
        path.write_bytes(damage(path.read_bytes()))
        with pytest.raises(KgevalError, match=r"replies\.sqlite: can't be used"):
            journal.read("kind", str)


def test_an_edited_template_makes_the_items_stale(project, write):
    write("mine.csv", "pid,template\np1,Whence is [S]?\n")
    with pytest.raises(KgevalError, match=r"other settings or data.* build` first"):
        project.audit()
    project.build()
    assert built(project)[1][1] == "Whence is Bleu Vert?"


def test_a_store_made_anew_makes_the_items_stale(project, write, tmp_path):
    shutil.rmtree(tmp_path / "out" / "store")
    write("triples.csv", FILES["triples.csv"].replace("Q4", "Q5"))
    with pytest.raises(KgevalError, match=r"other settings or data.* run` first"):
        project.audit()


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("fault", "error"), [(full_disk, KgevalError), (interrupt, KeyboardInterrupt)])
def test_a_stage_that_is_stopped_leaves_the_earlier_files_whole(project, monkeypatch, tmp_path, fault, error):
    before, row = contents(tmp_path / "out"), selection._selected
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(selection, "_selected", lambda item, known: row(item, known) if item.subject == "Q1" else fault())
        project.select()
    assert contents(tmp_path / "out") == before
    with pytest.raises(KgevalError, match="the last select did not finish"):
        project.build()
    project.run()
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize(("fault", "error"), [(full_disk, KgevalError), (interrupt, KeyboardInterrupt)])
def test_a_load_that_is_stopped_is_finished_by_the_next_command(monkeypatch, tmp_path, fault, error):
    project, documents = project_in(tmp_path), store.documents
    with monkeypatch.context() as patch, pytest.raises(error):
        patch.setattr(store, "_DOCUMENTS_A_RUN", 1)
        patch.setattr(store, "documents", lambda known: (fault() if n else d for n, d in enumerate(documents(known))))
        project.collect()
    project.run()
    assert built(project) == EXPECTED


def test_a_reply_in_flight_at_ctrl_c_is_kept(monkeypatch, write, tmp_path):
    in_flight, interrupted, threads = threading.Event(), threading.Event(), set(threading.enumerate())

    def model(handler, body):
        if b"slow" in body:
            in_flight.set()
            interrupted.wait(60)
        return completion('{"values": []}')

    def each(client, ask, calls):
        threading.Thread(target=ask, args=[calls[0]], name="call").start()
        assert in_flight.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr(extraction.ChatClient, "each", each)
    write("out/html/Bleu Vert.html", "<p>slow</p>")
    with scripted_server(model) as url:
        project = project_in(tmp_path, augment={"model_id": "m", "base_url": url})
        project.run()
        with pytest.raises(KeyboardInterrupt):
            project.augment()
        (call,) = (thread for thread in set(threading.enumerate()) - threads if thread.name == "call")
        interrupted.set()
        call.join()
    assert project.augment(dry_run=True).counts["calls"] == 0


def test_no_title_or_model_name_reaches_outside_the_working_folder(tmp_path):
    titles = ["Bleu Vert", "Bleu vert", "../../x", "..\\..\\x", "/x", "..", "C:x", "NUL", "a\0b", "é" * 300]

    def services(handler, body):
        return completion('{"values": []}') if body else (200, {}, f"<p>{handler.path}</p>".encode())

    folder = tmp_path / "a" / "b"
    folder.parent.mkdir()
    with scripted_server(services) as url:
        addresses = {"wikipedia": url, "endpoint": url, "augment": {"model_id": "../../m", "base_url": url}}
        files = {"c.json": json.dumps({"All": titles})}
        project = project_in(folder, files=files, corpus="c.json", contact="a@example.org", api_delay=0, **addresses)
        before = set(tmp_path.rglob("*"))
        project.run()
        project.fetch_articles()
        assert project.augment().passed
    assert all(path.is_relative_to(folder / "out") for path in set(tmp_path.rglob("*")) - before)
    names = {path.name.casefold() for path in (folder / "out" / "html").iterdir()}
    assert len(names) == len({row["content"] for row in lines(folder / "out" / "articles.jsonl")}) == len(titles)
    assert not any(set(name) & set("\\:") or name.startswith((".", "nul.")) for name in names)


def test_no_cell_is_a_formula(write, tmp_path):
    files = {
        "titles.csv": "title,category\nBleu Vert,@SUM(A1)\nCrème d'Aune,@SUM(A1)\n=1+1,B\n",
        "labels.json": '{"P1": "=A1", "P2": "goût salé"}',
        "mine.csv": "My templates\nrelation,template\n",
    }
    replies = ['=HYPERLINK("[S]")?', "Whence is [S]?", '{"values": ["-A1"]}']
    write("out/html/Bleu Vert.html", "<p>It is -A1.</p>")
    with scripted_server(lambda *_: completion(replies.pop(0))) as url:
        build = {"template_llm": "openai", "template_model": "m", "base_url": url}
        project = project_in(tmp_path, files=files, build=build, augment={"model_id": "m", "base_url": url})
        project.collect()
        project.run()
        project.build()
        project.augment()
    assert (tmp_path / "mine.csv").read_text() == "My templates\nrelation,template,source\n'=A1,Whence is [S]?,llm\n"
    cells = {cell for path in (tmp_path / "out").rglob("*.csv") for row in rows(path) for cell in row.values()}
    assert {"'=1+1", "'@SUM(A1)", "'=A1", "'-A1"} <= cells
    assert not any(cell.startswith(tuple("=@+-")) for cell in cells)
    first = lines(project.items_file)[0]
    assert (first["relation"], first["icl_examples"]) == ("=A1", "Whence is Bleu Vert?\nÎle Basse\n\n")
