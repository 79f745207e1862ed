"""Whatever the input, a parser gives a result or a KgevalError. KGEVAL_FUZZ=20 runs twenty times the examples."""

import json
import os
from contextlib import suppress

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import ROOT, claim, item

from kgeval.errors import KgevalError
from kgeval.io.http.models import read_models
from kgeval.io.syntax.json_repair import repair_object
from kgeval.io.syntax.table import read_table, table_text
from kgeval.io.syntax.yaml_tree import parse_yaml
from kgeval.io.text import read_text
from kgeval.language.values.dates import at_precision, in_words, parse_epoch, parse_period, why_not_a_date
from kgeval.language.values.quantities import parse_quantity
from kgeval.read.answers import read_answers
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.read.claims.model_reply import scan_reply
from kgeval.read.gold.suite import read_lexicon
from kgeval.read.gold.wiki import read_wiki_answers
from kgeval.read.registry import kind_of, read_gold
from kgeval.read.text2kgbench import read_sentences
from kgeval.read.wiki.pages import read_wiki

DIGITS = "9" * 5000
ODD = ["\n", " ", "\t", "é", "\u0301", "\u2028", "\x85", "\ufeff", "\x1b", "²", "٣", "İ", "\\", '"', "'", DIGITS]


def fuzz(examples):
    scale = int(os.environ.get("KGEVAL_FUZZ", 1))
    return settings(
        max_examples=examples * scale, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )


def texts(pieces, size=20):
    """Text that is made of a format's own marks, parted here by ¦, and of odd characters."""
    return st.lists(st.sampled_from(pieces.split("¦") + ODD), min_size=size // 4, max_size=size).map("".join)


@pytest.fixture(scope="module")
def read_as(tmp_path_factory):
    """What a reader makes of this content, or None if it refuses it."""
    folder = tmp_path_factory.mktemp("fuzz")

    def read_or_refuse(read, name, content):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            return read(folder / name)
        except KgevalError as error:
            assert error.file and error.remedy and str(error).encode()
            return None

    return read_or_refuse


@fuzz(150)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"a\0"]), st.binary(max_size=30))
def test_bytes(read_as, opening, data):
    text = read_as(read_text, "d.txt", opening + data)
    assert text is None or not {0, 13} & set(text.encode())


REPLY = (
    '[¦]¦{¦}¦,¦:¦{"s":"ex:a","p":"b","o":¦{s:\'ex:a\',p:\'b\',o:¦1¦1e999¦0x1F¦True¦NaN¦null¦"a":¦"c":¦"from":¦"doc":'
    '¦"\\ud83d"¦{"slug":"d","claims":¦{"slug":¦"claims":¦```¦<think>¦</think>¦//¦/*¦*/¦(¦)¦},¦}]'
)


@fuzz(300)
@given(st.sampled_from(["", "[", '[{"s":"ex:a","p":"b","o":1,']), texts(REPLY, 12))
def test_replies(read_as, opening, text):
    inputs = read_as(read_claim_inputs, "d.json", opening + text)
    for submission in inputs.submissions.values() if inputs else ():
        assert all(1 <= each.line <= text.count("\n") + 1 for each in (*submission.claims, *submission.findings))
        assert msgspec.json.encode(submission.findings)


@fuzz(100)
@given(st.dictionaries(st.sampled_from("spoa"), st.text("ab ,:{}[]é", max_size=8) | st.booleans(), min_size=1))
def test_a_repair_changes_no_value(record):
    for written in (repr(record), json.dumps(record)[:-1] + ",}"):
        assert repair_object(written)[0] == record


YAML = 'a: ¦b: ¦- ¦  ¦\n¦\n  ¦[¦]¦{¦}¦, ¦&x ¦*x¦<<: ¦? ¦!t ¦|¦>¦#¦---\n¦...\n¦%YAML 1.1\n¦~¦"\\ud800"¦"\\0"'


@fuzz(400)
@given(texts(YAML, 12))
def test_yaml(text):
    lines = {}
    with suppress(KgevalError):
        assert json.dumps(parse_yaml(text, "f", lines), ensure_ascii=False).encode()
    assert all(line >= 1 for line in lines.values())


PAGE = (
    "---\n¦\n---\n¦\n\n¦title: ¦aliases: ¦updated: ¦event_start: 2026-03\n¦date_precision: ¦a.b: ¦k:: ¦**k:** "
    "¦- ¦    - ¦# ¦## History¦> ¦[[¦]]¦[[a|b]]¦[[DOC-1]]¦[DOC-1]¦[¦]¦(¦)¦![¦](a%ff.md)¦~~¦<s>¦</s>¦|¦\n|-|\n¦```¦`"
    "¦#+BEGIN_SRC¦,¦&x ¦*x¦\ue000¦\ue001¦0¦&#0;¦&#xD800;"
)


@fuzz(400)
@given(st.sampled_from(["", "---\na: ", "a.b: "]), texts(PAGE))
def test_pages(read_as, opening, text):
    wiki = read_as(read_wiki, "page.md", opening + text)
    (page,) = wiki.pages
    assert page.title and msgspec.json.encode(wiki)
    assert all(each.line >= 1 for each in (*page.facts, *page.links, *wiki.findings))


@fuzz(200)
@given(
    st.sampled_from(["", "s,p,o\n", "s;p;o;c;from;not;doc\na;b;", "s\tp\to\na\tb\t"]),
    texts(",¦;¦a¦_¦1,5¦1.500¦1,500¦-¦€¦%¦1e¦03/04/2026¦2026¦ex:¦true¦\na;b;", 8),
)
def test_tables(read_as, header, text):
    inputs, gold = read_as(read_claim_inputs, "d.csv", header + text), read_as(read_gold, "d.csv", header + text)
    if gold:
        assert inputs.count == sum(len(each.claims) for each in gold.gold.documents.values())


@fuzz(100)
@given(st.lists(st.tuples(*[st.text('x,;\t"\n é', max_size=5).map("y{}".format)] * 2)), st.sampled_from(",;\t"))
def test_a_table_that_is_written_is_read_back(read_as, rows, delimiter):
    table = read_as(lambda path: read_table(path, "a", "b"), "t.csv", table_text([("a", "b"), *rows], delimiter))
    assert [tuple(row.cells.values()) for row in table.rows] == rows


WIKI_GOLD = json.loads((ROOT / "fixtures/wiki/gold.json").read_text(encoding="utf-8"))
STRUCTURES = [
    (read_gold, "g.json", {"documents": {"d": {"entities": {"a": ["A"]}, "claims": [item("a", "b", "c", at="2026")]}}}),
    (read_gold, "g.json", {key: each[:1] if isinstance(each, list) else each for key, each in WIKI_GOLD.items()}),
    (read_gold, "g.jsonl", {"subject": "a", "relation": "b", "ground_truth": {"c": ["C"]}, "ended_answers": {}}),
    (read_gold, "g.jsonl", {"SubjectEntity": "a", "Relation": "b", "ObjectEntities": [["c"]]}),
    (read_gold, "g.jsonl", claim("a b c", "quote", doc="d", to="2026", **{"not": False})),
    (read_answers, "a.jsonl", {"subject": "a", "relation": "b", "answer": ["c"], "error": None}),
    (read_wiki_answers, "a.json", {"Q1": {"answer": "a", "citations": ["b"]}}),
    (read_wiki, "w.json", {"pages": [{"path": "a.md", "body": "a.b: 1", "updated": "2026", "aliases": ["b"]}]}),
    (read_lexicon, "l.yaml", {"same": [["a", "b"]]}),
    (read_models, "m.yaml", {"models": {"a": {"model": "b", "base_url": "http://c", "sampling": {"d": 1}}}}),
    (read_sentences, "s.jsonl", {"id": "a", "sent": "b", "triples": [["c", "d", "e"]]}),
    (read_claim_inputs, "d.json", {"entities": ["a"], "relations": [["a", "b", "c"]]}),
    (read_claim_inputs, "d.json", {"triples": [{"head": "a", "relation": "b", "tail": "c", "confidence": 1}]}),
    (read_claim_inputs, "d.jsonld", {"@context": {"b": "a:b"}, "@id": "a:a", "b": [{"@value": "c"}]}),
]
WRONG = [
    None,
    True,
    -1,
    1e400,
    "",
    " ",
    "_",
    "\ud83d",
    "http://[",
    DIGITS,
    [],
    [None],
    [[1]],
    {},
    {"": {}},
    {"1": None},
]


def damaged(value):
    """The value with one part left out, or replaced by something wrong."""
    yield from WRONG
    if isinstance(value, dict):
        for key in value:
            yield {other: each for other, each in value.items() if other != key}
            yield from ({**value, key: each} for each in damaged(value[key]))
    elif isinstance(value, list) and value:
        yield from ([each, *value[1:]] for each in damaged(value[0]))


@pytest.mark.parametrize(("read", "name", "sound"), STRUCTURES, ids=[each[1] for each in STRUCTURES])
def test_a_wrong_value_anywhere(read_as, read, name, sound):
    assert read_as(read, name, json.dumps(sound))
    for value in damaged(sound):
        read_as(lambda path: kind_of(path) and read(path), name, json.dumps(value))


GRAPHS = {
    "d.graphml": ('<graphml><key id="k" attr.name="keywords"/>', '<edge ¦source="a" ¦target="" ¦>¦/>¦</edge>¦&a;'),
    "d.ttl": ("<a> <b> ", '<c>¦[]¦_:x¦"x"¦@en¦^^¦<%ff>¦<<(¦)>>¦<a> <b> ¦;¦,¦.¦(¦)¦1'),
}


@fuzz(150)
@given(st.sampled_from(sorted(GRAPHS)), st.data())
def test_graphs(read_as, name, data):
    opening, pieces = GRAPHS[name]
    text = opening + data.draw(texts(pieces, 5)) + ("</graphml>" if name == "d.graphml" else " .")
    inputs = read_as(read_claim_inputs, name, text)
    assert inputs is None or inputs.count == sum(len(each.claims) for each in inputs.submissions.values())


@fuzz(500)
@given(
    st.sampled_from(["", "2026-03-04", "0001-01-01", "9999-12-31", "31/12/9999 ", "March "]),
    texts("0¦1¦12¦31¦2026¦9999¦0000¦-¦/¦.¦T¦:¦23:59¦ pm¦Z¦+23:59¦s¦th¦ century¦q¦may¦年", 3),
)
def test_dates(opening, text):
    period = parse_period(opening + text) or parse_epoch(opening + text)
    if period is None:
        assert text in why_not_a_date(opening + text)
    else:
        assert period.start <= period.end and in_words(period) and period.last_day
        assert at_precision(period, period.precision) == period


@fuzz(500)
@given(texts("0¦1¦12¦500¦,¦.¦-¦e999¦e-999¦$¦%¦ km¦k¦ million¦ to ¦between ¦ and ¦over ¦one ¦hundred ¦°", 5))
def test_quantities(text):
    quantity = parse_quantity(text)
    assert quantity is None or (quantity.low <= quantity.high and quantity.agrees_with(quantity))


@pytest.mark.parametrize("piece", ["[/*", "[//[\n", "[x", "\n", "9"])
def test_a_long_run_in_a_reply_loses_no_claim(piece):

    reply = scan_reply('[{"s":1},{"s":?' + piece * 10_000 + "}]" + piece * 10_000, "f")
    assert reply.blocks[0].records[0].value == {"s": "1"}
