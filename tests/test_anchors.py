import unicodedata

import pytest
from support import claim, item, result, rules

from kgeval.evidence.anchors import AnchorFinder
from kgeval.model.claims import Claim, Document
from kgeval.model.terms import Term

TEXT = "Ana owns Kiln. The weather was fine. She bought it from a neighbour. Bo sings."


def anchor(source, quote, triple="ex:ana owns ex:kiln", strict=False):
    s, p, o = triple.split()
    return AnchorFinder(Document("d", source), strict).anchor(Claim(Term(s, "node"), p, Term(o, "node"), quote))


@pytest.mark.parametrize(
    ("source", "quote", "status", "span"),
    [
        (TEXT, "Ana owns Kiln", "exact", (0, 13)),
        ("So  O’Neil paid 5\u00a0000 to Ana.", "O'Neil paid 5 000", "normalised", (4, 21)),
        ("Then Ana\n   owns — truly —\u200b Kiln.", "Ana owns - truly - Kiln", "normalised", (5, 32)),
        ("🙂王芳于2019年加入海星公司。", "海星公司", "exact", (11, 15)),
        ("Ana: dose 10² mg", "dose 102 mg", "not_found", (None, None)),
        (TEXT, "ana owns kiln", "not_found", (None, None)),
        (TEXT, "The", "irrelevant", (15, 18)),
        (TEXT, "weather was fine", "irrelevant", (19, 35)),
        (TEXT, "She bought it", "exact", (37, 50)),
        (TEXT, TEXT, "too_broad", (0, len(TEXT))),
        ("Ana owns Kiln.", "Ana owns Kiln.", "exact", (0, 14)),
    ],
)
def test_status_and_offsets(source, quote, status, span):
    found = anchor(source, quote, "ex:oneil paid ex:ana" if "Neil" in source else "ex:ana owns ex:kiln")
    assert (found.status, (found.start, found.end)) == (status, span)


def test_an_ellipsis_is_not_found_and_the_message_shows_what_it_hides():
    found = anchor("Ana did not approve the budget.", "Ana did ... approve the budget")
    assert (found.status, found.note) == ("not_found", 'the ellipsis hides "not"')


def test_points_by_kind_of_anchor(grade):
    text, gold = "Ana’s firm owns Kiln. The weather was fine.", {"claims": [item("Ana", "owns", "Kiln")]}
    quotes = ["Ana’s firm owns Kiln", "Ana's firm owns Kiln", None, "The", text, "Ana bought Kiln"]
    reports = [grade([claim("ex:ana owns ex:kiln", quote)], gold, text) for quote in quotes]
    assert [report.dimensions["anchoring"].earned for report in reports] == [1, 0.5, 0, 0, 0, -1]
    assert reports[2].score == reports[3].score == reports[4].score
    assert [result(report, "G1").outcome for report in reports] == ["pass"] * 5 + ["fail"]
    strict = grade([claim("ex:ana owns ex:kiln", quotes[1])], gold, text, {"strict_anchors": True})
    assert rules(strict) == ["anchor_not_found"]


def test_how_a_document_is_saved_makes_no_difference(grade):
    text, gold = "Zoë owns\nthe café.\nBo sings.\n", {"claims": [item("Zoë", "owns", "the café")]}
    claims = [claim("ex:zoë owns ex:café", "Zoë owns\nthe café")]
    copies = [text, text.replace("\n", "\r\n"), "\ufeff" + text, unicodedata.normalize("NFD", text)]
    reports = [grade(claims, gold, copy.encode()) for copy in copies]
    assert reports[0].dimensions["anchoring"].earned == 1
    assert {report.to_json() for report in reports} == {reports[0].to_json()}


def test_with_no_document_anchoring_is_skipped_not_passed(grade):
    report = grade([claim("ex:ana owns ex:kiln", "anything")], {"claims": [item("Ana", "owns", "Kiln")]})
    assert result(report, "anchors").outcome == "skipped"
    assert (report.dimensions["anchoring"].possible, report.dimensions["anchoring"].skipped) == (0, 1)
