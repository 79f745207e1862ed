"""No answer is not "no claims": a store keeps what it had."""

import json

import pytest
from support import claim, completion, table

import kgeval

OWNS, RUNS = claim("ex:ana owns ex:kiln"), claim("ex:bo runs ex:mill")


def stored(store):
    return sorted(row[0] for row in table(kgeval.query("SELECT ?o { ?s ex:owns|ex:runs ?o }", store=store)))


@pytest.fixture
def store(tmp_path):
    kgeval.load({"kiln": [OWNS, RUNS]}, tmp_path / "kg", at="2026-01")
    return tmp_path / "kg"


@pytest.mark.parametrize("command", ["load", "check"])
def test_a_failed_call_keeps_the_claims_and_says_so(cli, write, store, command):
    done = cli(command, write("kiln.json", {"slug": "kiln", "call_failed": "timed out"}), "--store", store)
    assert "The call for kiln failed, so all of its earlier claims are kept" in done.stderr
    assert (done.exit_code, stored(store)) == ({"load": 1, "check": 3}[command], ["ex:kiln", "ex:mill"])


@pytest.mark.parametrize(
    "text",
    [
        '{"slug": "kiln", "claims": [], "call_failed": "timed out"}',
        '{"slug": "kiln", "claims": [], "error": "rate limit"}',
        '{"error": "overloaded", "details": []}',
        '{"error": {"message": "overloaded"}}',
        '{"slug": "kiln", "claims": null}',
        '{"slug": "kiln", "claims": ""}',
        '{"slug": "kiln", "claims": "I cannot help with that."}',
        "I cannot help with that.",
        "<think>Let me list [] the",
        "[",
        "null",
        "",
    ],
)
def test_what_is_no_answer_closes_nothing(write, store, text):
    write("run/other.json", [])
    loaded = kgeval.load(write("run/kiln.json", text).parent, store)
    assert (loaded.closed, stored(store)) == (0, ["ex:kiln", "ex:mill"])
    assert [each.document for each in loaded.findings if each.severity == "error"] == ["kiln"]


@pytest.mark.parametrize("text", ["[]", '{"slug": "kiln", "claims": [], "error": null}'])
def test_an_empty_answer_closes_all(write, store, text):
    assert (kgeval.load(write("kiln.json", text), store).closed, stored(store)) == (2, [])


def test_a_failed_call_does_not_pass_validation(write):
    validation = kgeval.validate(write("kiln.json", {"slug": "kiln", "call_failed": "timed out"}))
    assert "call_failed" in [each.rule for each in validation.findings] and validation.exit_code() == 1


def test_a_broken_row_may_have_been_any_documents(write, store):
    rows = [json.dumps({**OWNS, "doc": slug}) for slug in ("first", "kiln")]
    kgeval.load(write("run.jsonl", "\n".join([*rows, '{"s": "ex:bo", "p": "ru'])), store)
    assert stored(store) == ["ex:kiln", "ex:mill"]


def test_a_cut_reply_in_another_format_closes_nothing_of_its_document(write, tmp_path):
    def load(**replies):
        rows = [{"custom_id": slug, "response": {"body": completion(text)[2]}} for slug, text in replies.items()]
        return kgeval.load(write("batch.jsonl", rows), tmp_path / "kg")

    both = json.dumps([OWNS, RUNS])
    load(kiln=both, mill=both)
    changes = load(kiln=both[:-20], mill=json.dumps([OWNS])).documents
    assert {each.document: each.closed for each in changes} == {"kiln": 0, "mill": 1}


def test_a_graph_with_no_edges_closes_nothing(write, tmp_path):
    graph = {"nodes": [{"id": "Ana"}, {"id": "Kiln"}], "edges": [{"source": "Ana", "target": "Kiln", "label": "owns"}]}
    assert kgeval.load(write("g.json", graph), tmp_path / "kg").added == 1
    emptied = write("g.json", {"nodes": [], "edges": []})
    assert kgeval.load(emptied, tmp_path / "kg", from_format="nodes-edges").closed == 0


def test_a_page_that_cannot_be_read_has_not_gone(write, tmp_path, cli):
    pages = [write(f"wiki/{name}.md", f"# {name}\n\n- size:: 4\n") for name in "abc"]
    load = ("load", tmp_path / "wiki", "--from", "wiki", "--store", tmp_path / "kg")
    cli(*load)
    pages[0].unlink()
    pages[0].symlink_to(tmp_path / "unmounted" / "a.md")
    broken = cli(*load)
    for page in pages:
        page.unlink()
    emptied = cli(*load)
    assert all("0 closed" in each.stdout and "are kept" in each.stderr for each in (broken, emptied))
