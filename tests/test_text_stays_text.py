"""One set of awkward texts, through every format."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from pyoxigraph import QueryResultsFormat, parse_query_results
from selectolax.lexbor import LexborHTMLParser
from support import assert_rdflib_agrees, claim, item

import kgeval
from kgeval.reports.plain_text import without_commands

TEXTS = [
    '" . } } ; DROP ALL ; INSERT DATA { <urn:a> <urn:b> "c',
    "> <urn:a> <urn:b> . # \\u0022 $claims \\",
    "<script>alert(1)</script><img src=x> ]]> &amp;",
    "| [link](http://example.org) **bold** `code` @team #12 www.example.org",
    "line\n::error::planted\r%0A",
    "\x1b[2J\x1b]0;title\x07\x9b1m\u202e",
    "=HYPERLINK(A1)",
    "@SUM(A1)",
    "-1+'cmd'",
]


@pytest.fixture
def awkward(write, tmp_path):
    """Each text is a name, a predicate, a value, an anchor and gold."""
    claims = [claim((f"ex:{text}", text, text), text) for text in TEXTS]
    gold = [item(text, "unheard of", text, id=text) for text in TEXTS]
    gold += [item(text, text, text, id=f"same {text}") for text in TEXTS]
    write("suite/gold.json", {"documents": {"d": {"claims": gold}}})
    write("suite/corpus/d.txt", "\n".join(TEXTS))
    return write("d.json", claims), "--gold", tmp_path / "suite"


def test_sparql_and_the_store(awkward, tmp_path):
    report = kgeval.check(awkward[0], awkward[2], export=tmp_path / "export", store=tmp_path / "kg")
    assert_rdflib_agrees(report, tmp_path / "export")
    kgeval.retract(tmp_path / "kg", object=TEXTS[0], reason=TEXTS[0])
    rows = kgeval.query("SELECT ?o { ?claim rdf:object ?o }", store=tmp_path / "kg").rows
    assert sorted(row[0].value for row in rows) == sorted(text.replace("\r", "\n") for text in TEXTS)
    assert kgeval.query("ASK { ?claim kg:closeReason $why }", store=tmp_path / "kg", params={"why": TEXTS[0]}).boolean


def test_html(cli, awkward):
    page = LexborHTMLParser(cli("check", *awkward, "--format", "html").stdout)
    assert [each.attributes["type"] for each in page.css("script")] == ["application/json", "module"]
    assert page.css("img") == []
    assert TEXTS[2] in page.body.text()


def test_xml_and_sarif(cli, awkward):
    root = ElementTree.fromstring(cli("check", *awkward, "--format", "junit").stdout)
    tags = {"testsuites", "testsuite", "testcase", "failure", "skipped", "system-out"}
    assert {each.tag for each in root.iter()} <= tags
    assert any(TEXTS[2] in each.get("name") for each in root.iter("testcase"))
    results = json.loads(cli("check", *awkward, "--format", "sarif").stdout)["runs"][0]["results"]
    assert any(TEXTS[2] in each["message"]["text"] for each in results)


def test_markdown(cli, awkward):
    page = LexborHTMLParser(MarkdownIt().enable("table").render(cli("check", *awkward, "--format", "markdown").stdout))
    assert page.css("a, img, script, strong, code") == []
    assert "**bold**" in page.body.text()
    assert not re.search(r"@team|#12|www\.|://", page.body.text())


def test_annotations(cli, awkward):
    *lines, _ = cli("check", *awkward, "--format", "github").stdout.splitlines()
    assert any("planted" in line for line in lines)
    assert all(re.match(r"::(error|warning|notice) file=", line) for line in lines)


@pytest.mark.parametrize("command", [["check", "--all"], ["explain", TEXTS[5]]])
def test_tables(cli, awkward, command):
    printed = cli(*command, *awkward).stdout
    assert "\\x1b[2J" in printed
    assert not re.search("[\x1b\x07\x9b\u202e\r]", printed)


def test_data_formats_on_a_terminal_keep_their_meaning():
    shown = without_commands(json.dumps(TEXTS, ensure_ascii=False))
    assert (json.loads(shown), re.search("[\x9b\u202e]", shown)) == (TEXTS, None)


def test_spreadsheet_cells(cli, awkward):
    command = ("query", "SELECT ?o { ?claim rdf:object ?o }", "--data", awkward[0], "--format")
    for form, delimiter in (("csv", ","), ("tsv", "\t")):
        cells = [row[0] for row in csv.reader(io.StringIO(cli(*command, form).stdout), delimiter=delimiter)]
        assert [cell for cell in cells if cell[0] in "=@+-"] == []
    values = {row[0].value for row in parse_query_results(cli(*command, "tsv").stdout, QueryResultsFormat.TSV)}
    assert values >= set(TEXTS[-3:])
