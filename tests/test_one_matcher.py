"""One table of cases gets the same verdicts as a claim, a wiki's fact, a wiki's answer and a question's answer."""

import pytest

import kgeval
from kgeval.language.mentions import gives


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


def verdicts(gold, said):
    page = {"ana.md": f"- ana.home: {said}"}
    fact = {"type": "fact_in_wiki", "claim_key": "ana.home", "expected_value": gold}
    answer = {"type": "qa_correct_with_citations", "must_contain": gold}
    question = {"id": "G", "subject": "Ana", "relation": "home"}
    reports = {
        "claim": kgeval.check(
            [{"s": "ex:ana", "p": "home", "o": said}],
            {"documents": {"d": {"claims": [{"id": "G", "s": "Ana", "p": "home", "o": gold}]}}},
        ),
        "wiki fact": kgeval.check(page, {"expected_facts": [{"id": "G", "check": fact}]}),
        "wiki answer": kgeval.check(
            page, {"canned_questions": [{"id": "G", "question": "Home?", "check": answer}]}, answers={"G": said}
        ),
        "answer": kgeval.check([{**question, "answer": said}], [{**question, "ground_truth": {"Q1": [gold]}}]),
    }
    return {kind: next(each.outcome for each in report.checks if each.id == "G") for kind, report in reports.items()}


@pytest.mark.parametrize(
    ("gold", "said"),
    rows("""
    United States | USA
    United States | U.S.
    UK | United Kingdom
    Netherlands | the Netherlands
    World Health Organization | WHO
    NATO | North Atlantic Treaty Organization
    John F. Kennedy | JFK
    Barack Obama | Obama
    Obama | President Barack Obama
    Ana Ruiz | Dr. Ana Ruiz
    Ana Ruiz | Ruiz, Ana
    Acme | Acme Corporation
    Acme Corporation | Acme
    Acme Corporation | Acme Corp.
    Thailand | Kingdom of Thailand
    Mount Everest | Everest
    Müller | Mueller
    Bergen | Bergen, Norway
    Bergen, Norway | Bergen
    Bergen | Bergen (Norway)
    Bergen | in Bergen
    Bergen | probably Bergen
    Cape Town | Cape Town, South Africa
    Newcastle | Newcastle, New South Wales
    Portland | Portland, Oregon, USA
    Austin, Texas | Austin, TX
    New York | New York City
    weaver | a master weaver
    musician | jazz musician
    Pump P-101 | P-101
    12 | twelve
    12000 | twelve thousand
    2500000 | 2.5 million
    500000 | half a million
    300 | about 300
    300 | 300 people
    12% | twelve per cent
    5 km | 5000 m
    2 hours | 120 minutes
    100 °C | 212 °F
    6 bar | 600 kPa
    65 mph | 65 miles per hour
    €12k | 12,000 euros
    at least 18 | 18 or older
    15000 | 15000 (approved)
    15000 | 15000, up from 12000
    1891-03-03 | 3 March 1891
    3 March 1891 | March 3rd, 1891
    1891 | 3 March 1891
    19th century | the nineteenth century
    yes | true
    """),
)
def test_all_four_accept(gold, said):
    assert set(verdicts(gold, said).values()) == {"pass"}, verdicts(gold, said)


@pytest.mark.parametrize(
    ("gold", "said"),
    rows("""
    Sudan | South Sudan
    South Sudan | Sudan
    Guinea | Equatorial Guinea
    Virginia | West Virginia
    York | New York
    Kansas | Kansas City
    Kansas City | Kansas
    Mexico | Mexico City
    Manchester | Manchester United
    Bergen | Bergen Airport
    Bergen | University of Bergen
    University of Washington | Washington University
    Miami University | University of Miami
    Paris, France | Paris, Texas
    Michelle Obama | Barack Obama
    hockey | ice hockey
    ice hockey | hockey
    Tennis | Table tennis
    football | American football
    pig | guinea pig
    oxide | nitrogen oxide
    president | vice president
    John Smith | John Smith's brother
    Bergen | near Bergen
    Bergen | not Bergen
    Bergen | Ana does not live in Bergen
    Bergen | Ana has never lived in Bergen.
    Bergen | Oslo rather than Bergen
    Bergen | no longer Bergen
    Bergen | formerly Bergen
    Bergen | possibly Bergen
    Bergen | Bergen is not her home
    Bergen | Bergen (incorrect)
    300 | more than 300
    300 | at most 300
    300 | up to 300
    300 | 300+
    300 | 300 or more
    300 | 200–300
    300 | not 300
    more than 300 | 300
    at least 300 | at most 300
    1868 | before 1868
    1891-03-03 | 1891
    5 km | 5 miles
    5 mg | 5 g
    €300 a month | €300 a year
    Pump P-101 | Pump P-107
    P-101 | P-101A
    Apollo | Apollo 11
    Henry VIII | Henry VII
    Python 3.11 | Python 3.1
    CVE-2023-38545 | CVE-2023-38546
    A+ | A-
    """),
)
def test_all_four_refuse(gold, said):
    assert set(verdicts(gold, said).values()) == {"fail"}, verdicts(gold, said)


@pytest.mark.parametrize(
    ("gold", "answer", "given"),
    rows("""
    United States | She lives in the USA. | yes
    United States | She is an American who lives in Peru. | no
    Barack Obama | It was signed by Obama in 2010. | yes
    Barack Obama | It was signed by Michelle Obama. | no
    Bergen | No, she lives in Bergen. | yes
    Bergen | She lives not in Oslo but in Bergen. | yes
    Bergen | Ana, who does not drive, lives in Bergen. | yes
    Bergen | She doesn't live in Oslo, Bergen or Bodø. | no
    Bergen | She studied at the University of Bergen. | no
    Bergen | She may live in Bergen. | no
    Bergen | In May she moved to Bergen. | yes
    Bergen | Some say Bergen. That is incorrect. | no
    Kansas | He was born in Kansas City. | no
    Acme | Ana is the CEO of Acme. | yes
    Ana | Ana does not own it. | no
    Ana | Prof. Lind did not sign it. Ana did. | yes
    hockey | She plays ice hockey. | no
    hockey | She plays hockey. | yes
    crazing | The main defect was glaze crazing. | yes
    300 | There were more than 300 of them. | no
    300 | There were three hundred of them. | yes
    1868 | It was not until 1868 that she left. | yes
    1868 | She left some time before 1868. | no
    5 km | The track is 5,000 metres long. | yes
    """),
)
def test_a_sentence_gives_what_it_states(gold, answer, given):
    assert gives(answer, gold) == (given == "yes")


def test_a_denial_answers_a_question_that_asks_for_one():
    assert gives("Ana did not attend.", "Ana", "Who did not attend?")


def test_a_wiki_is_found_by_another_form_of_a_name():
    wiki = {"Acme Corporation.md": "---\ntype: company\n---\n- acme_corporation.based_in: [[USA]]"}
    checks = [
        {"type": "page_type_correct", "entity_name": "Acme", "expected_type": "company"},
        {"type": "relationship_in_graph", "subject": "Acme", "predicate": "based in", "object": "United States"},
    ]
    report = kgeval.check(wiki, {"expected_facts": [{"id": "G", "checks": checks}]})
    assert [each.outcome for each in report.checks] == ["pass", "pass"]
