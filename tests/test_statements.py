"""A claim and a gold fact are compared as whole statements, wherever each was cut into a triple."""

import json

import pytest
from support import assert_rdflib_agrees, claim, completion, item, result

YES, NO = (completion(json.dumps({"verdict": word, "reason": "scripted"})) for word in ("yes", "no"))
LEASE = """# Lease of Unit 4

Harrow Cold Storage Ltd ("the Tenant") rents Unit 4 from the Fenside Drainage Board (FDB).
The lease has a deposit of £900. The Tenant must give ninety days' written notice.
The lease was signed on 3 March 2024 at 10:20 CET. Its base rent is £400 a month.
The chiller may be replaced by FDB. The pump lifts 40 litres, and keeps a buffer of 102400 bytes.
The rent of the east bay rises to £48. The chiller was mostly built in Leeds.
The crane moves at 12 mph (19 km/h). In 2023 FDB spent £7,100 on contractors. The Tenant pays rent to FDB.
"""

pytestmark = pytest.mark.usefixtures("own_cache")


def rows(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


@pytest.fixture
def outcome(grade):
    """Return the gold fact's check. Support is left out, so that only the matcher refuses."""

    def run(s, p, o, gold, quote, **options):
        given = claim((f"ex:{s}", p, o), quote)
        return result(grade([given], {"claims": [item(*gold.split(" / "))]}, LEASE, support=False, **options), "G1")

    return run


@pytest.mark.parametrize(
    ("s", "p", "o", "gold", "quote"),
    rows("""
    tenant | rents | Unit 4 | Harrow Cold Storage Ltd / rents / Unit 4 | rents Unit 4
    fdb | mayReplace | the chiller | Fenside Drainage Board / mayReplace / the chiller | may be replaced by FDB
    lease-deposit | amountGbp | 900 | the lease / deposit / £900 | a deposit of £900
    deposit | amount | £900 | the lease / deposit / £900 | a deposit of £900
    lease | monthlyBaseRent | £400 | the lease / rent / £400 per month | Its base rent is £400 a month
    lease | securityDeposit | £900 | the lease / deposit / £900 | a deposit of £900
    tenant | mustGiveNotice | 90 days | the Tenant / mustGive / ninety days' notice | ninety days' written notice
    crane | movesAt | 12 mph | the crane / forwardSpeed / 12 mph | The crane moves at 12 mph
    crane | speed | 19 km/h | the crane / speed / 12 mph | The crane moves at 12 mph
    fdb-2023-contractor-expenses | amountGbp | 7100 | Fenside Drainage Board / contractor costs in 2023 / £7,100 | 7,100
    fdb | receivesRentFrom | the Tenant | the Tenant / givesRentTo / FDB | pays rent to FDB
    pump | buffer | 100 kB | the pump / buffer / 102400 bytes | a buffer of 102400 bytes
    lease | signedAt | 2024-03-03T10:20:00+01:00 | the lease / signedAt / 2024-03-03 10:20 | signed on 3 March 2024
    """),
)
def test_the_rules_credit(outcome, s, p, o, gold, quote):
    check = outcome(s, p, o, gold, quote)
    assert check.outcome == "pass", check.message


@pytest.mark.parametrize(
    ("s", "p", "o", "gold", "quote"),
    rows("""
    unit-5 | rentedBy | the Tenant | the Tenant / rents / Unit 4 | rents Unit 4
    unit-4 | rents | the Tenant | the Tenant / rents / Unit 4 | rents Unit 4
    lease-deposit | amountGbp | 950 | the lease / deposit / £900 | a deposit of £900
    lease-deposit | amountUsd | 900 | the lease / deposit / £900 | a deposit of £900
    lease | deposit | at least £900 | the lease / deposit / £900 | a deposit of £900
    lease | deposit | not £900 | the lease / deposit / £900 | a deposit of £900
    fdb | replaced | the chiller | FDB / mayReplace / the chiller | may be replaced by FDB
    tenant | mayRent | Unit 4 | the Tenant / rents / Unit 4 | rents Unit 4
    tenant | doesNotRent | Unit 4 | the Tenant / rents / Unit 4 | rents Unit 4
    tenant | notice | 90 days | the Tenant / notice / 90 business days | ninety days' written notice
    all-bays | rentRisesTo | £48 | the east bay / rentRisesTo / £48 | rises to £48
    chiller | entirelyBuiltIn | Leeds | the chiller / mostlyBuiltIn / Leeds | mostly built in Leeds
    fdb | costsIn2022 | £7,100 | FDB / costsIn2023 / £7,100 | £7,100
    lease | expectedDeposit | £900 | the lease / deposit / £900 | a deposit of £900
    trial | pValue | P>0.01 | trial / pValue / P<0.01 | rents Unit 4
    """),
)
def test_no_judge_can_credit(outcome, endpoint, s, p, o, gold, quote):
    endpoint(YES)
    assert outcome(s, p, o, gold, quote, judge="scripted").outcome == "fail"


@pytest.mark.parametrize(
    ("s", "p", "o", "gold", "quote"),
    rows("""
    tenant | paysForTheUseOf | Unit 4 | the Tenant / rents / Unit 4 | rents Unit 4
    lease | rent | £400 a month | the lease / baseRent / £400 per month | Its base rent is £400 a month
    chiller | builtIn | Leeds | the chiller / mostlyBuiltIn / Leeds | mostly built in Leeds
    """),
)
def test_an_unknown_word_is_a_near_miss_that_a_judge_settles(outcome, endpoint, tmp_path, s, p, o, gold, quote):
    by_rules = outcome(s, p, o, gold, quote)
    assert (by_rules.outcome, by_rules.near_miss) == ("fail", True)
    endpoint(YES)
    assert outcome(s, p, o, gold, quote, judge="scripted").outcome == "pass"


def test_the_report_counts_near_misses(cli, grade, tmp_path):
    gold = {"claims": [item("the Tenant", "rents", "Unit 4"), item("the pump", "lifts", "40 litres", "G2")]}
    report = grade([claim("ex:tenant paysForTheUseOf ex:unit-4", "rents Unit 4")], gold, LEASE)
    assert report.metrics["matching"] == {"near_misses": 1}
    assert "1 may be only in other words" in cli("check", tmp_path / "d.json", "--gold", tmp_path / "suite").stdout


def test_a_judge_may_refuse_a_match_that_is_not_exact(outcome, endpoint):
    asked = endpoint(NO)
    loose = ("lease", "securityDeposit", "£900", "the lease / deposit / £900", "a deposit of £900")
    assert (outcome(*loose).outcome, outcome(*loose, judge="scripted").outcome) == ("pass", "fail")
    asked.clear()
    exact = ("lease", "deposit", "£900", "the lease / deposit / £900", "a deposit of £900")
    assert (outcome(*exact, judge="scripted").outcome, asked) == ("pass", [])


def test_the_documents_own_name_is_recorded_as_the_reason(grade, tmp_path):
    gold = {"claims": [item("Harrow Cold Storage Ltd", "rents", "Unit 4")]}
    report = grade([claim("ex:tenant rents ex:unit-4", "rents Unit 4")], gold, LEASE, export=tmp_path / "export")
    assert "the document defines Harrow Cold Storage Ltd" in (tmp_path / "export" / "dataset.nq").read_text()
    assert_rdflib_agrees(report, tmp_path / "export")


def test_a_comparison_may_be_turned_round(grade):
    gold = {"claims": [item("Oak", "hasHigherYieldThan", "Bramble")]}
    given = [claim("ex:bramble hasLowerYieldThan ex:oak"), claim("ex:oak hasLowerYieldThan ex:bramble")]
    assert [result(grade([each], gold), "G1").outcome for each in given] == ["pass", "fail"]


def test_a_noun_and_its_passive_point_the_same_way(grade):
    gold = {"claims": [item("Bramble", "sire", "Oak")]}
    given = [claim("ex:bramble siredBy ex:oak"), claim("ex:oak siredBy ex:bramble")]
    assert [result(grade([each], gold), "G1").outcome for each in given] == ["pass", "fail"]


@pytest.mark.parametrize("place", ["ex:baltimore", "ex:governor-of-maryland", 1876])
def test_a_judges_knowledge_of_the_world_recovers_nothing(grade, endpoint, place):
    endpoint(YES)
    gold = {"claims": [item("Carey School", "locatedIn", "Maryland"), item("Baltimore", "mayor", "Bo Lund", "G2")]}
    report = grade([claim(("ex:carey-school", "basedIn", place))], gold, judge="scripted")
    assert result(report, "G1").outcome == "fail"
