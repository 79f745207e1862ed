"""Sources that are not plain text files at the top of a folder."""

import json
import zipfile

import docx
import pyarrow
import pyarrow.parquet
import pytest
from fpdf import FPDF
from support import claim, failed, rules

import kgeval
from kgeval.api.check import evaluate
from kgeval.model.evaluation import Keep
from kgeval.read.sources import docx as docx_reader
from kgeval.read.sources import pdf as pdf_reader

REVENUE = "Orla reported revenue of $5.2 million"
WRONG = claim(("ex:orla", "revenue", "$9.2 million"), REVENUE)
RIGHT = claim(("ex:orla", "revenue", "$5.2 million"), REVENUE)


@pytest.fixture
def pdf(tmp_path):
    def save(*pages, password=None, footer="Page {} of 9"):
        document = FPDF()
        document.set_font("helvetica")
        for number, page in enumerate(pages, 1):
            document.add_page()
            document.rect(5, 5, 20, 20)
            if page:
                document.multi_cell(0, 8, f"Annual report\n{page}\n{footer.format(number)}")
        if password:
            document.set_encryption(owner_password=password, user_password=password)
        (tmp_path / "docs").mkdir(exist_ok=True)
        document.output(tmp_path / "docs" / "d.pdf")
        return tmp_path / "docs"

    return save


def assessed(claims, docs):
    return evaluate({"d": claims}, docs=docs, keep=Keep.CLAIMS).input.claims["d"]


def test_a_wrong_number_is_caught_against_a_pdf_with_its_page(cli, pdf, write):
    docs = pdf("The year was calm.", f"Much was sold. {REVENUE}.", "That is all.")
    claims = write("d.json", [WRONG])
    (finding,) = json.loads(cli("check", claims, "--docs", docs, "--format", "json").stdout)["findings"]
    assert (finding["rule"], finding["evidence"]["page"]) == ("claim_contradicted", 2)
    for form in ("table", "markdown", "html"):
        assert "page 2" in cli("check", claims, "--doc", docs / "d.pdf", "--format", form).stdout


@pytest.mark.parametrize("footer", ["Page {} of 9", "{}", "reports.test/2026 {}/9", "Chapter 2: Sales {}"])
def test_a_quote_survives_hyphens_ligatures_and_a_page_break(pdf, footer):
    docs = pdf(
        "The year was calm. Ana Hal-\nvorsen owns the", "first Kiln. It is manu-\nfactured by Orla.", footer=footer
    )
    owns = claim("ex:ana-halvorsen owns ex:kiln", "Ana Halvorsen owns the \ufb01rst Kiln")
    made = claim("ex:kiln manufacturedBy ex:orla", "It is manufactured by Orla")
    first, second = assessed([owns, made], docs)
    assert (first.anchor.status, first.support.verdict, first.support.evidence.page) == ("exact", "supported", 1)
    assert (second.anchor.status, second.support.is_flagged) == ("exact", False)


def test_layout_is_no_licence_for_another_number(pdf):
    (found,) = assessed([claim(("ex:orla", "staff", 1020), "Orla has 1020 staff")], pdf("Orla has 10-20 staff."))
    assert found.anchor.status == "not_found"


@pytest.mark.parametrize(("cause", "options"), [("scan", {}), ("encrypted", {"password": "x"}), ("can't be read", {})])
def test_claims_on_a_pdf_with_no_text_are_unverified(pdf, cause, options):
    docs = pdf("" if cause == "scan" else REVENUE, **options)
    if cause == "can't be read":
        (docs / "d.pdf").write_bytes(b"%PDF-1.7 and no more")
    report = kgeval.check({"d": [WRONG]}, docs=docs)
    assert rules(report) == ["source_unreadable"] and cause in report.findings[0].message
    assert (report.metrics["support"]["unverified"], failed(report)) == (1, set())


def test_a_web_page_is_its_text_without_scripts_and_menus(write):
    page = """<html><head><script>let a = "Bo owns Tove"</script></head><body><nav>Bo owns Tove</nav><h1>Orla</h1>
    <p>Orla reported   <b>revenue</b>
    of&nbsp;&#36;5.2 million.</p>
    <table><tr><th>Site</th><th>Staff</th></tr><tr><td><p>Kiln</p></td><td>40</td></tr></table>"""
    claims = [RIGHT, WRONG, claim(("ex:kiln", "staff", 40)), claim("ex:bo owns ex:tove")]
    found = assessed(claims, write("docs/web/d.html", page).parents[1])
    assert [each.support.verdict for each in found] == ["supported", "contradicted", "supported", "unsupported"]
    assert found[0].anchor.status == "exact"


@pytest.fixture
def word_file(tmp_path):
    document = docx.Document()
    document.add_heading("Orla")
    document.add_paragraph(f"{REVENUE}.")
    for cell, text in zip(document.add_table(2, 2)._cells, ["Site", "Staff", "Kiln", "40"], strict=True):
        cell.text = text
    document.save(tmp_path / "d.docx")
    return tmp_path / "d.docx"


def test_a_word_document_with_a_table(word_file):
    claims = [RIGHT, claim(("ex:kiln", "staff", 40)), claim(("ex:kiln", "staff", 41))]
    found = assessed(claims, word_file.parent)
    assert [each.support.verdict for each in found] == ["supported", "supported", "contradicted"]


def test_a_word_document_that_unpacks_past_the_limit_is_refused(word_file, monkeypatch):
    monkeypatch.setattr(docx_reader, "MAX_UNPACKED_BYTES", 2_000_000)
    with zipfile.ZipFile(word_file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/padding.xml", " " * 2_000_000)
    with pytest.raises(kgeval.KgevalError, match="once it is unpacked"):
        assessed([RIGHT], word_file.parent)


def test_a_pdf_of_too_many_pages_is_refused(pdf, monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_PDF_PAGES", 1)
    with pytest.raises(kgeval.KgevalError, match="more than 1 pages"):
        assessed([RIGHT], pdf("One.", "Two."))


@pytest.mark.parametrize("name", ["docs.jsonl", "docs.csv", "docs.parquet"])
def test_documents_as_the_rows_of_one_file(write, tmp_path, name):
    rows = [{"id": "other", "text": "Nothing."}, {"id": "d", "text": f"{REVENUE}."}]
    if name.endswith("parquet"):
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / name)
    else:
        write(name, rows if name.endswith("jsonl") else f'ID,Text\nother,Nothing.\nd,"{REVENUE}."\n')
    assert [each.support.verdict for each in assessed([RIGHT, WRONG], tmp_path / name)] == ["supported", "contradicted"]


def test_two_texts_with_one_id_are_refused(write):
    with pytest.raises(kgeval.KgevalError, match="two texts with the id d"):
        assessed([RIGHT], write("docs.jsonl", [{"id": "d", "text": "One."}, {"id": "d", "text": "Two."}]))


def test_namesakes_in_nested_folders_go_by_their_paths(write, tmp_path):
    write("docs/2025/d.txt", f"{REVENUE}.")
    write("docs/2026/d.txt", "Orla reported revenue of $9.2 million.")
    rows = [
        {"subject": "Orla", "predicate": "revenue", "object": "$5.2 million", "document": f"{year}/d"}
        for year in (2025, 2026)
    ]
    report = kgeval.check(write("t.json", rows), docs=tmp_path / "docs")
    assert [each.document for each in report.findings if each.rule == "claim_contradicted"] == ["2026/d"]


def test_a_pdfs_table_keeps_its_columns(tmp_path):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=11)
    with pdf.table() as table:
        for row in ("Action,Work hours,Parts cost", "Pin replacement,10,$3200", "Bushing replacement,4,$610"):
            table.row(row.split(","))
    pdf.output(tmp_path / "notice.pdf")
    claims = [("Pin replacement", "work hours", "10"), ("Bushing replacement", "parts cost", "$3200")]
    findings = kgeval.check(claims, doc=tmp_path / "notice.pdf").findings
    flagged = [(each.line, each.message) for each in findings if each.rule.startswith("claim_")]
    assert flagged == [(2, "The table has $610 under Parts cost, not $3200.")]
