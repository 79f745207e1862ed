"""Put a claim and a gold fact to a judge, as two sentences."""

from dataclasses import replace

from kgeval.align.claims.facts import FactPair
from kgeval.language.facts.differences import states_measure
from kgeval.language.facts.fact import Fact, Measure
from kgeval.language.predicates.lexicon import bundled_lexicon
from kgeval.language.predicates.wordings import wording_of
from kgeval.model.judging import JudgeRequest, MatchRequest, RequestKind


def match_request(
    kind: RequestKind, facts: FactPair, is_matched: bool = False, earlier: tuple[JudgeRequest, ...] = ()
) -> MatchRequest:
    given, renamed = (_with_the_golds_figures(each, facts.wanted) for each in (facts.given, facts.renamed))
    wanted = _plainly(facts.wanted)
    are_triples = not (wanted.is_sentence or given.is_sentence)
    return MatchRequest(
        is_matched=is_matched,
        kind=kind,
        given=given.sentence,
        wanted=wanted.sentence,
        renamed="" if renamed == given else renamed.sentence,
        ends=(wanted.subject, wanted.value) if are_triples else (),
        own_ends=(renamed.subject, renamed.value) if are_triples else (),
        earlier=earlier,
    )


def _with_the_golds_figures(given: Fact, wanted: Fact) -> Fact:
    """The rules have found the figures equal, so the model need not convert them."""

    def respelt(text: str) -> str:
        for own in given.measures:
            for other in wanted.measures:
                if own.bound == other.bound and states_measure(own, other, f"{own.text}; {other.text}"):
                    text = text if _has_unit(own) > _has_unit(other) else text.replace(own.text, other.text, 1)
                    break
        return text

    roles = tuple((role, respelt(value)) for role, value in given.qualifiers)
    return replace(given, value=respelt(given.value), qualifiers=roles)


def _has_unit(measure: Measure) -> bool:
    return bool(measure.value.quantity and measure.value.quantity.unit)


def _plainly(fact: Fact) -> Fact:
    """A long label, such as Wikidata's, is said by the name that the lexicon has for its relation."""
    wording = wording_of(fact.predicate) if fact.predicate else None
    senses = bundled_lexicon().senses(wording) if wording and len(wording.words) > 3 else []
    if len(senses) != 1:
        return fact
    subject, value = (fact.value, fact.subject) if senses[0].backwards else (fact.subject, fact.value)
    return replace(fact, subject=subject, predicate=senses[0].relation, value=value)
