"""Results in a notebook: the HTML fragment, and DataFrames."""

import re
import subprocess
import sys

import pytest
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from support import EXAMPLE

import kgeval
from kgeval import CheckResult, Finding, KgevalError

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(2)"> &amp; {{ 7 * 7 }}'


@pytest.fixture(scope="module")
def report():
    return kgeval.check(EXAMPLE / "claims", EXAMPLE)


@pytest.fixture(scope="module")
def validation():
    return kgeval.validate(EXAMPLE / "claims", docs=EXAMPLE / "corpus")


def failure(id, **fields):
    defaults = {"document": "d", "type": "t", "dimension": "coverage", "outcome": "fail", "message": "Missed."}
    return CheckResult(id=id, earned=0, possible=1, **(defaults | fields))


def finding(**fields):
    return Finding(**({"rule": "r", "severity": "warning", "message": "Odd."} | fields))


def shown(result):
    return LexborHTMLParser(result._repr_html_()).body


def rows(table):
    return [[cell.text() for cell in row.css("td")] for row in table.css("tr")[1:]]


def test_a_report_shows_its_score_and_dimensions(report):
    page, coverage = shown(report), report.dimensions["coverage"]
    assert page.css_first("strong").text() == f"Score {report.score:.1f} / 100"
    assert ["coverage", f"{coverage.earned:g} / {coverage.possible:g}", "0", "0"] in rows(page.css_first("table"))


def test_the_score_says_what_it_leaves_open(report):
    unsure = replace(report, counts=replace(report.counts, unscored=1), score_range=(40, 60), signature={})
    assert "from 40.0 to 60.0" in shown(unsure).text()
    assert "With no gold" in shown(unsure).text()


def test_the_costliest_failures_and_gravest_findings_are_shown_and_the_rest_counted(report):
    checks = (*(failure(f"G{n}", weight=n) for n in range(25)), failure("passed", outcome="pass", weight=99))
    findings = (*[finding()] * 1200, finding(severity="error", file="d.json", line=3))
    page = shown(replace(report, checks=checks, findings=findings))
    _, failures, listed = map(rows, page.css("table"))
    assert [row[1] for row in failures] == [f"G{n}" for n in range(24, 14, -1)]
    assert (len(listed), listed[0]) == (10, ["error", "r", "d.json:3", "", "Odd."])
    assert re.findall(r"and ([\d,]+) more", page.text()) == ["15", "1,191"]


def test_a_clean_report_shows_only_its_totals(report):
    assert len(shown(replace(report, checks=(), findings=())).css("table")) == 1


def test_text_stays_text(report):
    checks = (failure(MARKUP, document=MARKUP, file=MARKUP, message=MARKUP),)
    page = shown(replace(report, checks=checks, findings=(finding(rule=MARKUP, value=MARKUP, message=MARKUP),)))
    assert not page.css("script, img")
    assert [cell.text() for cell in page.css("td")].count(MARKUP) == 7


def test_the_fragment_is_small_and_leaves_the_notebook_its_styles(report):
    html = replace(report, findings=(finding(value="x" * 100_000),))._repr_html_()
    assert len(html) < 20_000
    assert not re.search(r"<style|<link|color:|background", html)


def test_a_validation_shows_its_verdict_and_findings(validation):
    assert shown(replace(validation, findings=())).text().strip() == "Valid"
    page = shown(replace(validation, findings=(finding(severity="error"),)))
    assert page.css_first("strong").text() == "Not valid"
    assert rows(page.css_first("table")) == [["error", "r", "", "", "Odd."]]


def test_checks_go_into_a_dataframe(report):
    frame = report.to_dataframe()
    assert list(frame.id) == [check.id for check in report.checks]
    assert 100 * (frame.earned @ frame.weight) / (frame.possible @ frame.weight) == pytest.approx(
        report.score, abs=0.01
    )


def test_what_a_finding_lacks_is_missing_in_its_row(report, validation):
    findings = (finding(line=3, focus="ex:ana", known=True), finding())
    for result in (report, validation):
        frame = replace(result, findings=findings).to_dataframe("findings")
        assert list(frame.focus.isna()) == [False, True]
        assert (frame.line.dtype, frame.line[0]) == ("Int64", 3)
        assert list(frame[~frame.known].index) == [1]


@pytest.mark.parametrize(("records", "kind"), [("checks", CheckResult), ("findings", Finding)])
def test_an_empty_dataframe_has_the_same_columns(report, records, kind):
    empty = replace(report, checks=(), findings=()).to_dataframe(records)
    assert empty.empty
    assert tuple(empty.columns) == tuple(report.to_dataframe(records).columns) == kind.__struct_fields__


def test_an_unknown_table_is_refused(report, validation):
    with pytest.raises(KgevalError, match="Did you mean 'findings'"):
        report.to_dataframe("finding")
    with pytest.raises(KgevalError, match="there is no table 'checks'"):
        validation.to_dataframe("checks")


def test_a_query_result_goes_into_a_dataframe():
    with kgeval.QuerySession(data=EXAMPLE / "claims") as session:
        frame = session.run("SELECT ?a ?b ?c { VALUES (?a ?b ?c) { (<urn:x> 'Ana' UNDEF) } }").to_dataframe()
        assert frame.to_dict("records") == [{"a": "urn:x", "b": "Ana", "c": None}]
        assert session.run("ASK {}").to_dataframe().to_dict("records") == [{"boolean": True}]


def test_without_pandas_the_error_says_how_to_install_it(report, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(KgevalError, match="pip install pandas"):
        report.to_dataframe()
    assert "Score" in report._repr_html_()


def test_pandas_is_not_imported_until_it_is_needed():
    code = "import sys, kgeval; kgeval.Report, kgeval.QueryResult; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
