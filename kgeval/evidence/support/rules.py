"""Give each claim the verdict that the rules can show, and `unverified` where they can show none."""

from collections import Counter
from collections.abc import Hashable, Sequence

from msgspec.structs import replace
from propcache import cached_property

from kgeval.errors import place
from kgeval.evidence.support.amounts import amount_fault
from kgeval.evidence.support.dates import date_fault
from kgeval.evidence.support.focus import Focus, quote_may_show_it
from kgeval.evidence.support.names import quote_about_another, unknown_name
from kgeval.evidence.support.opposites import opposite_word
from kgeval.evidence.support.source import Source, evidence_of, is_clearly_foreign
from kgeval.evidence.support.stance import stance_fault
from kgeval.evidence.support.stated import states
from kgeval.evidence.support.statement import statement_of
from kgeval.evidence.support.terms import absent_term
from kgeval.language.compare import Closeness, is_same
from kgeval.language.mentions import places_of
from kgeval.language.negation import denial_in, denied_by
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.words import stem
from kgeval.limits import MAX_FACT_CHARACTERS
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.support import Evidence, Support
from kgeval.model.terms import Term

NOT_ENGLISH = "the rules read only English"
TOO_LONG = f"the claim is over {MAX_FACT_CHARACTERS:,} characters long"
_OPEN = "the rules can't tell"


class SupportRules:
    def __init__(
        self,
        source: Source,
        slug: str,
        claims: Sequence[Claim],
        predicates: PredicateMatcher,
        names_are_made_up: bool = False,
    ) -> None:
        """`claims` are all those of the document `slug`, which may give names to each other's nodes.

        With `names_are_made_up`, no subject need be in the source, as the name of a wiki's page need not.
        """
        self._names_are_made_up = names_are_made_up
        self._source = source
        self._slug = slug
        self._predicates = predicates
        self._labels = {
            claim.subject: claim.object.text
            for claim in reversed(claims)
            if claim.object.kind == "text" and claim.predicate and predicates.means(claim.predicate, "name")
        }
        self._claims = claims

    @cached_property
    def _topics(self) -> set[Term]:
        facts = Counter(subject for subject, _ in {(claim.subject, claim.predicate) for claim in self._claims})
        return {subject for subject, count in facts.items() if count > 1}

    @cached_property
    def _stances(self) -> dict[Hashable, Claim]:
        return {_twin_key(claim): claim for claim in self._claims if not claim.hypothesis}

    def focus(self, assessed: AssessedClaim, context: str = "", links: str = "") -> Focus:
        anchor = assessed.anchor
        is_located = anchor.start is not None and anchor.end is not None and anchor.status != "too_broad"
        quoted = self._source.at(self._slug, anchor.start or 0, anchor.end or 0) if is_located else []
        return Focus(statement_of(assessed.claim, self._labels), self._source, quoted, context, links)

    def verdict(self, focus: Focus) -> Support:
        if not self._source.sentences:
            return Support("unverified", "the source has no text")
        if focus.statement.length > MAX_FACT_CHARACTERS:
            return Support("unverified", TOO_LONG)
        if evidence := self._label_in_source(focus):
            return Support("supported", "the source has this name", evidence)
        # The quote's own sentence comes first, so that most true claims need no search.
        for sentence in focus.quoted:
            if states(sentence, focus, self._predicates):
                return Support("supported", "the source states it", evidence_of(sentence))
        for sentence in focus.retrieved:
            if sentence not in focus.quoted and states(sentence, focus, self._predicates):
                is_elsewhere = bool(focus.quoted) and not quote_may_show_it(focus)
                return Support("supported", "the source states it", evidence_of(sentence), is_elsewhere=is_elsewhere)
        nearest = (focus.quoted or focus.retrieved or self._source.sentences)[0]
        evidence = evidence_of(nearest) if focus.quoted or focus.retrieved else None
        if not self._source.is_english(nearest) or is_clearly_foreign(focus.statement.value):
            return Support("unverified", NOT_ENGLISH, evidence)
        return self._fault(focus) or self._wrong_qualifier(focus) or Support("unverified", _OPEN, evidence)

    def _label_in_source(self, focus: Focus) -> Evidence | None:
        """A claim that only spells out its node's name is true if the source has that name."""
        statement = focus.statement
        if self._labels.get(statement.claim.subject) != statement.value or statement.is_denial:
            return None
        if not is_same(statement.subject, statement.value, Closeness.WORDS):
            return None
        having = (each for each in (*focus.quoted, *focus.retrieved) if places_of(statement.value, each.text))
        return next(map(evidence_of, having), None)

    def _fault(self, focus: Focus) -> Support | None:
        return (
            quote_about_another(focus)
            or amount_fault(focus)
            or date_fault(focus)
            or absent_term(focus)
            or stance_fault(focus)
            or self._denies_its_twin(focus)
            or self._unknown_name(focus)
            or opposite_word(focus)
            or self._turned_round(focus)
        )

    def _wrong_qualifier(self, focus: Focus) -> Support | None:
        """Hold each qualifier against the claim's own sentences, as if its role were a predicate."""
        claim = focus.statement.claim
        for role, value in () if claim.negated else claim.qualifiers:
            part = replace(claim, predicate=role, object=value, text="", qualifiers=(), valid_from=None, valid_to=None)
            own = Focus(statement_of(part, self._labels), self._source, focus.main)
            if fault := amount_fault(own) or date_fault(own) or self._unknown_name(own):
                return fault
        return None

    def _turned_round(self, focus: Focus) -> Support | None:
        """Return a fault if the source states the claim with its two ends swapped, by a verb that goes one way."""
        claim = focus.statement.claim
        if claim.text or claim.object.kind != "node" or focus.statement.whole_value or "direction" in claim.lacks:
            return None
        wording = wording_of(claim.predicate)
        goes_both_ways = (
            self._predicates.compare(claim.predicate, claim.predicate, backwards=True).match in ACCEPTED_MATCHES
        )
        if (
            focus.statement.is_denial
            or goes_both_ways
            or wording.is_noun
            or wording.words[-1] in ("with", "to", "near")
        ):
            return None
        turned = replace(claim, subject=claim.object, object=claim.subject)
        other = Focus(statement_of(turned, self._labels), self._source, focus.quoted)
        sentence = next(
            (each for each in focus.quoted or focus.retrieved[:2] if states(each, other, self._predicates)), None
        )
        reason = "the source has it the other way round"
        return Support("contradicted", reason, evidence_of(sentence)) if sentence else None

    def _unknown_name(self, focus: Focus) -> Support | None:
        topics = {focus.statement.claim.subject} if self._names_are_made_up else self._topics
        fault = unknown_name(focus, self._predicates, topics)
        return replace(fault, is_provisional=True) if fault else None

    def _denies_its_twin(self, focus: Focus) -> Support | None:
        """A triple and its denial can't both rest on one quote. The one that goes against the quote is false."""
        claim = focus.statement.claim
        twin = self._stances.get(_twin_key(claim, opposite=True))
        if (
            twin is None
            or (twin.quote != claim.quote and claim.quote is not None)
            or not (focus.quoted or focus.retrieved)
        ):
            return None
        sentence = (focus.quoted or focus.retrieved)[0]
        if bool(denial_in(twin.quote or sentence.text)) == focus.statement.is_denial:
            return None
        reason = (
            f"the passage is given for the opposite claim too ({place(twin.file, twin.line)}), and agrees with that one"
        )
        return Support("contradicted", reason, evidence_of(sentence))


def _twin_key(claim: Claim, opposite: bool = False) -> Hashable:
    """Return what a claim says, or its opposite, whether it denies by its flag or by `doesNot` in its predicate."""
    denied = denied_by(claim.predicate) if claim.predicate else None
    relation = tuple(map(stem, wording_of(denied or claim.predicate).words)) if claim.predicate else ()
    denies = (claim.negated != bool(denied)) != opposite
    return claim.subject, relation, claim.object, claim.text, claim.qualifiers, claim.valid_from, claim.valid_to, denies
