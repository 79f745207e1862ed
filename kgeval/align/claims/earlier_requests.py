"""The open claims that share an end with a pattern, each with the questions that release 1.0 asked about it.

Verdicts that were cached then are found by the exact words of those questions, so the words must not change.
"""

from collections import defaultdict
from collections.abc import Iterator

from propcache import cached_property

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.language.names import name_of
from kgeval.language.predicates.lexicon import bundled_lexicon
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.qualifiers import qualifiers_in
from kgeval.language.values.value import value_of
from kgeval.language.verbalising import sentence, spoken
from kgeval.language.words import root
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim
from kgeval.model.judging import JudgeRequest, RequestKind
from kgeval.model.terms import Term

Questions = tuple[JudgeRequest, ...]


def predicate_request(
    kind: RequestKind, subject: str, claimed: str, gold: str, value: str, backwards: bool
) -> JudgeRequest:
    given = sentence(value, claimed, subject) if backwards else sentence(subject, claimed, value)
    return JudgeRequest(kind, given, _plainly(subject, gold, value), ends=(subject, value))


def _plainly(subject: str, predicate: str, value: str) -> str:
    """A long label, such as Wikidata's, is said by the name that the lexicon has for its relation."""
    wording = wording_of(predicate)
    senses = bundled_lexicon().senses(wording) if len(wording.words) > 3 else []
    if len(senses) != 1:
        return sentence(subject, predicate, value)
    relation, backwards = senses[0]
    return sentence(value, relation, subject) if backwards else sentence(subject, relation, value)


class EarlierRequests:
    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    def for_pattern(self, pattern: Pattern, kind: RequestKind) -> dict[Claim, Questions]:
        found = (*self._with_one_end(pattern, kind), *self._with_both_ends(pattern, kind))
        # A claim whose subject is a date or a number has its ends the wrong way round.
        return {claim: questions for claim, questions in found if not value_of(claim.subject)}

    def _with_both_ends(self, pattern: Pattern, kind: RequestKind) -> Iterator[tuple[Claim, Questions]]:
        aligner = self._aligner
        for claim, backwards in aligner.with_the_ends(pattern) if pattern.p else ():
            match = aligner.verdict(claim, pattern, backwards).match
            # A trap is sprung by rule only on strict entailment, so a looser match is still open.
            if match == "unrelated" or (kind == "trap" and match == "stated"):
                terms = (claim.object, claim.subject) if backwards else (claim.subject, claim.object)
                ends = zip((pattern.s, pattern.o), terms, strict=True)
                subject, value = (aligner.entities[end].label if end else spoken(term) for end, term in ends)
                yield claim, (predicate_request(kind, subject, claim.predicate, str(pattern.p), value, backwards),)

    def _with_one_end(self, pattern: Pattern, kind: RequestKind) -> Iterator[tuple[Claim, Questions]]:
        """One request for the name that is in doubt, and one for the predicate if that is too."""
        if not (pattern.s and pattern.p and pattern.o):
            return
        aligner = self._aligner
        subject, value = aligner.entities[pattern.s], aligner.entities[pattern.o]
        wanted = sentence(subject.label, pattern.p, value.label)
        for known, other, turn in ((subject, value, False), (value, subject, True)):
            for claim, is_object in aligner.touching(known):
                term, backwards = claim.subject if is_object else claim.object, is_object != turn
                match = aligner.verdict(claim, pattern, backwards).match
                name = self._as_it_may_name(term, other, match in ACCEPTED_MATCHES)
                if name and match not in ("never", "reversed"):
                    ends = (name, known.label) if turn else (known.label, name)
                    requests = [JudgeRequest(kind, sentence(ends[0], pattern.p, ends[1]), wanted)]
                    if match not in ACCEPTED_MATCHES:
                        requests.append(
                            predicate_request(kind, subject.label, claim.predicate, pattern.p, value.label, backwards)
                        )
                    yield claim, tuple(requests)

    def _as_it_may_name(self, term: Term, entity: Entity, predicate_agrees: bool) -> str | None:
        """How to say the term, if it could be the entity. Values and numbered names are the rules' alone."""
        named, name = self._aligner.named_by(term), name_of(term.name)
        alike = [each for each in entity.names if each.numbers == name.numbers]
        if entity in named or not alike or value_of(term):
            return None
        if any(entity in self._aligner.named_by(alias) for alias in self._aliases[term]):
            return f"{spoken(term)}, also called {entity.label},"
        if named:
            # Gold lists the two apart, so only a longer or shorter form of the very name can be it.
            is_form = any(qualifiers_in(name, each) or qualifiers_in(each, name) for each in alike)
            return spoken(term) if is_form else None
        roots = {root(word)[:4] for word in name.content}
        shares_a_word = any(root(word)[:4] in roots for each in alike for word in each.content)
        return spoken(term) if shares_a_word or (predicate_agrees and entity.label.islower()) else None

    @cached_property
    def _aliases(self) -> dict[Term, list[Term]]:
        """The other names that the submission states, as facts, for each term."""
        aliases, predicates = defaultdict(list), self._aligner.predicates
        for claim in (claim for claim in self._aligner.claims if not claim.negated and not claim.hypothesis):
            if any(
                predicates.compare(claim.predicate, "name", backwards=back).match in ACCEPTED_MATCHES
                for back in (False, True)
            ):
                aliases[claim.subject].append(claim.object)
                aliases[claim.object].append(claim.subject)
        return aliases
