"""What the rules can show about a claim and its source, with no judge."""

import json

import pytest
from support import claim, hypothesis, verdicts

import kgeval

REPORT = """\
Orla Systems reported revenue of $4.2 million for the third quarter of 2026. Ana Ruiz became chief executive on
4 March 2024. The board may acquire Brisk next year. Orla Systems did not pay a dividend. Orla Systems employs 310
people. Orla Systems owns Kiln. The pipeline is 12 km long. Customers get at least 30 days of notice.
Prosecutors alleged that Bo Lind forged the ledger. Orla Systems plans to open a depot in Bergen.
Pump P-101 runs at 4 bar. Pump P-107 runs at 9 bar. The mill made 4,183 tonnes of flour.
"""
TABLE = """\
# Prices

| Model | Weight | Price |
|---|---|---|
| Heron | 12 kg | $450 |
| Swift | 9 kg | $720 |
"""
LIST = """\
## Cover

The policy does not cover:

- flood damage
- theft of bicycles
"""


def support_of(triple, text=REPORT, quote=None, **fields):
    (found,) = verdicts([claim(triple, quote, **fields)], text)
    return found


@pytest.mark.parametrize(
    ("triple", "quote", "verdict", "reason"),
    [
        (
            ("ex:orla-systems", "revenue", "$42 million"),
            "revenue of $4.2",
            "contradicted",
            "$4.2 million, not $42 million",
        ),
        (("ex:orla-systems", "revenue", "€4.2 million"), "revenue of $4.2", "contradicted", "says $4.2 million"),
        (("ex:orla-systems", "employeeCount", 3100), "employs 310", "contradicted", "says 310, not 3100"),
        (("ex:pipeline", "length", "12 miles"), "is 12 km long", "contradicted", "says 12 km, not 12 miles"),
        (("ex:customers", "notice", "at most 30 days"), "30 days of notice", "contradicted", "at least 30 days"),
        (("ex:ana-ruiz", "chiefExecutiveOn", "2024-05-04"), "became chief", "contradicted", "says 4 March 2024"),
        ("ex:orla-systems paid dividend", "did not pay a dividend", "contradicted", "denies it"),
        ("ex:orla-systems doesNotOwn ex:kiln", "Systems owns Kiln", "contradicted", "the claim denies it"),
        ("ex:board acquired ex:brisk", "may acquire Brisk", "unsupported", '"may"'),
        ("ex:orla-systems opened a depot in Bergen", "open a depot in Bergen", "unsupported", '"plans to"'),
        ("ex:bo-lind forged the ledger", "Bo Lind forged the ledger", "unsupported", '"alleged"'),
        ("ex:orla-systems owns ex:vantage-holdings", "Systems owns Kiln", "unsupported", "never gives"),
        (
            "ex:pump-p-101 pressure 9 bar",
            "P-107 runs at 9 bar",
            "unsupported",
            "about P-107, and the claim is about P-101",
        ),
    ],
)
def test_a_fault_is_flagged_with_its_reason_and_its_passage(triple, quote, verdict, reason):
    support = support_of(triple, quote=quote)
    assert (support.verdict, reason in support.reason) == (verdict, True), support.reason
    assert quote in support.evidence.text and len(support.evidence.text) < 100
    assert REPORT[support.evidence.start : support.evidence.end] == support.evidence.text


@pytest.mark.parametrize(
    ("triple", "quote"),
    [
        (("ex:orla-systems", "revenue", "4,200,000 USD"), "revenue of $4.2 million"),
        (("ex:mill", "flourOutput", "about 4,200 tonnes"), "4,183 tonnes of flour"),
        (("ex:mill", "flourOutput", "over 4,000 tonnes"), "4,183 tonnes of flour"),
        (("ex:pipeline", "length", "12,000 m"), "The pipeline is 12 km long"),
        (("ex:pipeline", "length", "7.5 miles"), "The pipeline is 12 km long"),
        (("ex:ana-ruiz", "ceoSince", "2024-03"), "became chief executive"),
        (("ex:customers", "minimumNotice", "30 days"), "at least 30 days of notice"),
        (("ex:board", "mayAcquire", "ex:brisk"), "may acquire Brisk"),
        (("ex:bo-lind", "isAccusedOf", "forging the ledger"), "Bo Lind forged the ledger"),
        (("ex:orla-systems", "dividend", "none"), "did not pay a dividend"),
        (("ex:kiln", "ownedBy", "ex:orla"), "Orla Systems owns Kiln"),
        (("ex:orla-systems", "type", "Corporation"), "Orla Systems owns Kiln"),
    ],
)
@pytest.mark.parametrize("is_quoted", [True, False])
def test_rounding_conversion_and_rewording_are_no_faults(triple, quote, is_quoted):
    assert not support_of(triple, quote=quote if is_quoted else None).is_flagged


@pytest.mark.parametrize(
    ("triple", "text"),
    [
        ("ex:orla-systems owns ex:kiln", REPORT),
        ("ex:kiln ownedBy ex:orla-systems", REPORT),
        (("ex:heron", "price", "$450"), TABLE),
        ("ex:ana-ruiz owns ex:kiln", "Ana Ruiz retired in May. She owns Kiln."),
        ("ex:ana-ruiz owns ex:kiln", "After a long and rather complicated sale, at last, and Ana Ruiz\nowns Kiln."),
        (("ex:ana", "bornIn", 1871), "Ana was born in 1868. Ana was born in 1871."),
    ],
)
def test_a_claim_that_the_source_states_is_supported(triple, text):
    assert support_of(triple, text).verdict == "supported"


@pytest.mark.parametrize(
    "text",
    [
        "Kiln owns Ana.",
        "Ana's brother owns Kiln.",
        "Ana owns Kiln's rival.",
        "Ana saw that Bo owns Kiln.",
        "If Ana owns Kiln, she must pay.",
        "It is false that Ana owns Kiln.",
        "Does Ana own Kiln?",
        "Ana owns Kiln or Loom.",
        "Bo claims that Ana owns Kiln.",
    ],
)
def test_shared_words_alone_never_make_supported(text):
    assert support_of("ex:ana owns ex:kiln", text).verdict != "supported"


def test_a_table_is_read_by_row_and_column():
    support = support_of(("ex:heron", "price", "$720"), TABLE)
    assert (support.verdict, support.evidence.text) == ("contradicted", "| Heron | 12 kg | $450 |")


def test_an_item_of_a_list_is_read_with_its_lead_in():
    assert support_of(("ex:policy", "covers", "flood damage"), LIST, "flood damage").verdict == "contradicted"
    assert not support_of(("ex:policy", "excludes", "flood damage"), LIST, "flood damage").is_flagged


def test_a_real_quote_that_is_beside_the_point(grade):
    report = grade([claim("ex:orla-systems owns ex:kiln", "Orla Systems reported revenue")], text=REPORT)
    (finding,) = (each for each in report.findings if each.rule == "anchor_unsupported")
    assert (report.metrics["support"]["supported"], finding.evidence.text) == (1, "Orla Systems owns Kiln.")


def test_evidence_is_found_far_into_a_long_source():
    filler = " ".join(f"Depot {number} stores grain for district {number + 7}." for number in range(4000))
    support = support_of(
        ("ex:heron-mill", "capacity", "90 tonnes"), f"{filler} Heron Mill has a capacity of 70 tonnes."
    )
    assert (support.verdict, support.evidence.start) == ("contradicted", len(filler) + 1)


@pytest.mark.parametrize(
    "text",
    [
        "Die Mühle hat im letzten Jahr nicht mehr als 310 Tonnen von dem Mehl für die Stadt gemahlen.",
        "工場は昨年、市のために310トンの小麦粉を生産した。",
    ],
)
def test_a_language_that_the_rules_do_not_know_is_unverified(text):
    support = support_of(("ex:flour-mill", "produced", "900 tonnes"), text)
    assert (support.verdict, support.reason) == ("unverified", "the rules read only English")


def test_a_hypothesis_is_exempt():
    assert verdicts([hypothesis("ex:board acquired ex:brisk")], REPORT) == [None]


@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("Orla Systems owns Kiln.", "supported"),
        ("Orla Systems employs 3,100 people.", "contradicted"),
        ("Orla Systems paid a dividend.", "contradicted"),
        ("The board acquired Brisk.", "unsupported"),
        ("Orla Systems is run from Trondheim.", "unsupported"),
        ("Orla Systems has a few hundred staff.", "unverified"),
    ],
)
def test_a_claim_that_is_a_sentence(sentence, verdict):
    (support,) = verdicts([{"text": sentence}], REPORT)
    assert support.verdict == verdict


def test_a_sentence_with_no_document_is_sought_in_them_all(write):
    path = write("memory.jsonl", [{"text": "Orla Systems employs 3,100 people."}, {"text": "Heron weighs a lot."}])
    report = kgeval.check(path, docs={"prices": TABLE, "report": REPORT})
    (finding,) = report.findings
    assert (finding.rule, finding.line, finding.evidence.document) == ("claim_contradicted", 1, "report")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", "subject,predicate,object\nOrla Systems,employs,3100 people\n"),
        ("d.ttl", 'PREFIX ex: <http://example.org/> ex:orla-systems ex:employs "3100 people" .'),
        (
            "d.json",
            json.dumps({"entities": [], "edges": [], "relations": [["Orla Systems", "employs", "3100 people"]]}),
        ),
    ],
)
def test_other_extractors_claims_are_verified(write, name, content):
    report = kgeval.check(write(name, content), docs={"d": REPORT, "prices": TABLE})
    assert (report.metrics["support"]["contradicted"], report.exit_code()) == (1, 1)


def test_a_claim_too_long_to_be_a_fact_is_unverified():
    support = support_of(("ex:orla-systems", "owns", "12 kg and " * 600))
    assert (support.verdict, support.reason) == ("unverified", "the claim is over 5,000 characters long")


@pytest.mark.parametrize("name", ["github", "postgresql", "email"])
def test_a_name_is_found_however_its_parts_are_joined(name):
    assert not support_of(
        f"ex:orla-systems reliesOn ex:{name}", "Orla Systems uses GitHub, PostgreSQL and e-mail."
    ).is_flagged


@pytest.mark.parametrize("between", ["", "\n", "</thead><tbody>"])
def test_the_rows_of_an_html_table_are_apart_however_it_is_laid_out(between):
    rows = [("Site", "Staff"), ("Kiln", 40), ("Tove", 12)]
    table = between.join(f"<tr>\n<td>{site}</td>\n<td>{staff}</td>\n</tr>" for site, staff in rows)
    found = verdicts([claim(("ex:kiln", "staff", each)) for each in (40, 12)], f"<table>{table}</table>")
    assert [each.verdict for each in found] == ["supported", "contradicted"]


def test_one_word_of_another_language_does_not_stop_the_rules():
    text = "This is the price list of the works. Kiln costs $60 per day."
    (found,) = verdicts([claim(("ex:kiln", "costs", "$90 per day"), "Kiln costs $60 per day")], text)
    assert found.verdict == "contradicted"


def test_a_rate_in_letters_is_not_contradicted_by_the_same_in_words():
    text = "The patients were given Lorvane 500 mg/m2 in the first week."
    (found,) = verdicts([claim(("ex:lorvane", "givenAt", "500 mg per square metre"), "Lorvane 500 mg/m2")], text)
    assert not found.is_flagged


def test_a_time_in_a_sentence_does_not_come_from_a_bare_number():
    text = "The controller copies the status of all 4 variants to the parent."
    (support,) = verdicts([{"text": "The controller copies the status to the parent every 30 seconds."}], text)
    assert (support.verdict, support.reason) == ("unsupported", "the source never gives 30 seconds")


@pytest.mark.parametrize(
    ("said", "text"),
    [
        (claim(("ex:chowder", "temperature", "128°F"), "Chowder Steam table 128"), "Chowder Steam table 128 Failed"),
        (claim(("ex:inspection", "requiresWorkHours", "6"), "Inspection 6"), "Inspection 6 $40 $550"),
        (
            {"text": "Concussions rose from 31 in 2023/24 to 43 in 2024/25."},
            "In 2024/25 concussions rose to 43, from 31 the season before.",
        ),
    ],
)
def test_a_unit_or_a_year_that_is_understood_is_no_fault(said, text):
    assert not verdicts([said], text)[0].is_flagged


@pytest.mark.parametrize(
    ("triple", "text", "reason"),
    [
        (("ex:mill", "upgradedIn", 2014), "The mill was built in 1974 and upgraded in 2011.", "says 2011, not 2014"),
        (
            ("ex:check", "interval", "1,200 flight hours"),
            "Check every 1,200 flight cycles.",
            "flight cycles, not",
        ),
    ],
)
def test_a_reason_names_the_figure_that_differs(triple, text, reason):
    assert reason in support_of(triple, text, text).reason


@pytest.mark.parametrize(
    ("said", "true", "false"),
    [
        ("4.2 µg/L", ["4.2 ug/L", "0.0042 mg/L", "4.2 micrograms per litre", "4.2 µg"], ["4.2 mg/L", "4.2 mg"]),
        ("31 milligrams per litre", ["31 mg/l", "0.031 g/L", "3.1 mg/dL"], ["31 µg/L", "31 mg/dL"]),
        ("5 mg/kg/day", ["5000 mcg/kg", "5 mg per kg per day", "5 mg"], ["5 µg/kg", "5 mg/ml", "5 mg/kg/week"]),
        ("8.2 t/ha", ["8200 kg/ha", "8.2 tonnes per hectare"], ["8.2 kg/ha", "8.2 t/acre"]),
        ("40 micrograms per cubic metre", ["40 µg/m³", "0.04 mg/m3"], ["40 mg/m3"]),
        ("500 mg/m2", ["500 mg per square metre", "0.5 g/m²"], ["500 g per square meter"]),
        ("42.5p", ["£0.425", "42.5 pence"], ["£42.5", "45p"]),
        ("90 pence", ["£0.90"], ["£90"]),
    ],
)
def test_a_ratio_of_units_and_pence_are_converted(said, true, false):
    text = f"The level in the sample was {said}."
    flagged = [each for each in (*true, *false) if support_of(("ex:sample", "level", each), text, text).is_flagged]
    assert flagged == false
