"""What the checks of one document share: its claims, their graph, and the record of each ASK."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace
from propcache import cached_property
from pyoxigraph import NamedNode

from kgeval.checks.labels import with_label
from kgeval.checks.outcomes import no_verdict, with_judged_matches, with_judged_support, without_loose_matches
from kgeval.graph.claim_records import document_records
from kgeval.graph.document_graph import DocumentGraph
from kgeval.graph.iris import RdfTerm
from kgeval.graph.records import TRUE
from kgeval.model.alignment import Alignment, Miss, Pattern, fact_patterns
from kgeval.model.claims import Claim
from kgeval.model.gold.claims import DocumentGold
from kgeval.model.judging import Judged
from kgeval.model.listed_claims import claim_id
from kgeval.model.output.results import AskRow, CheckKey, CheckResult, Finding, Outcome, Severity, points
from kgeval.model.runs import Run
from kgeval.model.tasks import AlignedDocument, Rules


class CheckName(NamedTuple):
    id: str
    type: str
    dimension: str


class Grading:
    def __init__(self, aligned: AlignedDocument, judged: Judged, rules: Rules, run: Run) -> None:
        task = self.task = aligned.task
        self.judged = judged
        self.rules = rules
        self.gold = task.gold or DocumentGold()
        self.every_claim = tuple(with_judged_support(each, judged) for each in aligned.claims)
        if rules.labels:
            self.every_claim = tuple(
                with_label(each, rules.labels.get(claim_id(task.slug, each.claim))) for each in self.every_claim
            )
        self.claims = [each.claim for each in self.every_claim]
        self.assessed = {each.claim: each for each in self.every_claim}
        self.guessed = {each.claim for each in self.every_claim if each.guessed}
        # Whether verdicts of support bear on the other checks, and the claims that they count against.
        self.is_verified = rules.support_counts and any(each.support for each in self.every_claim)
        self.flagged = {each.claim for each in self.every_claim if each.is_flagged and self.is_verified}
        self.refused_anchors: set[Claim] = set()
        records = document_records(task.slug, self.every_claim, task.document, task.submission)
        self.graph = DocumentGraph(run, records, self.claims)
        self.graph.mark(self.guessed, "kg:guessed", TRUE)
        self.alignments = {
            key: replace(item, parts=tuple(self._decided(part, key.type) for part in item.parts))
            for key, item in aligned.alignments.items()
        }
        self.results: list[CheckResult] = []
        self.findings: list[Finding] = []
        self.asks: list[AskRow] = []
        # Claims that gold accounts for, and those with a fault. Neither kind earns the bonus for extras.
        self.not_extra: set[Claim] = set()
        self.stating_gold: set[Claim] = set()
        self._critical = {item.id for _, item in self.gold.checked_items() if item.critical}

    def _decided(self, alignment: Alignment, check_type: str) -> Alignment:
        alignment = with_judged_matches(alignment, self.judged)
        # A false claim still springs a trap, and still joins two names as a fact.
        is_held_against = check_type in ("trap_avoided", "identity_hypothesis")
        return alignment if is_held_against or not self.flagged else without_loose_matches(alignment, self.flagged)

    def is_credible(self, claim: Claim) -> bool:
        """Return whether the source or the gold shows a claim to be right. With support off, every claim is."""
        support = self.assessed[claim].support
        return (
            not self.is_verified
            or claim in self.stating_gold
            or (support is not None and support.verdict == "supported")
        )

    @property
    def absence(self) -> str | None:
        """Why this document has no claims to check, if it has none."""
        submission = self.task.submission
        if submission is None:
            return "No claims came for this document."
        if not submission.readable:
            return "This document's claims can't be read."
        return None if self.claims else "This document has no claims."

    @cached_property
    def gold_facts(self) -> set[Pattern]:
        return set(fact_patterns(self.gold))

    @cached_property
    def says_something(self) -> bool:
        return self.graph.ask("says_something", {})

    @property
    def no_claims_message(self) -> str:
        return self.absence or "No claim of this document can earn points, so neither can its restraint."

    def parts(self, name: CheckName) -> tuple[Alignment, ...]:
        """Return the alignments of a check's gold item, with the judge's matches in them."""
        item = self.alignments.get(CheckKey(self.task.slug, name.id, name.type))
        return item.parts if item else ()

    def write(self, name: CheckName, alignment: Alignment, *part: str) -> NamedNode:
        """Write an alignment into the graph, and return the node of its pattern."""
        claims = [claim for match in alignment.matches for claim in (match.claim, *match.needs)]
        if name.type != "trap_avoided":
            self.stating_gold.update(claim for claim in claims if self.assessed[claim].can_earn)
        self.not_extra.update(claims)
        self.graph.mark((each.claim for each in alignment.matches if each.denies_in_words), "kg:deniesInWords", TRUE)
        return self.graph.align((name.type, name.id, *part), alignment.pattern, alignment.matches)

    def ask(self, name: CheckName, template: str, terms: Mapping[str, RdfTerm], expect: bool = True) -> bool:
        """Run one ASK of a check, keep it for the export, and return whether it gave what is expected."""
        query = self.graph.query_text(template, terms)
        self.asks.append(AskRow(self.task.slug, name.id, name.type, query, expect))
        return self.graph.ask(template, terms) == expect

    def record(self, name: CheckName, failure: str | Miss | None) -> None:
        """Add the result of a check that is worth one point. `failure` is None for a pass."""
        undecided = [part.undecided for part in self.parts(name) if part.undecided is not None]
        # A missing verdict could turn a miss into a match, or spring a trap.
        could_change = failure is None if name.type == "trap_avoided" else failure is not None
        if undecided and could_change:
            self.asks = [row for row in self.asks if (row.id, row.type) != (name.id, name.type)]
            self.leave_unscored(name, 1, undecided[-1])
        elif failure is None:
            self.score(name, "pass", 1, 1, "")
        elif isinstance(failure, Miss):
            self.score(name, "fail", 0, 1, failure.reason, failure.claim, failure.lexicon_line)
        else:
            self.score(name, "fail", 0, 1, failure)

    def leave_unscored(self, name: CheckName, at_stake: float, reason: str) -> None:
        self.score(name, "unscored", 0, 0, no_verdict(reason))
        self.results[-1] = replace(self.results[-1], at_stake=at_stake)

    def score(
        self,
        name: CheckName,
        outcome: Outcome,
        earned: float,
        possible: float,
        message: str,
        claim: Claim | None = None,
        lexicon_line: str | None = None,
    ) -> None:
        sought = next(iter(self.parts(name)), None)
        matched = [match.claim for match in sought.matches] if sought and outcome == "pass" else []
        quotes = (each.quote for each in matched if each.quote and self.assessed[each].can_earn)
        self.results.append(
            CheckResult(
                id=name.id,
                type=name.type,
                dimension=name.dimension,
                document=self.task.slug,
                outcome=outcome,
                earned=points(earned),
                possible=points(possible),
                message=message,
                file=claim.file if claim else None,
                line=claim.line if claim else None,
                lexicon_line=lexicon_line,
                wanted=sought.wanted if sought else None,
                quote=min(quotes, default=None),
                critical=name.id in self._critical,
                near_miss=outcome == "fail" and any(part.is_near_miss for part in self.parts(name)),
            )
        )

    def note(self, rule: str, severity: Severity, claim: Claim, value: str | None, message: str) -> None:
        self.findings.append(claim.finding(rule, severity, self.task.slug, value, message))
