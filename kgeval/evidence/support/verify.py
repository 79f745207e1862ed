"""The support stage: a verdict by rule for each claim, and a request for the judge where the rules have none."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from kgeval.evidence.support.line_passages import line_request
from kgeval.evidence.support.passages import Sections, sentence_request
from kgeval.evidence.support.rules import NOT_ENGLISH, TOO_LONG, SupportRules
from kgeval.evidence.support.source import Source, source_of
from kgeval.graph.records import identity
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.grouping import grouped
from kgeval.model.tasks import DocumentTask, Rules


class Verifier:
    def __init__(self, source: Source, support_rules: SupportRules, rules: Rules) -> None:
        self.rules = support_rules
        self._source = source
        self._has_a_judge = "support" in rules.judge_kinds
        self._sections = Sections(source) if rules.judge_reads_sections else None

    def verified(self, assessed: AssessedClaim, context: str = "", links: str = "") -> AssessedClaim:
        """Return the claim with the rules' verdict, and a request for the judge if that leaves it open.

        A wiki's line has a `context`: the title, heading and lead-in that it stands under; and `links`.
        """
        focus = self.rules.focus(assessed, context, links)
        support, pending = self.rules.verdict(focus), None
        is_open = support.verdict == "unverified" and support.reason != TOO_LONG and bool(self._source.sentences)
        if (is_open or support.is_provisional) and self._has_a_judge:
            # The local judge, like the rules, reads only English.
            if self._sections:
                pending = self._sections.request(focus)
            elif support.reason != NOT_ENGLISH:
                pending = line_request(focus) if context else sentence_request(focus)
        return replace(assessed, support=support, pending=pending)


def with_support(
    claims: Sequence[AssessedClaim], task: DocumentTask, predicates: PredicateMatcher, rules: Rules
) -> Iterator[AssessedClaim]:
    source = source_of(task.sources)
    verifier = Verifier(source, SupportRules(source, task.slug, [each.claim for each in claims], predicates), rules)
    for each in claims:
        is_wanted = is_verifiable(each.claim) and (task.to_verify is None or each.claim in task.to_verify)
        yield verifier.verified(each) if is_wanted else each


def is_verifiable(claim: Claim) -> bool:
    """A hypothesis does not say that the source states it, and neither does a claim that is kept as history."""
    return not (claim.hypothesis or claim.superseded)


def sample_of(tasks: Callable[[], Iterable[DocumentTask]], size: int) -> Iterator[DocumentTask]:
    """Yield the tasks with only `size` of all their claims to verify. The choice depends on nothing but the claims.

    It goes through the tasks twice, so as not to hold them.
    """
    chosen = grouped(heapq.nsmallest(size, _lots(tasks()), key=lambda each: each[:2]), lambda each: each[1])
    for number, task in enumerate(tasks()):
        claims = frozenset(claim for *_, claim in chosen[number])
        yield replace(task, to_verify=claims, sources=task.sources if claims else ())


def _lots(tasks: Iterable[DocumentTask]) -> Iterator[tuple[str, int, Claim]]:
    """Yield each claim that could be verified, after its lot and the number of its task."""
    for number, task in enumerate(tasks):
        claims = task.submission.claims if task.submission and task.sources else ()
        for claim in claims if task.to_verify is None else task.to_verify:
            if is_verifiable(claim):
                yield identity("sample", task.slug, *claim.content, str(claim.line)), number, claim
