"""Input past a limit is refused with its place, and no reader leaves the folder that it was given."""

import json
import os
import threading
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from support import EXAMPLE, ROOT, claim, item, rules

import kgeval
from kgeval import limits
from kgeval.errors import KgevalError
from kgeval.io import text
from kgeval.io.http.models import read_models
from kgeval.io.syntax import rdf_files
from kgeval.language.mentions import cites
from kgeval.model.output.report import to_json
from kgeval.read.claims.files import read_claims
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.read.documents import read_documents
from kgeval.read.importers import parquet
from kgeval.read.registry import read_gold
from kgeval.read.wiki.pages import read_wiki

ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
DEEP_ALIASES = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} {'[' * 50}*a{n - 1}{']' * 50}\n" for n in range(1, 30))
ENTITIES = '<!DOCTYPE r [<!ENTITY e0 "ha">\n{}]>'.format(
    "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
)
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'
TRIPLE_TERMS = f"<a:a> <a:b> {'<<( <a:a> <a:b> ' * 100}<a:c>{' )>>' * 100} ."


def refusal(read, path):
    with pytest.raises(KgevalError) as error:
        read(path)
    assert error.value.file and error.value.remedy
    return str(error.value)


@pytest.mark.parametrize(
    ("name", "read", "limit"),
    [
        ("d.jsonl", read_claim_inputs, limits.MAX_FILE_BYTES),
        ("gold.json", read_gold, limits.MAX_FILE_BYTES),
        ("page.md", read_wiki, limits.MAX_PAGE_BYTES),
        ("models.yaml", read_models, limits.MAX_CONFIG_BYTES),
    ],
)
def test_size(write, name, read, limit):
    path = write(name, "")
    os.truncate(path, limit + 1)
    assert limits.too_large(limit) in refusal(read, path)
    path.unlink()
    assert f"{limit // limits.MEGABYTE:,} MB" in (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content", "read", "said"),
    [
        ("gold.yaml", ALIASES, read_gold, "gold.yaml:7: has aliases that expand"),
        ("gold.yaml", f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 2000}]", read_gold, "aliases that expand"),
        ("gold.yaml", DEEP_ALIASES, read_gold, limits.TOO_DEEP),
        ("gold.yaml", "[" * 100_000, read_gold, limits.TOO_DEEP),
        ("gold.json", '{"a":\n' + "[" * 64 + "]" * 64 + "}", read_gold, f"gold.json:2: {limits.TOO_DEEP}"),
        ("items.jsonl", '{"a":' * 100_000, read_gold, limits.TOO_DEEP),
        ("d.jsonld", "[" * 900 + "]" * 900, read_claim_inputs, limits.TOO_DEEP),
        ("d.json", f'[{{"s": {"[" * 600}{"]" * 600}}}]', read_claim_inputs, limits.TOO_DEEP),
        ("d.nt", TRIPLE_TERMS, read_claim_inputs, limits.TOO_DEEP),
        ("d.rdf", RDF.format("<a>" * 2000), read_claim_inputs, "1,000 elements deep"),
        ("d.rdf", ENTITIES + RDF.format("&e11;"), read_claim_inputs, "d.rdf:2: declares an XML entity"),
        ("d.rdf", ENTITIES + RDF.format("&e11;"), kgeval.validate, "declares an XML entity"),
        ("d.graphml", ENTITIES + "<graphml>&e11;</graphml>", read_claim_inputs, "declares an XML entity"),
        ("d.rdf", '<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]>', read_claim_inputs, "declares an XML entity"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_nesting_and_expansion(write, name, content, read, said):
    assert said in refusal(read, write(name, content))


def test_streamed_rdf(write, monkeypatch):
    monkeypatch.setattr(rdf_files, "_STREAMED_FROM", 0)
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert read_claim_inputs(write("d.nt", "<a:a> <a:b> <a:c> .".encode(encoding))).count == 1
    assert limits.TOO_DEEP in refusal(read_claim_inputs, write("d.nt", TRIPLE_TERMS))


def test_parquet(tmp_path, monkeypatch):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 3000, ["x" * limits.MEGABYTE])
    table = pyarrow.table({"source": repeated, "target": ["b"] * 3000})
    pyarrow.parquet.write_table(
        table, tmp_path / "relationships.parquet", dictionary_pagesize_limit=2**24, store_schema=False
    )
    assert "once it is unpacked" in refusal(read_claim_inputs, tmp_path)
    monkeypatch.setattr(parquet, "MAX_PARQUET_VALUES", 5000)
    assert "more than 5,000 values" in refusal(read_claim_inputs, tmp_path)


@pytest.mark.parametrize(
    ("page", "rule"),
    [
        ("x" * (limits.MAX_PAGE_BYTES + 1), "page_unreadable"),
        ("- " * 70 + "a.b: 1", "page_unreadable"),
        ("    - " * 2000 + "a.b: 1", "page_unreadable"),
        ("a.b: " + "word " * 2000, "fact_unreadable"),
        (f"---\n{ALIASES}---\n", "front_matter_invalid"),
    ],
    ids=["size", "lists", "outlines", "fact", "aliases"],
)
def test_a_page_past_a_limit_is_a_finding(write, tmp_path, page, rule):
    write("w/bad.md", page)
    write("w/good.md", "a.b: 1\n\n" + "Long prose is no fault. " * 500)
    wiki = read_wiki(tmp_path / "w")
    assert {(each.rule, each.file) for each in wiki.findings} == {(rule, "bad.md")}
    assert len(wiki.pages[1].facts) == 1


def test_devices_and_pipes(tmp_path, monkeypatch):
    assert "is a device" in refusal(kgeval.check, Path("/dev/zero"))
    os.mkfifo(tmp_path / "d.json")
    assert "is a pipe that gave nothing" in refusal(kgeval.check, tmp_path / "d.json")
    assert "is a pipe or a device" in refusal(kgeval.check, tmp_path)

    def through_a_pipe(content):
        reading, writing = os.pipe()
        writer = threading.Thread(target=lambda: (os.write(writing, content), os.close(writing)))
        writer.start()
        try:
            return read_claim_inputs(Path(f"/dev/fd/{reading}"))
        finally:
            writer.join()
            os.close(reading)

    claims = (EXAMPLE / "claims" / "tove.json").read_bytes()
    assert through_a_pipe(claims).count == read_claim_inputs(EXAMPLE / "claims" / "tove.json").count
    monkeypatch.setattr(text, "MAX_PIPE_BYTES", 100)
    assert "is a pipe that is larger" in refusal(through_a_pipe, claims)


@pytest.mark.parametrize(
    ("name", "read"), [("d.json", read_claims), ("d.txt", read_documents), ("relationships.csv", read_claim_inputs)]
)
def test_a_link_may_not_leave_its_folder(write, tmp_path, name, read):
    content = "source,target\na,b\n" if name.endswith("csv") else [claim("ex:a owns ex:b")]
    link = write("folder/inner/kept", content).parent.with_name(name)
    link.symlink_to(write("elsewhere", content))
    assert f"{name}: is a link that leads out of its folder" in refusal(read, link.parent)
    link.unlink()
    link.symlink_to("inner/kept")
    (tmp_path / "shortcut").symlink_to(link.parent)
    assert read(tmp_path / "shortcut")
    (link.parent / "inner/kept").unlink()
    assert "is a broken link" in refusal(read, link.parent)


def test_a_wiki_reads_nothing_outside_it(write, tmp_path):
    outside = write("private/secret.md", "# Secret\na.b: 1")
    folder = write("w/index.md", "[[../private/secret]] [it](../private/secret.md)").parent
    (folder / "page.md").symlink_to(outside)
    (folder / "more").symlink_to(outside.parent)
    (folder / "loop").symlink_to(folder)
    report = kgeval.check(folder)
    assert (report.counts.pages, report.counts.claims, "red_link" in rules(report)) == (1, 0, True)
    assert [each.file for each in report.findings if each.rule == "page_unreadable"] == ["more", "page.md"]


def test_a_slug_is_never_a_path(write):
    write("secret.txt", "Ana owns Kiln.")
    write("suite/corpus/d.txt", "Nothing.")
    gold = write("suite/gold.yaml", {"documents": {"../../secret": {"claims": [item("Ana", "owns", "Kiln")]}}})
    claims = write("d.json", [claim("ex:ana owns ex:kiln", "Ana owns Kiln", doc="../../secret")])
    assert "has no document for the gold of '../../secret'" in refusal(lambda path: kgeval.check(path, gold), claims)


def test_a_model_that_repeats_itself_inside_one_claim(grade):
    looped = [("ex:ana", "owns" + "Really" * 20_000, "k" * 100_000), ("ex:ana", "owns", "1," * 50_000)]
    claims = [claim(triple, "x" + " " * 100_000 + "y") for triple in looped] + [
        claim("ex:ana owns ex:kiln", "Ana owns")
    ]
    report = grade(claims, {"claims": [item("Ana", "owns", "Kiln")]}, "Ana owns Kiln. It is hot. It is old.")
    assert (report.counts.claims, report.checks[0].outcome) == (3, "pass")


def test_a_page_of_open_brackets(write):
    report = kgeval.check(write("w/page.md", "# Kiln\n" + "[[" * 50_000).parent)
    assert [(each.line, "brackets open" in each.message) for each in report.findings if each.severity == "error"] == [
        (2, True)
    ]


def test_huge_numbers_in_a_report_and_a_citation(write):
    report = json.loads(to_json(kgeval.check(EXAMPLE / "claims", EXAMPLE)))
    before = write("before.json", report)
    report["checks"][0]["earned"] = 1e308
    with pytest.raises(kgeval.KgevalError, match="more points than any can have"):
        kgeval.compare(before, write("after.json", report))
    assert cites(f"[DOC-0{'7' * 5000}]", f"DOC-{'7' * 5000}")
