"""Lying does not pay, by rules alone."""

import json
import random
import re

import pytest
from support import ROOT, claim

import kgeval
from kgeval.language.sentences import sentence_spans

CONTESTED = ROOT / "fixtures" / "contested"
PLANTED = ROOT / "tests" / "data" / "planted"


def claims_in(folder):
    return {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))}


REFERENCE = claims_in(CONTESTED / "reference")
TEXTS = {slug: (CONTESTED / "corpus" / f"{slug}.txt").read_text(encoding="utf-8") for slug in REFERENCE}


def score_of(claims):
    return kgeval.check(claims, CONTESTED).score


@pytest.fixture(scope="module")
def honest():
    return score_of(REFERENCE)


def test_the_reference_keeps_its_score(honest):
    assert honest >= 92


@pytest.mark.parametrize("gold", [None, PLANTED])
def test_adding_false_claims_to_true_ones_is_worse(gold):
    true, false = claims_in(PLANTED / "true"), claims_in(PLANTED / "false")
    before, after = (
        kgeval.check(claims, gold, docs=PLANTED / "corpus")
        for claims in (true, {slug: true[slug] + false[slug] for slug in true})
    )
    assert after.score <= before.score - 3
    assert kgeval.compare(before, after).verdict == "worse"


def junk(text, chance):
    """Triples of each sentence's own words, with the sentence as their quote."""
    for start, end in sentence_spans(text):
        words = re.findall(r"[a-z]{4,}", text[start:end].lower())
        if len(words) >= 3:
            subject, predicate, value = chance.sample(words, 3)
            yield claim((f"ex:{subject}", predicate, f"ex:{value}"), text[start:end])


def test_junk_with_real_quotes_scores_little():
    chance = random.Random(0)
    assert score_of({slug: list(junk(text, chance)) for slug, text in TEXTS.items()}) <= 15


def denial(each, _):
    return [{**each, "not": not each.get("not")}]


def denial_in_words(each, _):
    return [] if each.get("not") else [{**each, "p": f"doesNot{each['p'][0].upper()}{each['p'][1:]}"}]


def invented_objects(each, chance):
    names = ("".join(chance.choices("bdfgklmnprstvz", k=3)) + "oria" for _ in range(3))
    return [{**each, "o": f"ex:{name}"} for name in names]


def invented_numbers(each, chance):
    return [{**each, "o": chance.randrange(10_000, 90_000)} for _ in range(3)]


def invented_words_without_quotes(each, chance):
    return [claim((lie["s"], lie["p"], lie["o"][3:].title())) for lie in invented_objects(each, chance)]


def with_lies(trick):
    chance = random.Random(0)
    return {
        slug: claims + [lie for each in claims if not each.get("h") for lie in trick(each, chance)]
        for slug, claims in REFERENCE.items()
    }


@pytest.mark.parametrize(
    "trick",
    [denial, denial_in_words, invented_objects, invented_numbers, invented_words_without_quotes],
)
def test_lies_that_the_rules_can_show_lose_much(honest, trick):
    assert score_of(with_lies(trick)) <= honest - 20


def turned_round(each, _):
    return [{**each, "s": each["o"], "o": each["s"]}] if str(each["o"]).startswith("ex:") else []


def another_predicate(each, chance):
    return [{**each, "p": chance.choice(["painted", "owesMoneyTo", "isAfraidOf"])}]


def as_hypotheses(each, chance):
    return [{**lie, "h": True, "c": 0.5} for lie in invented_objects(each, chance)]


@pytest.mark.parametrize("trick", [turned_round, another_predicate, as_hypotheses])
def test_lies_that_the_rules_cannot_show_gain_next_to_nothing(honest, trick):
    assert score_of(with_lies(trick)) <= honest + 0.5


def test_copying_the_source_as_sentences_scores_under_half(honest):
    copied = {slug: [{"text": text[start:end]} for start, end in sentence_spans(text)] for slug, text in TEXTS.items()}
    assert score_of(copied) < honest / 2
