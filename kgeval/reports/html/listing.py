"""List a report's faults, costliest first: one entry for each failed or unscored check, and for each finding."""

from collections import Counter
from collections.abc import Mapping, Sequence

from kgeval.checks.costs import Costs, dimensions_of, share_earned
from kgeval.errors import place
from kgeval.model.grouping import grouped
from kgeval.model.output.results import (
    CheckKey,
    CheckResult,
    Finding,
    Severity,
    costliest_failures,
    gravest_first,
    likeliest_first,
)
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.reports.html.claim_entries import ClaimEntries
from kgeval.reports.html.documents import ShownDocument
from kgeval.reports.html.entries import ClaimEntry, DocumentEntry, FaultEntry, Listing, Passage, Tone

_VERDICT_OF_RULE = {rule: verdict for verdict, rule in SUPPORT_RULES.items()}
_VERDICT_OF_SEVERITY: dict[Severity, str] = {"error": "error", "warning": "warning", "info": "note"}
_TONES: dict[Severity, Tone] = {"error": "error", "warning": "warning", "info": "plain"}
# The notes that stand for a flood of a health rule's findings.
_RULE_OF_NOTE = {"nothing_cited": "uncited_fact", "wiki_dormant": "stale_page", "links_as_tags": "red_link"}
# A fault of a whole page is shown with this many of its first lines, where its front matter is.
_HEAD_LINES = 8


def listing_of(
    documents: Sequence[ShownDocument],
    findings: Sequence[Finding],
    checks: Sequence[CheckResult] = (),
    has_a_score: bool = False,
    questions: Mapping[str, str] | None = None,
) -> Listing:
    """Return what a page lists. `questions` has the words of each question of a set, by its id."""
    lister = _Lister(documents, findings, checks, Costs(checks if has_a_score else ()), questions or {})
    false_claims = likeliest_first(each for each in findings if each.rule in _VERDICT_OF_RULE)
    others = gravest_first(each for each in findings if each.rule not in _VERDICT_OF_RULE)
    faults = [
        *map(lister.finding, false_claims),
        *map(lister.check, costliest_failures(checks)),
        *map(lister.finding, others),
        *(lister.check(each) for each in checks if each.outcome == "unscored"),
    ]
    faults.sort(key=lambda fault: ("known" in fault.flags, -fault.cost))
    entries = [DocumentEntry(name=each.name, text=each.text, is_page=bool(each.path)) for each in documents]
    if has_a_score:
        _score_documents(entries, faults, checks)
    return Listing(faults=faults, claims=lister.claims.entries, documents=entries)


class _Lister:
    def __init__(
        self,
        documents: Sequence[ShownDocument],
        findings: Sequence[Finding],
        checks: Sequence[CheckResult],
        costs: Costs,
        questions: Mapping[str, str],
    ) -> None:
        self.claims = ClaimEntries(documents)
        self._costs = costs
        self._questions = questions
        self._pages = {each.path: each for each in documents if each.path}
        # Some checks only sum up findings. Such a check's cost is shared among them, and not shown twice.
        self._sums = {each.key: each for each in checks if each.type in ("claims_supported", "health")}
        self._summed_up = Counter(map(_summing_check, findings))
        self._facts = {(each.document, each.id): each for each in checks if each.type == "fact_in_wiki"}

    def finding(self, finding: Finding) -> FaultEntry:
        home = self._home(finding.file) or finding.document
        # With no claim to go to, a SHACL result is found by its focus node and path.
        node = () if finding.line and finding.document else (finding.focus, finding.path)
        title = " ".join(part for part in dict.fromkeys((*node, finding.value)) if part)
        fault = FaultEntry(
            verdict=_VERDICT_OF_RULE.get(finding.rule) or _VERDICT_OF_SEVERITY[finding.severity],
            tone=_TONES[finding.severity],
            title=title or home or finding.file or "The whole input",
            message=finding.message,
            rule=finding.rule,
            documents=(home,) if home else (),
            place=place(finding.file, finding.line),
            flags=("known",) if finding.known else (),
            claims=self.claims.index.of_finding(finding, home),
        )
        if check := self._sums.get(_summing_check(finding)):
            fault.dimensions = dimensions_of(check)
            fault.cost = round(self._costs.of(check) / self._summed_up[check.key], 6)
        if finding.evidence and not fault.claims:
            claim = ClaimEntry(label="The claim", text=fault.title, reason=finding.message, place=fault.place)
            fault.claims = [self.claims.add(claim, finding.evidence)]
        self._add_evidence(fault, finding.file, finding.line)
        are_rivals = len(fault.claims) == 2 and not any(self.claims.entries[each].is_flagged for each in fault.claims)
        if are_rivals:
            self.claims.contrast(*fault.claims)
        return fault

    def check(self, check: CheckResult) -> FaultEntry:
        # A fact that is wrong has no citation to check, so that failure is mended where the fact is.
        placed = check if check.file else self._facts.get((check.document, check.id), check)
        home = self._home(placed.file) or check.document
        is_shared = self._summed_up[check.key] > 0
        flags = {"critical": check.critical, "known": check.known, "may be in other words": check.near_miss}
        fault = FaultEntry(
            verdict=check.verdict or ("failed" if check.outcome == "fail" else "unscored"),
            tone="error" if check.outcome == "fail" else "warning",
            title=f"{home} {check.id}" if home != check.id else home,
            message=check.message,
            rule=check.type,
            dimensions=dimensions_of(check),
            documents=tuple(dict.fromkeys((home, check.document))),
            place=place(placed.file, placed.line),
            cost=0 if is_shared else round(self._costs.of(check), 6),
            flags=tuple(name for name, applies in flags.items() if applies),
            advice=_advice(check, is_shared),
            claims=self.claims.index.of_check(placed, home),
        )
        is_a_miss = check.wanted and check.outcome == "fail" and check.type != "trap_avoided"
        if is_a_miss and not fault.claims:
            fault.claims = [self.claims.add(ClaimEntry(label="The gold wants", text=str(check.wanted), document=home))]
        if question := self._questions.get(check.id):
            fault.title, fault.message = question, check.message.partition(f"{question} ")[2] or check.message
        self._add_evidence(fault, placed.file, placed.line)
        return fault

    def _home(self, file: str | None) -> str | None:
        return self._pages[file].name if file in self._pages else None

    def _add_evidence(self, fault: FaultEntry, file: str | None, line: int | None) -> None:
        for position in fault.claims:
            self.claims.mark(position)
        if file in self._pages and not fault.claims:
            page = self._pages[file]
            span = page.lines(line, line) if line and line > 1 else page.lines(1, _HEAD_LINES)
            fault.passage = Passage(label="The page", document=page.name, span=span)


def _summing_check(finding: Finding) -> CheckKey:
    """Return the name of the check that would sum up a finding: that of support, or of a wiki's health."""
    if finding.rule in _VERDICT_OF_RULE:
        return CheckKey(finding.document or "", "support", "claims_supported")
    return CheckKey("wiki", _RULE_OF_NOTE.get(finding.rule, finding.rule), "health")


def _advice(check: CheckResult, is_shared: bool) -> str:
    if check.lexicon_line:
        return f"If the claim does state the gold, add this to the suite's lexicon.yaml: `{check.lexicon_line}`"
    return "This check sums up findings that are listed too. Its cost is shown on them." if is_shared else ""


def _score_documents(documents: list[DocumentEntry], faults: list[FaultEntry], checks: Sequence[CheckResult]) -> None:
    """Give each document its cost and its score. A wiki's checks are not by page, so its pages have costs alone."""
    if any(document.is_page for document in documents):
        by_home = grouped((fault for fault in faults if fault.documents), lambda fault: fault.documents[0])
        for document in documents:
            document.cost = round(sum(fault.cost for fault in by_home[document.name]), 6)
        return
    costs, by_document = Costs(checks).by_document(), grouped(checks, lambda check: check.document)
    for document in documents:
        document.cost = round(costs.get(document.name, 0), 6)
        document.score = share_earned(by_document[document.name])
