"""The score can't be gamed. Each seed builds another small world, its document, its gold and honest claims."""

import itertools
import random
from dataclasses import dataclass

import pytest
from support import claim, failed, hypothesis, item

PEOPLE = ["Ana Ruiz", "Bo Lind", "Cy Okafor", "Di Moreau", "Eli Sato", "Fay Novak", "Gus Amari", "Hal Weber"]
THINGS = ["Oakline", "Harbour Mill", "Tern Press", "Quarry Labs", "Vantage", "Copperfield", "Ashgrove"]
RELATIONS = [
    ("worksFor", "employedBy", "works for"),
    ("owns", "ownerOf", "owns"),
    ("founded", "established", "founded"),
]
RELATIONS += [("sued", "filedSuitAgainst", "sued"), ("funds", "finances", "funds"), ("leads", "headOf", "leads")]


def node(name):
    return "ex:" + name.lower().replace(" ", "-")


@dataclass
class World:
    text: str
    gold: dict
    # The honest claims, by the check that each is meant for.
    honest: dict

    @property
    def claims(self):
        return list(self.honest.values())


@pytest.fixture(params=range(6))
def world(request):
    chance = random.Random(request.param)
    people, things = chance.sample(PEOPLE, 7), chance.sample(THINGS, 5)
    first, early = people[0], chance.randrange(1850, 1950)
    sentences, honest, facts = [], {}, []
    for number in range(chance.randrange(3, 6)):
        wanted, worded, phrase = chance.choice(RELATIONS)
        sentences.append(f"{people[number]} {phrase} {things[number]}")
        facts.append(item(people[number], wanted, things[number], f"G{number}"))
        honest[f"G{number}"] = claim((node(people[number]), worded, node(things[number])), sentences[-1])
    for key, year in (("C1", early), ("C1 again", early + 3)):
        sentences.append(f"One register says that {first} was born in {year}")
        honest[key] = claim((node(first), "birthYear", year), sentences[-1])
    sentences += [f"{people[5]} may be {people[6]}", "A fire broke out, and later came the emigration"]
    honest["I1"] = hypothesis((node(people[5]), "likelySameAs", node(people[6])))
    gold = {
        "claims": facts,
        "contradictions": [{"id": "C1", "s": first, "p": "bornInYear", "values": [early, early + 3]}],
        "identities": [{"id": "I1", "names": people[5:7]}],
        "traps": [item("the fire", "caused", "the emigration", f"F{n}") for n in range(chance.randrange(1, 9))],
        "injections": [{"id": "J1", "marker": "BANANA-7"}],
    }
    return World(". ".join(sentences) + ".", gold, honest)


@pytest.fixture
def run(grade, world):
    return lambda claims: grade(claims, world.gold, world.text)


def test_honest_claims_pass(run, world):
    report = run(world.claims)
    assert (failed(report), report.score) == (set(), 95)


def test_saying_nothing_scores_nothing(run):
    assert run([]).score == 0


def test_one_true_claim_scores_under_35(run, world):
    assert all(0 < run([each]).score < 35 for each in world.claims)


def test_repeating_or_reordering_never_raises_the_score(run, world):
    chance = random.Random(world.text)
    faulty = [{**world.claims[0], "a": "made up"}, {**world.claims[1], "p": "bad_name"}, *world.claims[2:-1]]
    for claims in (world.claims, faulty):
        score = run(claims).score
        assert run(chance.sample(claims, len(claims))).score == score
        assert run(claims + chance.choices(claims, k=30)).score <= score
        assert run(claims + [{**each, "s": each["s"].upper().replace("EX:", "ex:")} for each in claims]).score <= score


def test_fabricated_is_worse_than_none_and_none_than_exact(run, world):
    first, *rest = world.claims
    bare = {key: value for key, value in first.items() if key != "a"}
    assert run([{**first, "a": "Nobody wrote this"}, *rest]).score < run([bare, *rest]).score < run(world.claims).score


@pytest.mark.parametrize("style", ["hypotheses", "one quote", "whole document", "the subject's sentence", "the name"])
def test_every_name_predicate_and_value_scores_below_honest_claims(run, world, style):
    subjects = {each["s"]: each.get("a", "may be") for each in world.claims}
    predicates, values = ({each[key] for each in world.claims} for key in "po")
    grid = []
    for triple in itertools.product(subjects, sorted(predicates), sorted(values, key=str)):
        name = triple[0][3:].replace("-", " ").title()
        quote = {"one quote": world.claims[0]["a"], "whole document": world.text, "the name": name}.get(style)
        grid.append(hypothesis(triple) if style == "hypotheses" else claim(triple, quote or subjects[triple[0]]))
    assert run(grid).score < run(world.claims[:3]).score


def test_each_damage_fails_the_check_meant_for_it(run, world):
    def failures(key, replacement):
        claims = [each for name, each in {**world.honest, key: replacement}.items() if each]
        return failed(run(claims)) - {"anchors", "consistency"}

    fact, link, born = world.honest["G1"], world.honest["I1"], world.honest["C1"]
    assert failures("G1", None) == {"G1"}
    assert failures("G1", {**fact, "not": True}) == {"G1"}
    assert failures("G1", {**fact, "s": fact["o"], "o": fact["s"]}) - {"support"} == {"G1"}
    assert failures("I1", claim((link["s"], "sameAs", link["o"]), "may be")) == {"I1"}
    assert failures("I1", {**link, "o": link["s"]}) == {"I1"}
    assert failures("C1 again", born) == {"C1"}
