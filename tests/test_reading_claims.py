import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import claim, item, result, rules

import kgeval
from kgeval.errors import KgevalError
from kgeval.read.claims.files import read_claims

C = '{"s":"ex:ana","p":"owns","o":"ex:kiln","a":"Ana owns Kiln","c":1}'
D = '{"s":"ex:bo","p":"owns","o":"ex:loom","a":"Bo owns Loom","c":1}'


def read(write, text, name="d.json"):
    (submission,) = read_claims(write(name, text)).values()
    return submission


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"[{C}]", []),
        (f"```json\n[{C}]\n```", ["code_fence"]),
        (f'<think>try [{{"s":"ex:draft","p":"x","o":1}}]</think>\n```\n[{C}]\n```', ["code_fence", "reasoning_block"]),
        (f"Found [1] claim:\n```json\n[{C}]", ["code_fence", "surrounding_text"]),
        (f"Here you are: [{C}] Anything else?", ["surrounding_text"]),
        (f'[{C},{{"s":"ex:kiln","p":"budget","o":12', ["truncated"]),
        (f"[{C},]", ["json_repaired"]),
        (f"[{C.replace(chr(34), chr(39))}]", ["json_repaired"]),
        (f'{{"claims": [{C}]}}', ["wrapped_array"]),
        (C, ["not_an_array"]),
        (f'[{C[:-1]}, "why": "because"}}]', ["unknown_key"]),
    ],
)
def test_replies_as_models_give_them(write, text, found):
    submission = read(write, text)
    assert [str(each) for each in submission.claims] == ["ex:ana owns ex:kiln"]
    assert sorted({finding.rule for finding in submission.findings}) == found


@pytest.mark.parametrize(
    "bad",
    ['{"s":"ex:x","p":"owns"}', '{"s":"ex:x","p":"says","o": oops ?}', "17", '{"s":"ex:x","p":"p","o":[1]}'],
)
def test_a_bad_claim_keeps_its_neighbours(write, bad):
    submission = read(write, f"[\n{C},\n{bad},\n{D}\n]")
    assert [(each.subject.text, each.line) for each in submission.claims] == [("ex:ana", 2), ("ex:bo", 4)]
    assert [(finding.rule, finding.file, finding.line) for finding in submission.findings] == [
        ("claim_unreadable", "d.json", 3)
    ]


def test_a_second_array_in_a_wrapper_is_not_lost_in_silence(write):
    submission = read(write, f'{{"facts": [{C}], "more": [{D}]}}')
    assert [each.rule for each in submission.findings if "'more'" in each.message] == ["claim_unreadable"]


def test_no_cut_ever_completes_a_value(write):
    whole = f'[{C},{{"s":"ex:kiln","p":"budget","o":12000,"a":"a budget of 12000"}}]'
    for length in range(len(C) + 1, len(whole) - 1):
        submission = read(write, whole[:length])
        assert [each.predicate for each in submission.claims] == ["owns"]
        assert "truncated" in {finding.rule for finding in submission.findings}


@pytest.mark.parametrize("text", ["", "I could not find any claims.", f"<think>maybe [{C}]", '[{"s":"ex:a","p":"b"'])
def test_nothing_readable_exits_2_with_the_place(cli, write, text):
    outcome = cli("check", write("d.json", text))
    assert outcome.exit_code == 2
    assert "d.json" in outcome.stderr
    assert not outcome.stdout


def test_an_unreadable_document_fails_only_its_own_checks(write, tmp_path):
    gold = {"claims": [item("Ana", "owns", "Kiln")], "traps": [{"id": "F1", "p": "sold"}]}
    write("gold.yaml", {"documents": {"good": gold, "bad": gold, "absent": gold}})
    write("claims/good.json", f"[{C}]")
    write("claims/bad.json", "Sorry, I can't help with that.")
    report = kgeval.check(tmp_path / "claims", tmp_path)
    assert {check.document for check in report.checks if check.outcome == "pass"} == {"good"}
    assert report.dimensions["coverage"].possible == 3
    assert {"document_unreadable", "claims_missing"} <= set(rules(report))


@pytest.mark.parametrize(
    "rows",
    [
        [{"slug": "a", "claims": [json.loads(C)]}, {"slug": "b", "claims": [json.loads(D)]}],
        [{**json.loads(C), "doc": "a"}, {**json.loads(D), "doc": "b"}],
        [{"slug": "a", "claims": f"```json\n[{C}]\n```"}, {"slug": "b", "claims": f"[{D}]"}],
    ],
)
def test_json_lines(write, rows):
    submissions = read_claims(write("all.jsonl", rows))
    assert {slug: [(each.subject.text, each.line) for each in found.claims] for slug, found in submissions.items()} == {
        "a": [("ex:ana", 1)],
        "b": [("ex:bo", 2)],
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(write, encoding):
    text = json.dumps([claim("ex:zoë owns ex:café", "Zoë owns the café")], ensure_ascii=False)
    assert str(read(write, text.encode(encoding)).claims[0]) == "ex:zoë owns ex:café"


def test_a_repair_costs_hygiene_and_nothing_else(grade):
    gold, text = {"claims": [item("Ana", "owns", "Kiln")]}, "Ana owns Kiln."
    clean, fenced = grade(f"[{C}]", gold, text), grade(f"```json\n[{C}]\n```", gold, text)
    assert result(fenced, "G1").outcome == "pass"
    assert fenced.dimensions["hygiene"].earned < clean.dimensions["hygiene"].earned


PIECES = st.sampled_from(
    [C, D, "[", "]", "{", "}", ",", '"', ":", "\n", "```", "<think>", "</think>", "\\", "'", "x", "1"]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=14).map("".join))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzz.json"
    path.write_text(text)
    try:
        submissions = read_claims(path)
    except KgevalError as error:
        assert error.file
    else:
        assert {each.subject.text for found in submissions.values() for each in found.claims} <= {"ex:ana", "ex:bo"}
