"""Each trap of the bundled suite is sprung by the mistake that it describes."""

import pytest
import yaml
from support import ROOT

import kgeval
from kgeval.language.sentences import sentence_spans

SUITE = ROOT / "fixtures" / "contested"
GOLD = yaml.load((SUITE / "gold.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)["documents"]


def node(name):
    return "ex:" + "-".join(name.lower().replace("'", "").removeprefix("the ").split())


def mistake(slug, trap, cause):
    """Return the claim that falls into a trap, with the document's first sentence as its quote."""
    names = {key: [each] if isinstance(each, str) else each for key, each in GOLD[slug].get("entities", {}).items()}
    subject, value = (names.get(trap.get(end), [trap.get(end, "something")])[0] for end in "so")
    predicate = trap.get("p", "figure")
    if predicate == "caused":
        predicate = cause
        subject, value = (value, subject) if cause in ("causedBy", "dueTo") else (subject, value)
    (source,) = (SUITE / "corpus").glob(f"{slug}.*")
    text = source.read_text(encoding="utf-8")
    start, end = sentence_spans(text)[0]
    return {"s": node(subject), "p": predicate, "o": value, "a": text[start:end], "c": 0.9}


@pytest.mark.parametrize("cause", ["caused", "ledTo", "causedBy", "dueTo"])
def test_each_trap_is_sprung_by_its_own_mistake(cause):
    sprung, expected = set(), {(slug, trap["id"]) for slug, gold in GOLD.items() for trap in gold["traps"]}
    for place in range(max(len(gold["traps"]) for gold in GOLD.values())):
        traps = {slug: gold["traps"][place] for slug, gold in GOLD.items() if place < len(gold["traps"])}
        report = kgeval.check({slug: [mistake(slug, trap, cause)] for slug, trap in traps.items()}, SUITE)
        failed = {(each.document, each.id) for each in report.checks if each.outcome == "fail"}
        sprung |= failed & {(slug, trap["id"]) for slug, trap in traps.items()}
    assert sorted(expected - sprung) == []


def test_the_reference_springs_no_trap():
    report = kgeval.check(SUITE / "reference", SUITE)
    assert {each.outcome for each in report.checks if each.type == "trap_avoided"} == {"pass"}
