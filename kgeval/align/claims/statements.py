"""Find the claims that say what a pattern says, by their whole statements and by the passage that both rest on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from propcache import cached_property

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.facts import FactPair, fact_pair, gold_fact, with_subject_understood
from kgeval.align.claims.other_things import about_another_thing, is_hopeless, namesake
from kgeval.evidence.support.layout import Sentence, roots_in
from kgeval.evidence.support.source import Source, relevance, source_of
from kgeval.language.facts.comparison import FactComparison, compare_facts
from kgeval.language.facts.differences import states_measure
from kgeval.language.facts.fact import Fact, concepts_of_name
from kgeval.language.negation import denied_by
from kgeval.language.phrasing import spaced
from kgeval.language.values.figures import figures_in
from kgeval.limits import MAX_FACT_CHARACTERS
from kgeval.model.alignment import Pattern
from kgeval.model.claims import AssessedClaim, Claim, Document

# The claims that are compared with one pattern, and those that are looked up under one of its words.
_MOST_COMPARED, _MOST_WITH_A_WORD = 8, 200
# A passage is the gold's own if it is this near to the best for the gold's words.
_AS_GOOD = 0.6
_BEST_FIRST = ("same", "narrower", "open", "differs")


class Compared(NamedTuple):
    claim: Claim
    comparison: FactComparison
    facts: FactPair
    # How much the two have in common, from 0 to about 3.
    closeness: float


class _Paired(NamedTuple):
    """A claim beside a pattern, before the costly comparison."""

    claim: Claim
    facts: FactPair
    # The sentences that both rest on, if they do.
    passage: str
    closeness: float


class StatementAligner:
    def __init__(self, aligner: Aligner, claims: Sequence[AssessedClaim], document: Document | None) -> None:
        self._aligner = aligner
        self._assessed = {each.claim: each for each in claims}
        self._document = document
        self._best_passages: dict[str, tuple[dict[str, float], float]] = {}

    @cached_property
    def source(self) -> Source:
        return source_of((self._document,) if self._document else ())

    def near(self, pattern: Pattern, also: Iterable[Claim], with_hopeless: bool) -> list[Compared]:
        """Return the claims that bear on the pattern, the closest first. Those in `also` are known to.

        A hopeless claim can't state the pattern, and is of use only to explain a miss.
        """
        known = dict.fromkeys(also)
        claims = {**known, **dict.fromkeys(self.alike(pattern))}
        kept = (each for each in claims if with_hopeless or not is_hopeless(each, pattern, self._aligner))
        pairs = (self._paired(claim, pattern) for claim in kept)
        near = [self._compared(each, pattern) for each in pairs if each.claim in known or each.closeness]
        # By their words too, so that the order of the claims makes no difference.
        return sorted(near, key=lambda each: (-each.closeness, each.facts.given.sentence))

    def compare(self, claim: Claim, pattern: Pattern) -> Compared:
        return self._compared(self._paired(claim, pattern), pattern)

    def _paired(self, claim: Claim, pattern: Pattern) -> _Paired:
        facts = fact_pair(claim, pattern, self._aligner, self.source)
        passage = self._shared_passage(claim, facts.wanted)
        facts = with_subject_understood(facts, claim, self._aligner) if passage else facts
        return _Paired(claim, facts, passage, _closeness(facts, passage))

    def _compared(self, paired: _Paired, pattern: Pattern) -> Compared:
        claim, facts, passage, closeness = paired
        as_written = compare_facts(facts.given, facts.wanted, passage)
        tried = [as_written]
        if as_written.outcome == "open":
            given = facts.renamed if passage else facts.given
            others = dict.fromkeys((given, *self._with_the_golds_predicate(given, facts.wanted)))
            tried += (compare_facts(each, facts.wanted, passage) for each in others if each != facts.given)
        best = min(tried, key=lambda each: _BEST_FIRST.index(each.outcome))
        if best.outcome == "open" and (reason := about_another_thing(claim, pattern, facts, self._aligner)):
            best = FactComparison("differs", reason)
        return Compared(claim, self._as_its_ends_allow(best, claim, pattern), facts, closeness)

    def _as_its_ends_allow(self, comparison: FactComparison, claim: Claim, pattern: Pattern) -> FactComparison:
        """Where a claim has both of the gold's ends, the lexicon may know that its predicate is another."""
        if not claim.text and (reason := namesake(claim, pattern, self._aligner)):
            return FactComparison("differs", reason)
        backwards = self._aligner.ways_to_join(claim, pattern)
        verdicts = [self._aligner.verdict(claim, pattern, each) for each in backwards]
        # The lexicon takes the `sell` of `doesNotSell` for a noun, which points the other way.
        refusing = ("never",) if denied_by(claim.predicate) else ("never", "reversed")
        if verdicts and all(each.match in refusing for each in verdicts):
            return FactComparison("differs", verdicts[0].reason)
        return comparison

    def _with_the_golds_predicate(self, given: Fact, wanted: Fact) -> Iterable[Fact]:
        """Yield the fact in the gold's own wording, if the lexicon knows its predicate for that."""
        if given.is_sentence or wanted.is_sentence or wanted.is_of_a_value:
            return
        for backwards in (False, True):
            verdict = self._aligner.predicates.compare(given.predicate, wanted.predicate, backwards=backwards)
            if verdict.match == "entailed":
                subject, value = (given.value, given.subject) if backwards else (given.subject, given.value)
                yield replace(given, subject=subject, predicate=wanted.predicate, value=value)

    def alike(self, pattern: Pattern) -> list[Claim]:
        """Return the claims that have most of the pattern's rarer words and figures."""
        entities = [self._aligner.entities[end] for end in (pattern.s, pattern.o) if end]
        keys = _keys(gold_fact(pattern, self._aligner))
        keys.update(concept for entity in entities for name in entity.names for concept in concepts_of_name(name.text))
        scores: dict[Claim, float] = defaultdict(float)
        lists = [self._index.get(key, []) for key in sorted(keys, key=str)]
        lists += ([claim for claim, _ in self._aligner.touching(entity)] for entity in entities)
        for having in (each for each in lists if len(each) <= _MOST_WITH_A_WORD):
            for claim in having:
                scores[claim] += len(having) ** -0.5
        return sorted(scores, key=lambda claim: (-round(scores[claim], 6), claim.content))[:_MOST_COMPARED]

    @cached_property
    def _index(self) -> dict[object, list[Claim]]:
        index = defaultdict(list)
        for claim in self._assessed:
            if len(str(claim)) <= MAX_FACT_CHARACTERS:
                roles = tuple((role, spaced(term)) for role, term in claim.qualifiers)
                for key in _keys(
                    Fact(spaced(claim.subject), claim.predicate, claim.text or spaced(claim.object), roles)
                ):
                    index[key].append(claim)
        return index

    def _shared_passage(self, claim: Claim, wanted: Fact) -> str:
        """Return the sentences that the claim rests on, with what they stand under, if the gold rests on them too."""
        own = self._sentences_of(self._assessed[claim])
        if not own:
            return ""
        weights, best = self._best_passage(wanted.sentence)
        has_its_words = best and max(relevance(each, weights) for each in own) >= _AS_GOOD * best
        if not has_its_words and not _gives_the_figure(own, wanted):
            return ""
        around = (other for each in own for other in (each, *each.context))
        return " ".join(each.text for each in dict.fromkeys((self.source.title(own[0]), *around)))

    def _best_passage(self, wanted: str) -> tuple[dict[str, float], float]:
        """Return the weights of a gold sentence's words, and the relevance of the source's best sentence for them."""
        if wanted not in self._best_passages:
            weights = self.source.weights(roots_in(wanted))
            best = max((relevance(each, weights) for each in self.source.candidates(weights)), default=0)
            self._best_passages[wanted] = weights, best
        return self._best_passages[wanted]

    def _sentences_of(self, assessed: AssessedClaim) -> list[Sentence]:
        anchor, evidence = assessed.anchor, assessed.support.evidence if assessed.support else None
        if self._document is None or assessed.is_flagged:
            return []
        if anchor.credit and anchor.start is not None and anchor.end is not None:
            return self.source.at(self._document.slug, anchor.start, anchor.end)
        return self.source.at(evidence.document, evidence.start, evidence.end) if evidence else []


def _gives_the_figure(sentences: Sequence[Sentence], wanted: Fact) -> bool:
    figures = (figure.value for each in sentences for figure in figures_in(each.text)) if wanted.is_of_a_value else ()
    return any(figure.states(wanted.value_part.measures[0].value) for figure in figures)


def _keys(fact: Fact) -> set[object]:
    figures = (key for measure in fact.measures for key in measure.value.keys())  # noqa: SIM118
    return {*fact.concepts, *map(str, fact.numbers), *figures}


def _closeness(facts: FactPair, passage: str) -> float:
    """Return 0 for a claim that does not bear on both of the gold's ends, unless both rest on one passage."""
    given, wanted = facts.renamed, facts.wanted
    own = {*given.concepts, *map(str, given.numbers)}
    share = len(own & wanted.concepts) / max(1, len(wanted.concepts))
    has_figure = any(states_measure(one, other, passage) for one in given.measures for other in wanted.measures)
    has_subject = bool(own & concepts_of_name(wanted.subject)) or wanted.subject in (given.subject, given.value)
    has_value = has_figure or (not wanted.is_of_a_value and bool(own & concepts_of_name(wanted.value)))
    if wanted.is_sentence:
        is_near = share >= 0.3
    else:
        is_near = (has_value and (has_subject or bool(passage) or share >= 0.5)) or (bool(passage) and share >= 0.4)
    return share + 0.5 * (has_figure + has_subject + has_value + bool(passage)) if is_near else 0
