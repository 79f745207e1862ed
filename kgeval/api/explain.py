"""`kgeval explain`, as a function."""

from collections import defaultdict
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace
from propcache import cached_property

from kgeval.api.check import evaluate
from kgeval.errors import KgevalError, choose_from
from kgeval.evidence.anchors import AnchorFinder
from kgeval.evidence.corpus import Corpus
from kgeval.evidence.listing import listed_claims
from kgeval.io.in_memory import Input
from kgeval.model.answers import Answer, AnswerAlignment, QuestionSet
from kgeval.model.claims import AssessedClaim
from kgeval.model.evaluation import Keep
from kgeval.model.gold.claims import Contradiction
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.grouping import grouped
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.output.explanation import Explanation, Nearby
from kgeval.model.output.results import AskRow, CheckKey, CheckResult

# Stands in for the check of a wiki's page on which nothing was decided, and which therefore has none.
_UNDECIDED = CheckResult(
    id="support",
    document="",
    type="claims_supported",
    dimension="support",
    outcome="skipped",
    earned=0,
    possible=0,
    message="No statement of this page could be verified.",
)


class Explainer:
    """Checks once, and then explains any of the results."""

    def __init__(self, input: Input, gold: Input | None, **options: Any) -> None:
        self._evaluation = evaluate(input, gold, keep=Keep.ALIGNMENTS | Keep.CLAIMS, **options)
        self.report = self._evaluation.report
        self._asks: dict[CheckKey, list[AskRow]] = defaultdict(list)
        for row in self._evaluation.asks:
            self._asks[CheckKey(row.document, row.id, row.type)].append(row)

    @cached_property
    def _claims(self) -> dict[str, list[ListedClaim]]:
        return grouped(listed_claims(self._evaluation.input), lambda each: each.document)

    def explain(self, result: CheckResult) -> Explanation:
        bare = Explanation(result, None, (), None, tuple(self._asks[result.key]))
        if result.dimension == "support" and result.id == "support":
            claims = (each.assessed for each in self._claims[result.document])
            return replace(bare, nearest=tuple(_with_support(each) for each in claims if each.is_flagged))
        match gold := self._evaluation.gold:
            case Suite():
                return self._of_claims(gold, bare)
            case WikiSuite():
                return self._of_a_wiki(gold, bare)
            case QuestionSet():
                return self._of_an_answer(gold, bare)
        return bare

    def explain_claims(self, place: str) -> list[Explanation]:
        """Return the support of each claim at a place, which is FILE:LINE."""
        checks = {check.document: check for check in self.report.checks if check.type == "claims_supported"}
        found = []
        for each in chain.from_iterable(self._claims.values()):
            own = f"{each.claim.file}:{each.claim.line}"
            if each.support and (f"/{place}".endswith(f"/{own}") or own.endswith(f"/{place}")):
                check = checks.get(each.document) or replace(_UNDECIDED, document=each.document)
                passage = each.support.evidence.text if each.support.evidence else None
                found.append(Explanation(check, None, (_with_support(each.assessed),), passage, ()))
        return found

    def _of_claims(self, suite: Suite, bare: Explanation) -> Explanation:
        key = bare.check.key
        items = {(kind, item.id): item for kind, item in suite.gold.documents[key.document].checked_items()}
        item = items.get((key.type, key.id))
        if item is None:
            return bare
        alignment, document = self._evaluation.alignments[key], self._evaluation.input.sources.get(key.document)
        passage = item.quote or None
        if document and not passage:
            parts = alignment.parts if isinstance(item, Contradiction) else alignment.parts[:1]
            words = [word for part in parts for word in (*part.labels, part.pattern.p or "")]
            passage = AnchorFinder(document).sentence_about(
                " ".join([*words, getattr(item, "marker", ""), getattr(item, "text", "")])
            )
        return replace(
            bare,
            gold=_given(item),
            nearest=tuple(self._judged(each, key.document) for each in alignment.nearby),
            passage=passage,
        )

    def _judged(self, nearby: Nearby, slug: str) -> Nearby:
        for each in self._evaluation.input.claims[slug]:
            is_it = (each.claim.file, each.claim.line) == (nearby.file, nearby.line) and nearby.claim.startswith(
                str(each.claim)
            )
            if is_it and each.support:
                return replace(nearby, aspects={**nearby.aspects, "support": _with_support(each).aspects["support"]})
        return nearby

    def _of_an_answer(self, questions: QuestionSet, bare: Explanation) -> Explanation:
        check = bare.check
        item = next(item for item in questions.items if (item.subject, item.id) == (check.document, check.id))
        aligned = self._evaluation.answers.get(check.key, AnswerAlignment())
        aspects = [(each, "name", bool(each.options)) for each in aligned.answers]
        aspects += [(each, "role", False) for each in aligned.passed_over]
        nearest = (
            Nearby(each.text, check.file or "", check.line, {aspect: (is_good, _with_its_sentence(each))})
            for each, aspect, is_good in aspects
        )
        gold = {"question": item.question, "objects": item.objects, "ended": item.ended}
        return replace(bare, gold=gold, nearest=tuple(nearest))

    def _of_a_wiki(self, suite: WikiSuite, bare: Explanation) -> Explanation:
        item = next(item for item in suite.items if item.fields.id == bare.check.id)
        checks = [{"type": kind, **_given(check)} for kind, check in item.checks]
        about = " ".join(str(value) for each in checks for key, value in each.items() if key != "type")
        documents = self._evaluation.input.sources
        slugs = Corpus(documents).slugs_for(item.document)
        passage = AnchorFinder(documents[slugs[0]]).sentence_about(about) if slugs else None
        return replace(bare, gold={**_given(item.fields), "checks": checks}, passage=passage)


def explain(id: str, input: Input, gold: Input | None, **options: Any) -> list[Explanation]:
    """Explain each check with this id, or the claim at FILE:LINE. `DOCUMENT/ID` picks one document's check.

    `gold` may be None. The options are those of `check`.
    """
    explainer = Explainer(input, gold, **options)
    checks = explainer.report.checks
    found = [each for each in checks if id in (each.id, f"{each.document}/{each.id}", f"{each.document}:{each.id}")]
    explanations = [explainer.explain(each) for each in found] or explainer.explain_claims(id)
    if not explanations:
        remedy = choose_from(id, dict.fromkeys(each.id for each in checks), "ids")
        raise KgevalError(f"there is no check '{id}', nor a verified claim at that FILE:LINE", remedy)
    return explanations


def _with_support(assessed: AssessedClaim) -> Nearby:
    claim, support = assessed.claim, assessed.support
    assert support
    sureness = "" if support.probability is None else f", probability {support.probability:.2f}"
    aspects = {
        "support": (not support.is_flagged, f"{support.verdict}: {support.reason} (by {support.decided_by}{sureness})")
    }
    if support.evidence:
        aspects["evidence"] = (not support.is_flagged, f'"{support.evidence.text}" ({support.evidence.place})')
    return Nearby(str(claim), claim.file, claim.line, aspects)


def _with_its_sentence(answer: Answer) -> str:
    return answer.reason if answer.quote in ("", answer.text) else f'{answer.reason}: "{answer.quote}"'


def _given(fields: msgspec.Struct) -> dict[str, Any]:
    return {key: value for key, value in msgspec.to_builtins(fields).items() if value}
