"""Files as people really save them are read as the clean file is, or refused with the cause."""

import json
import os
import unicodedata

import msgspec
import pytest
from support import EXAMPLE, claim, item, result, rules

import kgeval
from kgeval.errors import KgevalError
from kgeval.io.http.models import read_models
from kgeval.io.text import read_text
from kgeval.language.values.dates import parse_period, why_not_a_date
from kgeval.model.answers import QuestionSet
from kgeval.read.answers import read_answers
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.read.documents import read_documents
from kgeval.read.gold.suite import read_lexicon
from kgeval.read.gold.wiki import read_wiki_answers
from kgeval.read.registry import kind_of, read_gold
from kgeval.read.report import read_report
from kgeval.read.text2kgbench import is_ground_truth, read_sentences
from kgeval.read.wiki.pages import read_wiki

NAME = "Zoë’s café"
HEADER = "subject,predicate,object\n"
QUESTION = {"id": "1", "subject": "Q1", "relation": "owner", "ground_truth": {"Q2": [NAME]}}


def as_json(value, indent=1):
    return json.dumps(value, ensure_ascii=False, indent=indent) + "\n"


def claims_in(path):
    (submission,) = read_claim_inputs(path).submissions.values()
    return [msgspec.structs.replace(each, file="") for each in submission.claims], submission.findings


def claims_in_folder(path):
    return claims_in(path.parent)


def gold_in(path):
    gold = read_gold(path)
    return gold.gold if hasattr(gold, "gold") else gold.items


def wiki_in(path):
    path = path if path.suffix.lower() == ".json" else path.parent
    wiki = read_wiki(path)
    return kind_of(path), [msgspec.structs.replace(page, path=page.slug) for page in wiki.pages], wiki.findings


SAMPLES = {
    "claims.json": (as_json([claim("ex:ana owns ex:café", NAME)]), claims_in_folder),
    "claims.jsonl": (as_json(claim("ex:ana owns ex:café", NAME), None), claims_in_folder),
    "document.txt": (f"{NAME}\nopened.\n", lambda path: read_documents(path.parent)),
    "gold.yaml": (f"documents:\n  café:\n    claims:\n      - {{id: G1, s: {NAME}, p: in, o: Oslo}}\n", gold_in),
    "gold.json": (as_json({"documents": {"café": {"claims": [item(NAME, "in", "Oslo")]}}}), gold_in),
    "gold.csv": (f"{HEADER}{NAME},in,Oslo\n", gold_in),
    "gold.jsonl": (as_json({"head": NAME, "relation": "in", "tail": "Oslo"}, None), gold_in),
    "lexicon.yaml": ("# Café words\nsame:\n  - [owns, possède]\n", read_lexicon),
    "page.md": (f"---\naliases: [Café]\nupdated: 2026-03-04\n---\n# {NAME}\n- a.b: [[Zoë]] [DOC-01]\n", wiki_in),
    "export.json": (as_json({"about": {"v": 1}, "pages": [{"path": "café.md", "body": f"# {NAME}"}]}), wiki_in),
    "wiki-gold.json": (
        as_json({"expected_entities": [{"id": "E1", "name": NAME, "type": "place", "check": "page_type_correct"}]}),
        gold_in,
    ),
    "wiki-answers.json": (as_json({"Q1": NAME, "Q2": {"answer": NAME}}), read_wiki_answers),
    "items.jsonl": (as_json(QUESTION, None), gold_in),
    "answers.jsonl": (
        as_json({"subject": "Q1", "relation": "owner", "answer": NAME}, None),
        lambda path: [(each.subject, each.relation, each.texts) for each in read_answers(path)[0]],
    ),
    "kg-gen.json": (as_json({"edge_clusters": None, "relations": [[NAME, "in", "Oslo"]]}), claims_in_folder),
    "triples.tsv": (f"s\tp\to\n{NAME}\tin\tOslo\n", claims_in_folder),
    "triples.ndjson": (as_json({"Subject": NAME, "Predicate": "in", "Object": "Oslo"}, None), claims_in_folder),
    "relationships.csv": (f"source,target,description\nAna,Oslo,{NAME}\n", claims_in_folder),
    "graph.graphml": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml><key id="d" attr.name="description"/>\n'
        f'<graph><edge source="Zoë" target="Oslo"><data key="d">{NAME}</data></edge></graph></graphml>',
        claims_in_folder,
    ),
    "data.ttl": (f'@prefix ex: <http://example.org/> .\nex:café ex:name "{NAME}" .\n', claims_in_folder),
    "data.jsonld": (as_json({"@id": "http://example.org/a", "http://example.org/name": NAME}), claims_in_folder),
    "data.rdf": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ex="http://example.org/">\n'
        f'<rdf:Description rdf:about="&ex;a"><ex:name>{NAME}</ex:name></rdf:Description></rdf:RDF>',
        claims_in_folder,
    ),
    "sentences.jsonl": (
        as_json({"id": "a", "triples": [{"sub": NAME, "rel": "in", "obj": "Oslo"}], "sent": NAME}, None),
        lambda path: is_ground_truth(path) and read_sentences(path),
    ),
    "models.yaml": ("models:\n  café:\n    model: x\n    sampling: {temperature: 0.2}\n", read_models),
}
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "cr": lambda text: text.replace("\n", "\r"),
    "nfd": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_reader_however_and_wherever_the_file_was_saved(write, name):
    text, read = SAMPLES[name]
    clean = read(write(f"clean/{name}", text))
    assert "caf\xe9" in repr(clean).lower() or "possède" in repr(clean)
    stem, suffix = name.split(".")
    for how, save in SAVED_AS.items():
        folder = f"My cafe\u0301 files ({how})"
        for stray in (".DS_Store", f"._{name}", f"~${name}", "Thumbs.db", f"__MACOSX/{name}"):
            write(f"{folder}/{stray}", b"\0\5\26\7\xff")
        assert read(write(f"{folder}/{stem}.{suffix.upper()}", save(text))) == clean, how


@pytest.mark.parametrize("name", [name for name in SAMPLES if "json" in name])
def test_accents_as_json_escapes(write, name):
    text, read = SAMPLES[name]
    escaped = "".join(json.dumps(each)[1:-1] if each > "~" else each for each in unicodedata.normalize("NFD", text))
    assert read(write(f"escaped/{name}", escaped)) == read(write(f"clean/{name}", text))


def test_a_report_that_powershell_redirected(write):
    report = kgeval.check(EXAMPLE / "claims" / "tove.json")
    assert read_report(write("report.json", msgspec.json.encode(report).decode().encode("utf-16"))) == report


@pytest.mark.parametrize("text", ["café", "£5 each.", "„Fuß“ 12"])
def test_short_windows_text_is_not_taken_for_utf_16(write, text):
    assert read_text(write("d.txt", text.encode("cp1252"))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_file_whose_first_accent_comes_late(write, encoding):
    text = "plain words\n" * 50_000 + "Zoë is here"
    assert read_text(write("d.txt", text.encode(encoding))) == text


def test_ascii_with_colour_codes_is_text(write):
    assert read_text(write("d.txt", "\x1b[32mAna\x1b[0m")) == "\x1b[32mAna\x1b[0m"


@pytest.mark.parametrize("stored", [b"caf\xe9", b"cafe\xcc\x81"])
def test_a_page_name_in_any_encoding(write, tmp_path, stored):
    try:
        write(os.fsdecode(b"w/" + stored + b"/" + stored + b".md"), "Text.")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert [(page.path, page.title) for page in read_wiki(tmp_path / "w").pages] == [("café/café.md", "café")]


CLEAN_TABLE = (
    "subject,predicate,object,confidence,valid_from,negated\n"
    'Kiln,cost,12500.5,0.9,2026-03-14,false\nKiln,weighs,1.250 kg,1,,true\nKiln,in,"Oslo, Norway",1,,\n'
)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nKiln facts;;\n\n Subject ;PREDICATE;Object;Confidence;Valid From;Negated;;\n"
        "Kiln;cost;12.500,5;0,9;14.03.2026;FALSE\n;;;\nKiln;weighs;1,250 kg;1;;TRUE\nKiln;in;Oslo, Norway;1\n",
        "object\tsubject\tpredicate\tconfidence\tfrom\tnot\n12500,5\tKiln\tcost\t0,9\t3/14/2026\tno\n"
        "1,250 kg\tKiln\tweighs\t1\t\tyes\nOslo, Norway\tKiln\tin\t1\n",
        CLEAN_TABLE.replace(",", ";").replace("Oslo;", "Oslo,"),
        CLEAN_TABLE.replace(",", ", ").replace(",  ", ", "),
        CLEAN_TABLE.replace("false\n", "false\n" + CLEAN_TABLE.partition("\n")[0] + "\n"),
    ],
    ids=["german", "tabs", "semicolons and points", "spaces", "header twice"],
)
def test_tables(write, text):
    def facts(path):
        gold = [
            (each.s, each.p, each.o, each.negated, parse_period(each.valid_from or "")) for each in table_gold(path)
        ]
        return gold, [msgspec.structs.replace(each, line=None) for each in claims_in(path)[0]]

    assert facts(write("saved/d.csv", text)) == facts(write("d.csv", CLEAN_TABLE))


def table_gold(path):
    return gold_in(path).documents["d"].claims


def test_table_gold_keeps_its_times_flags_and_quotes(write):
    (fact,) = table_gold(write("d.csv", "s,p,o,from,to,not,quote\nAna,owns,Kiln,2020,2024-03,yes,She sold it\n"))
    assert (fact.valid_from, fact.valid_to, fact.negated, fact.quote) == ("2020", "2024-03", True, "She sold it")


@pytest.mark.parametrize("keys", [("s", "p", "o"), ("subject", "relation", "object")])
def test_json_lines_gold_is_triples_unless_it_is_questions(write, keys):
    row = dict(zip(keys, ("Ana", "owns", "Kiln"), strict=True))
    assert [each.o for each in table_gold(write("d.jsonl", [row]))] == ["Kiln"]
    for name in ("items.jsonl", "items.json"):
        assert isinstance(read_gold(write(name, [{"icl_examples": "Q: A\n" * 2000, **row, **QUESTION}])), QuestionSet)


def test_graphrag_csv_with_a_long_document(write, tmp_path):
    write("out/relationships.csv", "source,target\nA,B\n")
    write("out/documents.csv", f"id,title,text\nd1,kiln.txt,{'word ' * 40_000}\n")
    write("out/text_units.csv", "id,document_ids\nu1,['d1']\n")
    write("out/covariates.csv", "subject_id,type,object_id,text_unit_id\nA,OWNS,B,u1\n")
    inputs = read_claim_inputs(tmp_path / "out")
    assert (list(inputs.submissions), len(inputs.documents["kiln"].text)) == (["kiln"], 200_000)


def test_two_files_for_one_document_are_both_read(write, tmp_path):
    write("out/d.csv", f"{HEADER}Ana,owns,Kiln\n")
    write("out/d.tsv", "s\tp\to\nBo\towns\tLoom\n")
    assert len(claims_in(tmp_path / "out")[0]) == 2


def test_sampling_values_keep_their_types(write):
    path = write("m.yaml", "models: {a: {model: x, sampling: {p: 1e-3, q: .5, n: 7, stop: [NO, '1'], on: True}}}")
    assert read_models(path)["a"].sampling == {"p": 0.001, "q": 0.5, "n": 7, "stop": ["NO", "1"], "on": True}


def test_keys_of_answers_in_another_case(write):
    assert read_wiki_answers(write("a.json", {"Q1": {"Answer": "Ana"}}))["Q1"].answer == "Ana"
    (answer,), _ = read_answers(write("a.jsonl", [{"Subject": "Q1 ", "Relation": " owner", "Answer": "Ana"}]))
    assert (answer.subject, answer.relation, answer.texts) == ("Q1", "owner", ("Ana",))


def test_a_page_copied_from_the_web(write):
    (page,) = read_wiki(write("page.md", "#\u00a0Kiln\n-\u00a0a.b:\u00a01")).pages
    assert (page.title, [fact.value for fact in page.facts]) == ("Kiln", ["1"])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("23/04/2026 14:30", "2026-04-23T14:30:00Z"),
        ("4/23/2026 12:30:05 AM", "2026-04-23T00:30:05Z"),
        ("2026-04-23 02:30 PM", "2026-04-23T14:30:00Z"),
        ("2026-04-23 9:05", "2026-04-23T09:05:00Z"),
        ("Thu, 23 Apr 2026 14:30:00 GMT", "2026-04-23T14:30:00Z"),
        ("03.04.2026", "2026-04-03"),
        ("2026\u201104\u201123", "2026-04-23"),
    ],
)
def test_date_spellings(written, meant):
    assert str(parse_period(written)) == meant


@pytest.mark.parametrize(
    ("written", "cause"),
    [("03/04/2026 09:30", "day or the month"), ("4/23/26", "two digits"), ("46135", "spreadsheet's number")],
)
def test_dates_that_are_not_guessed(written, cause):
    assert parse_period(written) is None
    assert cause in why_not_a_date(written)


@pytest.mark.parametrize(
    ("name", "content", "read", "said"),
    [
        ("d.txt", "Zoë and ".encode() + "Zoë.".encode("cp1252"), read_text, "not text in one of UTF-8"),
        ("d.txt", b"one\ntwo\0\n\n", read_text, "d.txt:2: has a NUL byte"),
        ("g.csv", "s;p;o\nKiln;cost;12,000\n", read_gold, "g.csv:2: '12,000' is ambiguous"),
        ("g.csv", "s;p;o\nKiln;cost;€12.000\n", claims_in, "Write 12000 or 12.0000"),
        ("g.csv", f"{HEADER}Kiln,opened,03/04/2026\n", read_gold, "g.csv:2: '03/04/2026' is ambiguous"),
        ("g.csv", "s,p,o,from\nAna,owns,Kiln,03/04/2026\n", read_gold, "the day or the month could come first"),
        ("g.csv", "s,p,o,not\nAna,owns,Kiln,WAHR\n", read_gold, "Write true or false"),
        ("g.csv", "s,p,o,h\nAna,owns,Kiln,true\n", read_gold, "g.csv:2: this row is a hypothesis"),
        ("g.csv", "s,p,o,doc\nAna,owns,Kiln,d\nBo,owns,Loom,\n", read_gold, "g.csv:3: only some rows name"),
        ("g.csv", "s,p,o,quote,Quote\nAna,owns,Kiln,a,b\n", read_gold, "the column 'quote' twice"),
        ("g.yaml", "documents: {d: {claims: [{id: G1, s: a, p: b, o: 12,5}]}}", read_gold, "a comma cuts '5' off"),
        ("g.yaml", "DOCUMENTS: {}", read_gold, "Did you mean 'documents'?"),
        ("g.yaml", "name: a\nnotes: \x1b[0m", read_gold, "g.yaml:2: is not valid YAML"),
        ("g.json", '```json\n{"documents": {}}\n```', read_gold, "Remove the code fence"),
        ("g.json", '{"documents": {},\n}', read_gold, "Remove the comma"),
        ("g.json", '{\n// mine\n"documents": {}}', read_gold, "Remove the comment"),
        ("g.json", "{“documents”: {}}", read_gold, "straight double quotes"),
        ("g.json", '{"name": "a",\n"name": "b"}', read_gold, "g.json:2: has the key 'name' twice"),
        ("g.json", "", read_gold, "is empty"),
        ("g.json", as_json([QUESTION], None)[:-2] + ',\n{"subject": "Q3"}]', read_gold, "g.json:2: this is not an"),
        ("d.json", '[{"s": "ex:a", "p": "b", "o": 1, "c": 0,9}]', claims_in, "with a decimal point"),
        ("r.json", '{"schema": 1,\n', read_report, "r.json:2: is not valid JSON"),
        ("a.json", '{"Q1": {"text": "Ana"}}', read_wiki_answers, "the key 'answer' is missing"),
        ("w.json", '{"pages": [{"path": "a", "body": ["x"]}]}', read_wiki, "body is not one text"),
        ("m.yaml", "models: {a: {model: x, sampling: {temperature: 0,2}}}", read_models, "decimal comma"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_cause(write, name, content, read, said):
    with pytest.raises(KgevalError) as error:
        read(write(name, content))
    assert said in str(error.value)


def test_a_claims_file_and_its_document_named_in_windows_1252(write, tmp_path):
    write("claims/caf\udce9.json", [claim("ex:ana owns ex:kiln", "Ana owns Kiln")])
    write("docs/café.txt", "Ana owns Kiln.")
    report = kgeval.check(tmp_path / "claims", docs=tmp_path / "docs")
    assert ({check["document"] for check in report.to_dict()["checks"]}, report.score) == ({"café"}, 100)


def test_spaces_round_a_name_are_dropped_with_a_finding(grade):
    report = grade([claim((" ex:ana ", " owns ", "ex:kiln\u00a0"), "x")], {"claims": [item("Ana", "owns", "Kiln")]})
    assert (result(report, "G1").outcome, rules(report)) == ("pass", ["field_repaired"] * 3)


def test_an_ambiguous_date_in_a_claim_names_its_cause(grade):
    report = grade([claim(("ex:ana", "bornOn", "03/04/2026"), "x")], {"claims": [item("Ana", "bornOn", "2026-04-03")]})
    assert "the day or the month could come first" in result(report, "G1").message
    assert rules(report) == ["date_ambiguous"]


def test_table_gold_can_be_linted(write, tmp_path):
    gold = write("gold.csv", "document,subject,predicate,object\nd,Ana,wrote,Clay: a life\nd,Ana,owns,Mill\n")
    write("docs/d.txt", "Ana wrote Clay: a life.")
    assert ["Mill" in each.message for each in kgeval.lint_gold(gold, docs=tmp_path / "docs")] == [True]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_options_in_pyproject(cli, write, tmp_path, monkeypatch, encoding):
    write("pyproject.toml", '[tool.kgeval]\r\ndocs = "caf\u00e9 notes"\r\n'.encode(encoding))
    write("café notes/d.txt", "Ana owns Kiln.")
    monkeypatch.chdir(tmp_path)
    assert "anchor_not_found" in cli("check", write("d.json", [claim("ex:ana owns ex:kiln", "Ana sold it")])).stdout


def test_an_amount_with_its_currency_after_it_is_a_value(write):
    table = write("prices.csv", "subject;predicate;object\nkiln;price;250.000,50 €\nmill;price;12,5 EUR\n")
    rows = kgeval.query("SELECT ?o { ?s ex:price ?o FILTER isLiteral(?o) } ORDER BY ?s", data=table).rows
    assert [row[0].value for row in rows] == ["250000.50 €", "12.5 EUR"]


@pytest.mark.parametrize(
    ("written", "wanted"),
    [("12 400", "12400"), ("12\u00a0400", "12400"), ("1 250,50", "1250.5"), ("4,5 Mio. €", "€4500000")],
)
def test_grouped_and_scaled_numbers_in_a_table(write, written, wanted):
    table = write("d.csv", f"subject;predicate;object\nKiln;price;{written}\n")
    gold = write("gold.json", {"documents": {"d": {"claims": [item("Kiln", "price", wanted)]}}})
    assert result(kgeval.check(table, gold), "G1").outcome == "pass"


def test_a_misspelt_column_is_named(cli, write):
    table = write("d.csv", "Subject,Predicate,Object,Negatd,Remark\nAna,owns,Kiln,true,\n")
    assert cli("check", table).stderr.count("is not read. Did you mean 'negated'?") == 1
