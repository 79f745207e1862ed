"""What the checks of one document share: its claims, their graph, and the record of each ASK."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import msgspec
from pyoxigraph import NamedNode
from rdflib import Graph

from kgeval.align.aligner import Aligner
from kgeval.align.candidates import Candidates
from kgeval.evidence.assessment import assess
from kgeval.evidence.guessing import guessed_claims
from kgeval.graph.claim_records import document_records
from kgeval.graph.document_graph import DocumentGraph
from kgeval.graph.iris import RdfTerm
from kgeval.graph.rdflib_graphs import to_rdflib
from kgeval.graph.records import TRUE
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatch, PredicateMatcher
from kgeval.model.alignment import Match, Miss, Pattern
from kgeval.model.claims import Claim
from kgeval.model.gold.claims import Contradiction, DocumentGold, Identity, Item, Trap, Triple
from kgeval.model.judging import Docket, RequestKind
from kgeval.model.output.results import AskRow, CheckResult, Finding, Outcome, Severity, points
from kgeval.model.tasks import DocumentTask, Rules


class CheckName(NamedTuple):
    id: str
    type: str
    dimension: str


@dataclass
class Grading:
    task: DocumentTask
    rules: Rules
    predicates: PredicateMatcher
    docket: Docket = field(default_factory=Docket)
    results: list[CheckResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    asks: list[AskRow] = field(default_factory=list)
    # Claims that gold accounts for, and those with a fault. Neither kind earns the bonus for extras.
    not_extra: set[Claim] = field(default_factory=set)
    stating_gold: set[Claim] = field(default_factory=set)

    def __post_init__(self) -> None:
        task, rules = self.task, self.rules
        self.gold = task.gold or DocumentGold()
        self._critical = {item.id for items in self.gold.sections().values() for item in items if item.critical}
        self.claims = task.submission.claims if task.submission else ()
        assessed = assess(self.claims, task.document, self.predicates, rules.strict_anchors)
        self.assessed = {each.claim: each for each in assessed}
        self.guessed = set() if rules.allow_grids else set(guessed_claims(assessed, self.predicates))
        self.records = document_records(task.slug, assessed, task.document, task.submission)
        self.graph = DocumentGraph(rules.run, self.records, self.claims)
        self.graph.mark(self.guessed, "kg:guessed", TRUE)
        self._sought: dict[CheckName, tuple[Pattern, Sequence[Match]]] = {}
        # Why the judge gave no verdict, for each check that hangs on one.
        self._undecided: dict[CheckName, str] = {}

    @cached_property
    def aligner(self) -> Aligner:
        patterns = [
            pattern for items in self.gold.sections().values() for item in items for pattern in patterns_of(item)
        ]
        patterns += (Pattern(None, None, item.by) for item in self.gold.attestations)
        return Aligner(self.claims, self.gold.entities, patterns, self.predicates)

    @cached_property
    def view(self) -> Graph:
        """The claims in rdflib, for SHACL."""
        return to_rdflib(self.graph.view())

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
    def says_something(self) -> bool:
        return self.graph.ask(self.graph.query_text("says_something", {}))

    @property
    def no_claims_message(self) -> str:
        return self.absence or "No claim of this document can earn points, so neither can its restraint."

    def matches(
        self, name: CheckName, pattern: Pattern, accept: frozenset[PredicateMatch] = ACCEPTED_MATCHES
    ) -> list[Match]:
        """By rule, or else by the judge. A judge is asked only about claims that could earn."""
        found = self.aligner.matches(pattern, accept)
        if any(match.claim in self._can_earn for match in found):
            return found
        return found + self.judged(name, pattern, "states", self._can_earn)

    def judged(self, name: CheckName, pattern: Pattern, kind: RequestKind, claims: set[Claim]) -> list[Match]:
        found, failure = [], None
        for claim, questions in self._candidates.questions(pattern, kind, claims) if kind in self.docket.kinds else ():
            rulings = [self.docket.ruling(question) for question in questions]
            if all(ruling.yes for ruling in rulings):
                found.append(Match(claim, "; ".join(ruling.reason for ruling in rulings), str(self.docket.judge)))
            elif all(ruling.yes is not False for ruling in rulings):
                failure = next(ruling.reason for ruling in rulings if ruling.yes is None)
        if failure is not None and not found:
            self._undecided[name] = failure
        return found

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self.aligner)

    @cached_property
    def _can_earn(self) -> set[Claim]:
        return {claim for claim, each in self.assessed.items() if each.anchor.status != "not_found"} - self.guessed

    def in_words(self, pattern: Pattern) -> str:
        subject, value = (self.aligner.entities.label(end) if end else "anything" for end in (pattern.s, pattern.o))
        return f"{subject} | {pattern.p or 'anything'} | {value}"

    def align(self, name: CheckName, pattern: Pattern, matches: Sequence[Match], *part: str) -> NamedNode:
        self._sought.setdefault(name, (pattern, matches))
        if name.type != "trap_avoided":
            self.stating_gold.update(match.claim for match in matches if match.claim in self._can_earn)
        self.not_extra.update(match.claim for match in matches)
        return self.graph.align((name.type, name.id, *part), pattern, matches)

    def ask(self, name: CheckName, template: str, terms: Mapping[str, RdfTerm], expect: bool = True) -> bool:
        """Run one ASK of a check, and keep it for the export. True if it gave what is expected."""
        query = self.graph.query_text(template, terms)
        self.asks.append(AskRow(self.task.slug, name.id, name.type, query, expect))
        return self.graph.ask(query) == expect

    def record(self, name: CheckName, failure: str | Miss | None) -> None:
        """The result of a check that is worth one point. `failure` is None for a pass."""
        # A missing verdict could turn a miss into a match, or spring a trap.
        if name in self._undecided and (failure is None) == (name.type == "trap_avoided"):
            self.asks = [row for row in self.asks if (row.id, row.type) != (name.id, name.type)]
            self.leave_unscored(name, 1, self._undecided[name])
        elif isinstance(failure, Miss):
            self.score(name, "fail", 0, 1, failure.reason, failure.claim, failure.lexicon_line)
        else:
            self.score(name, "pass" if failure is None else "fail", float(failure is None), 1, failure or "")

    def leave_unscored(self, name: CheckName, at_stake: float, reason: str) -> None:
        self.score(name, "unscored", 0, 0, f"The judge gave no verdict: {reason}.")
        self.results[-1] = msgspec.structs.replace(self.results[-1], at_stake=at_stake)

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
        pattern, matches = self._sought.get(name, (None, ()))
        quotes = (match.claim.quote for match in matches if outcome == "pass" and match.claim in self._can_earn)
        self.results.append(
            CheckResult(
                **name._asdict(),
                document=self.task.slug,
                outcome=outcome,
                earned=points(earned),
                possible=points(possible),
                message=message,
                file=claim.file if claim else None,
                line=claim.line if claim else None,
                lexicon_line=lexicon_line,
                wanted=self.in_words(pattern) if pattern else None,
                quote=min(filter(None, quotes), default=None),
                critical=name.id in self._critical,
            )
        )

    def note(self, rule: str, severity: Severity, claim: Claim, value: str | None, message: str) -> None:
        self.findings.append(
            Finding(
                rule=rule,
                severity=severity,
                document=self.task.slug,
                file=claim.file,
                line=claim.line,
                value=value,
                message=message,
            )
        )


def fact_patterns(gold: DocumentGold) -> Iterator[Pattern]:
    """The triples that the document states, by its gold."""
    for item in (*gold.claims, *gold.relationships, *gold.temporal, *gold.attestations, *gold.contradictions):
        yield from patterns_of(item)


def patterns_of(item: Item) -> list[Pattern]:
    match item:
        case Contradiction():
            return [Pattern(item.s, item.p, value) for value in item.values]
        case Identity():
            return [Pattern(one, "same as", other) for one, other in combinations(item.names, 2)]
        case Triple() | Trap():
            return [Pattern(item.s, item.p, item.o)]
    return []
