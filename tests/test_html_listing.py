"""What the HTML report is made from: the claim behind each fault, and the words that are marked."""

import json

import pytest
from selectolax.lexbor import LexborHTMLParser
from support import claim, item

from kgeval.reports.html.differences import differences


@pytest.mark.parametrize(
    ("said", "passage", "reason", "in_claim", "in_passage"),
    [
        ("ex:a has 200", "Of 1,200 or 2000, it has 20.", "the source says 20, not 200", ["200"], ["20"]),
        ("ex:a sells ex:b", "A does not sell b.", 'the source denies it ("not")', [], ["not"]),
        (
            "ex:max eldestSonOf ex:maria",
            "He was Maria's youngest.",
            'the source says "youngest", not "eldest"',
            ["eldest"],
            ["youngest"],
        ),
        ("It has maxRetries.", "It has 3 Workers.", "the source never gives maxRetries", ["maxRetries"], []),
        ("ex:ana worksFor ex:oakline", "Since June Ana works for Harbour.", "", ["oakline"], ["June", "Harbour"]),
        ("Ana owned 3 kilns.", "Ana owns 4 kilns.", "a judge's own words", ["3"], ["4"]),
        ("ex:kiln cost 12000", "The kiln cost 12,000.", "", [], []),
    ],
)
def test_the_words_that_differ(said, passage, reason, in_claim, in_passage):
    found = differences(said, passage, reason)
    assert [said[start:end] for start, end in found.in_claim] == in_claim
    assert [passage[start:end] for start, end in found.in_passage] == in_passage


def listing(cli, *arguments):
    return json.loads(
        LexborHTMLParser(cli("check", *arguments, "--format", "html").stdout).css_first("#listing").text()
    )


def test_findings_find_their_claims_in_a_file_of_one_line(cli, write):
    claims = [
        claim(("ex:kiln", "holds", "48 tiles"), "The kiln holds 48 tiles"),
        claim(("ex:kiln", "holds", "84 tiles"), "The kiln holds 48 tiles"),
        claim("ex:ana owns ex:kiln", "made up"),
        claim("ex:bo owns ex:kiln", "made up"),
    ]
    source = write("d.txt", "It was a cold year. The kiln holds 48 tiles. Ana and Bo own the kiln.")
    data = listing(cli, write("d.json", json.dumps(claims)), "--doc", source)
    linked = [(fault["rule"], fault.get("claims")) for fault in data["faults"]]
    assert [each for rule, each in linked if rule == "claim_contradicted"] == [[1]]
    assert [each for rule, each in linked if rule in ("anchor_not_found", "no_fabricated_anchor")] == [[2, 3], [2], [3]]


def test_a_miss_with_no_claim_gets_the_nearest_sentence(cli, write, tmp_path):
    write("suite/gold.yaml", {"documents": {"d": {"claims": [item("Ilse Marten", "owns", "Skarv")]}}})
    write("suite/corpus/d.txt", "Bo has pots. Ilse Marten owns Skarv. It sails daily.")
    data = listing(cli, write("d.json", [claim("ex:bo has ex:pots", "Bo has pots")]), "--gold", tmp_path / "suite")
    wanted = data["claims"][data["faults"][0]["claims"][0]]
    assert (wanted["label"], wanted["passage"]["span"]) == ("The gold wants", [13, 36])


def test_a_page_and_a_source_of_one_name_stay_apart(cli, write):
    page, source = (
        write("wiki/kiln.md", "The kiln holds 84 tiles. [kiln]"),
        write("raw/kiln.md", "The kiln holds 48 tiles."),
    )
    data = listing(cli, page.parent, "--docs", source.parent)
    assert {each["name"]: each["text"][15:17] for each in data["documents"]} == {"kiln.md": "84", "kiln": "48"}
