"""`kgeval explain`, as a function."""

from collections import defaultdict
from typing import Any

import msgspec
from msgspec.structs import replace

from kgeval.api.check import evaluate
from kgeval.errors import KgevalError, choose_from
from kgeval.evidence.anchors import AnchorFinder
from kgeval.evidence.corpus import Corpus
from kgeval.io.in_memory import Input
from kgeval.model.answers import QuestionSet
from kgeval.model.evaluation import Keep
from kgeval.model.gold.claims import Contradiction
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.explanation import Explanation
from kgeval.model.output.results import AskRow, CheckKey, CheckResult


class Explainer:
    """Checks once, and then explains any of the results."""

    def __init__(self, input: Input, gold: Input, **options: Any) -> None:
        self._evaluation = evaluate(input, gold, keep=Keep.ALIGNMENTS, **options)
        self.report = self._evaluation.report
        self._asks: dict[CheckKey, list[AskRow]] = defaultdict(list)
        for row in self._evaluation.asks:
            self._asks[CheckKey(row.document, row.id, row.type)].append(row)

    def explain(self, result: CheckResult) -> Explanation:
        bare = Explanation(result, None, (), None, tuple(self._asks[result.key]))
        match gold := self._evaluation.gold:
            case Suite():
                return self._of_claims(gold, bare)
            case WikiSuite():
                return self._of_a_wiki(gold, bare)
            case QuestionSet():
                item = next(item for item in gold.items if item.id == result.id)
                return replace(bare, gold={"question": item.question, "objects": item.objects, "ended": item.ended})
        return bare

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
            passage = AnchorFinder(document).sentence_about(" ".join([*words, getattr(item, "marker", "")]))
        return replace(bare, gold=_given(item), nearest=alignment.nearby, passage=passage)

    def _of_a_wiki(self, suite: WikiSuite, bare: Explanation) -> Explanation:
        item = next(item for item in suite.items if item.fields.id == bare.check.id)
        checks = [{"type": kind, **_given(check)} for kind, check in item.checks]
        about = " ".join(str(value) for each in checks for key, value in each.items() if key != "type")
        documents = self._evaluation.input.sources
        slugs = Corpus(documents).slugs_for(item.document)
        passage = AnchorFinder(documents[slugs[0]]).sentence_about(about) if slugs else None
        return replace(bare, gold={**_given(item.fields), "checks": checks}, passage=passage)


def explain(id: str, input: Input, gold: Input, **options: Any) -> list[Explanation]:
    """Explain each check with this id; `DOCUMENT/ID` picks one document's. The options are those of `check`."""
    explainer = Explainer(input, gold, **options)
    checks = explainer.report.checks
    found = [each for each in checks if id in (each.id, f"{each.document}/{each.id}", f"{each.document}:{each.id}")]
    if not found:
        raise KgevalError(
            f"there is no check '{id}'", choose_from(id, dict.fromkeys(each.id for each in checks), "ids")
        )
    return [explainer.explain(each) for each in found]


def _given(fields: msgspec.Struct) -> dict[str, Any]:
    return {key: value for key, value in msgspec.to_builtins(fields).items() if value}
