"""fetch-articles and augment, with Wikipedia and the model scripted."""

import json
import shutil
import subprocess
import sys
import threading

import pytest
import yaml
from questions_support import QUESTIONS, lines, rows, settings
from support import ROOT, completion, scripted_server

from kgeval import KgevalError
from kgeval.questions.project import QuestionProject
from kgeval.questions.sources.article_text import parse_article
from kgeval.questions.stages.extraction import chunks
from kgeval.questions.stages.linking import link

ARTICLE = """<html about="https://en.wikipedia.org/wiki/Special:Redirect/revision/77"><body>
<table><tr><td><table><tr><td>Budget</td></tr></table><a href="./Joss_Merrin">Joss Merrin</a></td></tr></table>
<p>It stars <a rel="mw:WikiLink" href="./Milo_Hask">Milo Hask</a> and <a href="/wiki/Ada_Quill#Life">Ada
Quill</a>.<sup class="mw-ref reference">[1]</sup></p><p>Noor Sayle, Merrin and J.R. Oake appear, with
<a href="./JR_Oake?action=edit&amp;redlink=1">JR Oake</a> singing.</p></body></html>"""
VALUES = ["Milo Hask", "Ada Quill", "Merrin", "Noor Sayle", "J.R. Oake", "JR Oake", "Lucía Thorne", "Say"]


class Services:
    def __init__(self):
        self.pages, self.prompts = [], []
        self.reply = lambda: completion(json.dumps({"values": VALUES}))

    def __call__(self, handler, body):
        if handler.path.startswith("/api/rest_v1/page/html/"):
            self.pages.append(handler.path.rpartition("/")[2])
            return (404, {}, b"") if self.pages[-1] == "Nine_Lanterns" else (200, {}, ARTICLE.encode())
        self.prompts.append(json.loads(body)["messages"][-1]["content"])
        return self.reply()


@pytest.fixture
def services():
    scripted = Services()
    with scripted_server(scripted) as scripted.url:
        yield scripted


@pytest.fixture
def questions(cli, write, services, tmp_path):
    shutil.copytree(QUESTIONS, tmp_path, dirs_exist_ok=True)
    config = settings(
        yaml.safe_load((QUESTIONS / "config.yaml").read_text()),
        work_dir="out",
        contact="ana@example.org",
        api_delay=0,
        wikipedia=services.url,
        endpoint=services.url,
        augment={"model_id": "org/m", "base_url": services.url, "max_workers": 1, "input_price": 2, "output_price": 8},
    )

    def run(*command, expect=0):
        result = cli("questions", "--config", write("config.yaml", config), *command)
        assert result.exit_code == expect, result.output
        return result

    run("run")
    run("fetch-articles", "--limit", 1)
    return run


def test_articles_are_fetched_once_each(questions, services, tmp_path):
    assert "Nine Lanterns" in questions("fetch-articles", "--limit", 3).stdout
    assert services.pages == ["The_Salt_Ledger", "Nine_Lanterns", "A_Winter_in_Karvenia"]
    assert lines(tmp_path / "out" / "articles.jsonl")[0] == {
        "title": "The Salt Ledger",
        "content": "It stars Milo Hask and Ada Quill.\nNoor Sayle, Merrin and J.R. Oake appear, with JR Oake singing.",
        "revision": 77,
        "links": {"Joss Merrin": "Joss Merrin", "Milo Hask": "Milo Hask", "Ada Quill": "Ada Quill"},
    }


def test_only_verbatim_spans_count_and_only_the_articles_links_tie_them(questions, services, tmp_path):
    questions("augment", "--limit", 1)
    qids = {row["title"]: row["qid"] for row in rows(QUESTIONS / "qid_title.csv")}
    first, second, *_ = lines(tmp_path / "out" / "items_augmented_org_m.jsonl")
    assert first["extra_objects"] == [qids["Ada Quill"], qids["Joss Merrin"]]
    assert first["augmented_gt"] == {
        **{qids[name]: [name] for name in ("Milo Hask", "Ada Quill", "Joss Merrin")},
        qids["Petra Lund"]: ["Petra Lund", "Petra Lund"],
        "TEXT:Noor Sayle": ["Noor Sayle"],
        "TEXT:J.R. Oake": ["J.R. Oake", "JR Oake"],
    }
    assert second["augmented_gt"] == second["ground_truth"]
    assert "Petra Lund" not in services.prompts[0]
    found = rows(tmp_path / "out" / "extractions_org_m" / "linked_results.csv")
    assert [row["extraction_text"] for row in found if row["tier"] == "2"] == ["Lucía Thorne", "Say"]


def test_a_part_of_a_name_links_only_if_it_can_be_one_item():
    links = parse_article("T", '<a href="./Ada_Quill">Ada Quill</a> <a href="./Bo_Quill">Bo Quill</a>').links
    items = {"Ada Quill": "Q1", "Bo Quill": "Q2"}
    assert link("Quill", links, True, items) is None
    assert link("Ada", links, False, items) is None
    assert link("Ada", links, True, items).qid == "Q1"
    assert link("bo  quill", links, False, items).method == "hyperlink_normalized"


def test_the_cost_is_shown_before_any_is_spent(questions, services, tmp_path):
    counts = json.loads(questions("augment", "--dry-run", "--format", "json").stdout)["counts"]
    assert counts["calls"] == 3
    assert counts["cost"] == pytest.approx((2 * counts["input_tokens"] + 8 * counts["output_tokens"]) / 1e6)
    with pytest.raises(KgevalError, match="no call was made"):
        QuestionProject(tmp_path / "config.yaml").augment(approve=lambda cost: cost.counts["calls"] < 3)
    assert services.prompts == []
    result = questions("augment", "--limit", 4, expect=1)
    assert "That would cost about $" in result.stderr
    assert "its article has not been fetched" in result.stdout


def test_no_reply_is_paid_for_again_after_a_kill(questions, services, write, tmp_path):
    reached, killed, answer = threading.Event(), threading.Event(), services.reply

    def hang_at_the_third():
        if len(services.prompts) == 3:
            reached.set()
            killed.wait(60)
        return answer()

    services.reply = hang_at_the_third
    command = [sys.executable, "-m", "kgeval", "questions", "--config", tmp_path / "config.yaml", "augment", "--yes"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    questions("augment", "--limit", 3)
    assert services.prompts[3:] == [services.prompts[2]]
    write("out/articles.jsonl", [{"title": "The Salt Ledger", "content": "It was rewritten."}])
    questions("augment", "--limit", 3)
    assert len(services.prompts) == 7


def test_an_unreadable_reply_is_reported_and_kept(questions, services):
    answer, services.reply = services.reply, lambda: completion("Milo Hask, I think")
    for _ in range(2):
        assert "--retry-unreadable" in questions("augment", "--limit", 1, expect=1).stdout
    assert len(services.prompts) == 1
    services.reply = answer
    questions("augment", "--limit", 1, "--retry-unreadable")
    assert len(services.prompts) == 2


def test_a_long_article_is_cut_between_paragraphs():
    assert list(chunks("one two three\nfour five six", 20)) == ["one two three", "\nfour five six"]
