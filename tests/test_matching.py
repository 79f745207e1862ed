import pytest
from support import claim, item, result

from kgeval.align.claims.aligner import Aligner
from kgeval.language.predicates.lexicon import bundled_files
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, predicate_matcher
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim
from kgeval.model.gold.suite import Extensions
from kgeval.model.terms import Term, names_a_node

PREDICATES = predicate_matcher(Extensions())


def term(written):
    kind = "number" if not isinstance(written, str) else "node" if names_a_node(written) else "text"
    return Term(str(written), kind)


def recovers(claimed, gold, entities=None, others=()):
    claims = [Claim(term(s), p, term(o)) for s, p, o in (claimed, *others)]
    matches = Aligner(claims, entities or {}, [Pattern(*gold)], PREDICATES).matches(Pattern(*gold))
    return claims[0] in [match.claim for match in matches]


def rows(table):
    return [tuple(cell.strip() for cell in line.split("|")) for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("written", "gold"),
    rows("""
    ex:tove-brandt | Tove Brandt
    ex:ToveBrandt | Tove Brandt
    ex:jacques_francois | Jacques-François
    ex:mueller | Müller
    ex:fire | the fire
    ex:mary-oconnell | Mary O’Connell
    ex:pump-p101 | Pump P-101
    ex:p-101 | Pump P-101
    ex:acme-corp | Acme
    ex:brandt | Tove Brandt
    ex:t-brandt | Tove Brandt
    ex:william-carey | William P. Carey
    Brandt, Tove | Tove Brandt
    Bergen, Norway | Bergen
    ex:music-department | Department of Music
    ex:parliament-of-australia | Australian Parliament
    ex:kingdom-of-thailand | Thailand
    ex:usa | American
    Norwegian | Norway
    ex:who | World Health Organization
    ex:world-health-organization | WHO
    ex:australia-chile-fta | Australia–Chile Free Trade Agreement
    ex:warehouse-fire-1890 | the fire
    a master weaver | weaver
    ex:東京 | 東京
    ex:disney-plus | Disney+
    ex:acme- | Acme
    HER2− | HER2-
    """),
)
def test_one_name(written, gold):
    assert recovers(("ex:ana", "likes", written), ("Ana", "likes", gold))


@pytest.mark.parametrize(
    ("written", "gold"),
    rows("""
    ex:pump-p-107 | Pump P-101
    ex:pump | Pump P-101
    ex:apollo-11 | Apollo
    ex:henry-vii | Henry VIII
    ex:plan-a | Plan B
    ex:v1-10 | v110
    ex:henrik-brandt | Tove Brandt
    ex:bergen | Tove of Bergen
    ex:bergen | University of Bergen
    ex:bergen-airport | Bergen
    ex:new-york | York
    ex:tove-brandt-jr | Tove Brandt
    ex:australian-government | Australia
    ex:austria | Australia
    Tove's father | Tove
    Tove and Henrik | Tove
    not a weaver | weaver
    C++ | C
    A- | A+
    AA | AA+
    HER2- | HER2+
    Paris to London | London to Paris
    """),
)
def test_two_names(written, gold):
    assert not recovers(("ex:ana", "likes", written), ("Ana", "likes", gold))


def test_a_short_name_counts_only_where_one_entity_fits():
    claimed, gold = ("ex:brandt", "owns", "ex:kiln"), ("tove", "owns", "Kiln")
    assert recovers(claimed, gold, {"tove": ["Tove Brandt"]})
    assert not recovers(claimed, gold, {"tove": ["Tove Brandt"], "henrik": ["Henrik Brandt"]})


def test_a_long_name_counts_only_where_one_node_fits():
    claimed, gold = ("ex:tove-brandt", "owns", "ex:kiln"), ("Brandt", "owns", "Kiln")
    assert recovers(claimed, gold)
    assert not recovers(claimed, gold, others=[("ex:henrik-brandt", "owns", "ex:loom")])
    assert not recovers(claimed, ("h", "owns", "Kiln"), {"h": ["Henrik Brandt", "Brandt"]})


def test_an_opaque_node_goes_by_the_name_that_it_is_given():
    assert recovers(
        ("ex:n1", "owns", "ex:kiln"), ("Ana Ruiz", "owns", "Kiln"), others=[("ex:n1", "hasName", "Ana Ruiz")]
    )


def test_namesakes_are_never_merged(grade):
    gold = {
        "entities": {"person": ["Jordan"], "country": ["Jordan"]},
        "claims": [item("person", "worksFor", "Acme"), item("country", "capital", "Amman", "G2")],
    }
    merged = grade([claim("ex:jordan worksFor ex:acme"), claim("ex:jordan capital ex:amman")], gold)
    apart = grade([claim("ex:jordan-person worksFor ex:acme"), claim("ex:jordan-country capital ex:amman")], gold)
    assert (merged.dimensions["coverage"].earned, apart.dimensions["coverage"].earned) == (1, 2)


@pytest.mark.parametrize(
    ("written", "gold", "same"),
    rows("""
    12,000 | 12000 | yes
    12 000 | 12000 | yes
    twelve thousand | 12000 | yes
    €12k | 12000 euros | yes
    $1.5 million | 1500000 | yes
    USD 2.5bn | $2,500,000,000 | yes
    1.500,50 | 1500.5 | yes
    1.50 | 1.5 | yes
    5 km | 5000 m | yes
    42 looms | 42 | yes
    about 300 | 300 | yes
    12 per cent | 12% | yes
    between 90 and 120 | 90–120 | yes
    2-3 million | 2000000 to 3000000 | yes
    March 1891 | 1891-03 | yes
    3rd of March, 1891 | 1891-03-03 | yes
    3. März 1891 | March 3, 1891 | yes
    1891-03-03 | 1891 | yes
    ex:1891-03 | March 1891 | yes
    1891/1895 | from 1891 to 1895 | yes
    minus 20 degrees Celsius | -20 °C | yes
    80 °C for 3 hours | 80 °C | yes
    850 ms (p99) | 850 ms | yes
    3,5 Millionen Euro | €3.5 million | yes
    0.5 M | 0.5 mol/L | yes
    ~1930 | 1930 | yes
    5 ft 3 in | 5 ft | no
    5% rise | 5% increase | yes
    50 mg daily | 50 mg per day | yes
    €300 a month | €300 | yes
    300 kr | 300 NOK | yes
    $5 | 5 CAD | no
    5 CAD | $5 | yes
    9:00 p.m. | 9pm | yes
    753 BCE | 753 BC | yes
    100 Mbps | 100 Mb/s | yes
    5% decrease | 5% increase | no
    €5 million loss | €5 million profit | no
    $20 per day | $20 per hour | no
    50 mg twice daily | 50 mg once daily | no
    120 male staff | 120 female staff | no
    300 NOK | 300 SEK | no
    9 pm | 9 am | no
    753 | 753 BC | no
    5 mW | 5 MW | no
    100 MB/s | 100 Mb/s | no
    1234 | 01234 | no
    1891 | 1891-03 | no
    1892 | 1891–1895 | no
    12 | 12000 | no
    -5 | 5 | no
    1.5 | 15 | no
    5 kg | 5 km | no
    5 mg | 5 g | no
    $100 | €100 | no
    105 | 90–120 | no
    90–120 | 90 | no
    more than 300 | 300 | no
    10² | 102 | no
    03/04/2026 | 2026-03-04 | no
    20 | 20 Bank Street | no
    """),
)
def test_values(written, gold, same):
    assert recovers(("ex:ana", "figure", written), ("Ana", "figure", gold)) == (same == "yes")


@pytest.mark.parametrize(
    ("claimed", "gold", "way"),
    rows("""
    born_in | place of birth | same
    wasEmployedBy | worksFor | same
    employs | worksFor | inverse
    daughterOf | childOf | same
    motherOf | childOf | inverse
    wifeOf | spouse | both
    ownerOf | owns | same
    hasOwner | owns | inverse
    capitalOf | located in | same
    ceoOf | worksFor | same
    coFoundedBy | founder | same
    acquiredBy | bought | inverse
    dueTo | caused | inverse
    playedGuitarFor | member of | same
    servedAsDirectorOf | leads | same
    formerlyWorkedAt | employer | same
    filedSuitAgainst | sued | same
    antagonistOf | inhibits | same
    polishedBy | polishes | inverse
    polisherOf | polished | same
    locatedIn | capitalOf | neither
    parentOf | motherOf | neither
    fatherOf | motherOf | neither
    stepfatherOf | parentOf | neither
    vicePresidentOf | presidentOf | neither
    diedIn | bornIn | neither
    doesNotOwn | owns | neither
    plannedToAcquire | acquired | neither
    allegedlyKilled | killed | neither
    accusedOf | convictedOf | neither
    correlatesWith | causes | neither
    relatedTo | owns | neither
    fatherWorkedAt | worksAt | neither
    whollyOwns | owns | same
    partlyOwns | whollyOwns | neither
    negativelyRegulates | positivelyRegulates | neither
    """),
)
def test_predicates(claimed, gold, way):
    found = [PREDICATES.compare(claimed, gold, backwards=back).match in ACCEPTED_MATCHES for back in (False, True)]
    assert found == [way in ("same", "both"), way in ("inverse", "both")]


@pytest.mark.parametrize(
    ("claimed", "gold", "value", "same"),
    rows("""
    bornIn | date of birth | 1868 | yes
    dateOfRatification | ratifiedOn | 1868-03-01 | yes
    numberOfLooms | loomCount | 4 | yes
    lengthKm | length | 4 | yes
    approvedBudget | budget | 4000 | yes
    acquisitionDate | acquiredOn | 1868-03-01 | yes
    paymentDate | paidOn | 1868-03-01 | yes
    dailyDose | dose | 4 | yes
    totalEmployees | numberOfEmployees | 4 | yes
    employeesAbroad | numberOfEmployees | 4 | no
    numberOfPeopleHired | peopleHired | 4 | yes
    weeklyDose | dailyDose | 4 | no
    lethalDose | dose | 4 | no
    grossProfit | netProfit | 4000 | no
    employeesLaidOff | numberOfEmployees | 4 | no
    femaleEmployees | numberOfEmployees | 4 | no
    populationDensity | population | 4000 | no
    revenueFellBy | revenue | 4000 | no
    priceInMillions | price | 4 | no
    lengthInMiles | lengthKm | 4 | no
    marriageEndedIn | marriedIn | 1868 | no
    gaveBirthIn | dateOfBirth | 1868 | no
    founderDiedIn | foundedIn | 1868 | no
    diedIn | bornInYear | 1868 | no
    fatherBornIn | bornInYear | 1868 | no
    maxDose | dose | 4 | no
    revenue | profit | 4000 | no
    hasValue | budget | 4000 | no
    """),
)
def test_predicates_of_dates_and_numbers(claimed, gold, value, same):
    assert recovers(("ex:ana", claimed, value), ("Ana", gold, value)) == (same == "yes")


@pytest.mark.parametrize(
    ("claimed", "given", "gold", "wanted", "same"),
    rows("""
    lengthKm | 5 | length | 5 km | yes
    weightPounds | 5 | weight | 5 lb | yes
    hoursPerWeek | 40 | hours | 40 hours | yes
    version | 2.0 | version | 2 | yes
    monthlyRent | 640 | rent | €640 per month | yes
    annualRent | €640 | rent | €640 per month | no
    rentPerYear | 640 | monthlyRent | 640 | no
    lengthInMiles | 5 | length | 5 km | no
    priceUsd | 5 | price | €5 | no
    price | €5 | priceUsd | 5 | no
    version | 1.1 | version | 1.10 | no
    """),
)
def test_a_predicate_says_how_to_read_its_number(claimed, given, gold, wanted, same):
    assert recovers(("ex:ana", claimed, given), ("Ana", gold, wanted)) == (same == "yes")


def test_the_nearest_claim_to_a_date_has_a_date(grade):
    claims = [claim("ex:ana bornIn ex:bergen"), claim(("ex:ana", "bornIn", 1871))]
    assert "1871 is not 1868" in result(grade(claims, {"claims": [item("Ana", "bornIn", "1868")]}), "G1").message


def test_a_chain_of_claims_recovers_nothing():
    chain = [("ex:bergen", "locatedIn", "ex:vestland"), ("ex:vestland", "locatedIn", "ex:norway")]
    assert not recovers(chain[0], ("Bergen", "located in", "Norway"), others=chain[1:])


@pytest.mark.parametrize(
    ("triple", "why"),
    [
        ("ex:kiln owns ex:ana", "points the other way"),
        ("ex:ana admires ex:kiln", "admires is not known to mean owns"),
        ("ex:ana owns ex:loom", "ex:loom is not Kiln"),
        ("ex:bo owns ex:kiln", "ex:bo is not Ana"),
        ("ex:ana rents ex:kiln", "rents is never owns"),
    ],
)
def test_a_failed_check_names_the_nearest_claim_and_why(grade, triple, why):
    check = result(
        grade([claim("ex:cy sings ex:song"), claim(triple)], {"claims": [item("Ana", "owns", "Kiln")]}), "G1"
    )
    assert triple in check.message
    assert why in check.message
    assert (check.file, check.line) == ("d.json", 3)


def test_the_bundled_lexicon_refers_only_to_its_own_relations():
    relations = [pair for file in bundled_files() for pair in file.relations.items()]
    names = [name for name, _ in relations]
    used = {name.lstrip("^") for _, relation in relations for name in (*relation.implies, *relation.stated_by)}
    used |= {name for file in bundled_files() for group in file.never for name in group}
    assert used - set(names) == set()
    assert len(names) == len(set(names))
