"""Things of one name stay apart, and a claim earns only what it says of the right thing."""

import pytest
from support import claim, item, result, rules

import kgeval


def founded(entity_type, year):
    return {"head": "Lind", "head_type": entity_type, "relation": "FOUNDED_IN", "tail": year, "tail_type": "Year"}


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (("Town", "Company"), ["format_limits", "namesakes"]),
        (("CITY", "SoftwareCompany"), ["format_limits", "namesakes"]),
        (("Company", "Organisation"), ["conflict", "format_limits"]),
        (("Company", "Startup"), ["conflict", "format_limits"]),
    ],
)
def test_types_of_different_kinds_make_two_nodes(write, types, expected):
    rows = [founded(entity_type, year) for entity_type, year in zip(types, ("1820", "1994"), strict=True)]
    assert rules(kgeval.check(write("triples.json", rows))) == expected


@pytest.mark.parametrize("year", ["1820", "1994"])
def test_either_namesake_can_be_the_golds_thing(write, year):
    triples = write("d.json", [founded("Town", "1820"), founded("Company", "1994")])
    report = kgeval.check(triples, {"documents": {"d": {"claims": [item("Lind", "foundedIn", year)]}}})
    assert result(report, "G1").outcome == "pass"


def test_one_node_with_types_of_two_kinds_is_a_wrong_merge(grade):
    report = grade([claim("ex:lind type ex:town"), claim("ex:lind isA ex:company")])
    assert [(each.line, each.severity) for each in report.findings if each.rule == "wrong_merge"] == [(3, "warning")]
    assert "wrong_merge" not in rules(grade([claim("ex:lind type ex:town"), claim("ex:lind isA ex:city")]))


@pytest.mark.parametrize(
    ("types", "duplicates"),
    [
        (("person", "country"), 0),
        (("person", "Software Company"), 0),
        (("person", "person"), 2),
        (("project", "initiative"), 2),
        (("person", "author"), 2),
        (("person", ""), 2),
        (("person", "country", "city"), 2),
    ],
)
def test_pages_of_one_name_are_duplicates_unless_their_types_part_them(write, tmp_path, types, duplicates):
    for number, page_type in enumerate(types):
        write(f"wiki/{number}/jordan.md", f"---\ntitle: Jordan\ntype: {page_type}\n---\n\nA page.\n")
    found = [each for each in kgeval.check(tmp_path / "wiki").findings if each.rule == "duplicate_page"]
    assert len(found) == duplicates
    assert all(each.file not in each.message and "jordan.md" in each.message for each in found)


def test_a_wrong_merge_is_named_as_the_cause(grade):
    text = "Pump P-101 runs at 6 bar. Pump P-107 runs at 9 bar."
    claims = [
        claim(("ex:pump-p-101", "pressure", f"{bar} bar"), quote)
        for bar, quote in zip("69", text.split(". "), strict=True)
    ]
    gold = {"claims": [item("Pump P-101", "pressure", "6 bar"), item("Pump P-107", "pressure", "9 bar", "G2")]}
    assert "merged with Pump P-101" in result(grade(claims, gold, text), "G2").message


@pytest.mark.parametrize(("times", "outcome"), [({"from": "2019"}, "pass"), ({"from": "2019", "to": "2021"}, "fail")])
def test_an_invented_end_date_fails_a_temporal_check(grade, times, outcome):
    gold = {"temporal": [item("Ana", "owns", "Kiln", **{"from": "2019"})]}
    report = grade(
        [claim("ex:ana owns ex:kiln", "Ana has owned Kiln", **times)], gold, "Ana has owned Kiln since 2019."
    )
    assert result(report, "G1").outcome == outcome


@pytest.mark.parametrize(
    ("edge", "outcome"),
    [
        (claim(("ex:census", "recordsBirthYear", 1871), "The census gives 1871"), "pass"),
        (claim("ex:ana addressAccordingTo ex:census", "The census calls her a weaver"), "fail"),
        (claim("ex:ana accordingTo ex:census", "The census calls her a weaver"), "fail"),
    ],
)
def test_an_edge_about_another_fact_attests_nothing(grade, edge, outcome):
    text = "Ana was born in 1871, a letter says. The census gives 1871. The census calls her a weaver."
    gold = {"attestations": [item("Ana", "birthYear", "1871", by="the census")]}
    born = claim(("ex:ana", "birthYear", 1871), "Ana was born in 1871")
    assert (
        result(
            grade(
                [born, claim(("ex:ana", "occupation", "weaver"), "calls her a weaver"), edge], gold, text, support=False
            ),
            "G1",
        ).outcome
        == outcome
    )
