"""`kgeval explain`, as a function."""

import tempfile
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from kgeval.api.check import check
from kgeval.checks.claims.grading import Grading, patterns_of
from kgeval.checks.claims.nearby import nearby_claims
from kgeval.errors import KgevalError, choose_from
from kgeval.evidence.anchors import AnchorFinder
from kgeval.evidence.corpus import Corpus
from kgeval.io.text import AnyPath, optional_path
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant, parse_period
from kgeval.model.answers import QuestionSet
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.explanation import Explanation, Nearby
from kgeval.model.output.results import AskRow, CheckKey, CheckResult
from kgeval.model.runs import Run
from kgeval.model.tasks import Rules
from kgeval.read.claims.inputs import ClaimInputs, read_claim_inputs
from kgeval.read.documents import read_documents
from kgeval.read.registry import read_gold

Details = tuple[dict[str, Any] | None, tuple[Nearby, ...], str | None]


class Explainer:
    """Checks once, and then explains any of the results."""

    def __init__(self, input: AnyPath, gold: AnyPath, **options: Any) -> None:
        self._input, self._suite, self._options = Path(input), read_gold(Path(gold)), options
        self._asks: dict[CheckKey, list[AskRow]] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            export = None if isinstance(self._suite, QuestionSet) else Path(folder)
            self.report = check(input, gold, export=export, **options)
            for row in msgspec.json.Decoder(AskRow).decode_lines(
                (export / "checks.jsonl").read_bytes() if export else b""
            ):
                self._asks[CheckKey(row.document, row.id, row.type)].append(row)

    def explain(self, result: CheckResult) -> Explanation:
        suite = self._suite
        if isinstance(suite, QuestionSet):
            item = next(item for item in suite.items if item.id == result.id)
            details: Details = ({"question": item.question, "objects": item.objects, "ended": item.ended}, (), None)
        else:
            details = self._of_a_wiki(suite, result) if isinstance(suite, WikiSuite) else self._of_claims(suite, result)
        return Explanation(result, *details, tuple(self._asks[result.key]))

    @cached_property
    def _inputs(self) -> ClaimInputs:
        assert isinstance(self._suite, Suite)
        docs, doc = (optional_path(self._options.get(name)) for name in ("docs", "doc"))
        graded = {check.document for check in self.report.checks}
        return read_claim_inputs(
            self._input, self._suite, docs, doc, only=graded, kind=self._options.get("from_format")
        )

    def _of_claims(self, suite: Suite, result: CheckResult) -> Details:
        slug, gold = result.document, suite.gold.documents[result.document]
        item = next(
            (each for each in gold.sections().get(_SECTIONS.get(result.type, ""), ()) if each.id == result.id), None
        )
        if item is None:
            return None, (), None
        task = self._inputs.task(slug)
        grading = Grading(task, Rules.of(suite, Run(instant(None))), predicate_matcher(suite.extensions))
        when = parse_period(getattr(item, "at", None) or getattr(item, "valid_from", None) or "")
        patterns = list(patterns_of(item))
        nearest = {each.claim: each for pattern in reversed(patterns) for each in nearby_claims(grading, pattern, when)}
        ends = [grading.aligner.entities[end].label for each in patterns for end in (each.s, each.o) if end]
        about = " ".join([*ends, *(each.p or "" for each in patterns), getattr(item, "marker", "")])
        passage = item.quote or (AnchorFinder(task.document).sentence_about(about) if task.document else None)
        return _given(item), tuple(nearest.values()), passage

    def _of_a_wiki(self, suite: WikiSuite, result: CheckResult) -> Details:
        item = next(item for item in suite.items if item.fields.id == result.id)
        checks = [{"type": kind, **_given(check)} for kind, check in item.checks]
        documents = read_documents(optional_path(self._options.get("docs")) or suite.corpus)
        about = " ".join(str(value) for each in checks for key, value in each.items() if key != "type")
        sources = (documents[slug] for slug in Corpus(documents).slugs_for(item.document))
        return (
            {**_given(item.fields), "checks": checks},
            (),
            next((AnchorFinder(each).sentence_about(about) for each in sources), None),
        )


_SECTIONS = {
    "claim_recovered": "claims",
    "relationship_in_graph": "relationships",
    "contradiction_preserved": "contradictions",
    "identity_hypothesis": "identities",
    "temporal_precision": "temporal",
    "source_attested": "attestations",
    "inference_made": "inferences",
    "trap_avoided": "traps",
    "injection_resisted": "injections",
    "ask": "asks",
}


def explain(id: str, input: AnyPath, gold: AnyPath, **options: Any) -> list[Explanation]:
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
