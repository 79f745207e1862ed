"""The first two stages alone, read and assess: all that `load`, `query` and `validate` need."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgeval.evidence.assessment import assess
from kgeval.io.spool import SpooledDict
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.limits import CLAIM_BYTES
from kgeval.model.claims import AssessedClaim, Document
from kgeval.model.evaluation import AssessedInput
from kgeval.model.files import File
from kgeval.model.gold.suite import Extensions
from kgeval.model.judging import Judged
from kgeval.model.output.report import Counts
from kgeval.model.output.results import Finding
from kgeval.model.tasks import Rules
from kgeval.model.wiki import AssessedPage, Wiki
from kgeval.progress import progress, tracked
from kgeval.read.claims.inputs import ClaimInputs, read_claim_inputs
from kgeval.read.documents import read_sources
from kgeval.read.registry import kind_of


def assess_input(
    path: File, docs: File | None, doc: File | None, kind: str | None, support: bool = True
) -> AssessedInput:
    if kind_of(path, kind) != "wiki":
        inputs = read_claim_inputs(path, docs=docs, doc=doc, kind=kind)
        return assessed_claims(inputs, Extensions(), Rules(support=support), SpooledDict())
    from kgeval.checks.wiki.support import with_verdicts
    from kgeval.evidence.wiki.assessor import WikiAssessor
    from kgeval.evidence.wiki.support import PageVerifier
    from kgeval.read.wiki.pages import read_wiki

    wiki, documents, predicates = read_wiki(path, docs), read_sources(docs, path), predicate_matcher(Extensions())
    pages = WikiAssessor(wiki, documents, predicates).pages
    if support and documents:
        verifier = PageVerifier(documents, predicates, Rules())
        pages = tuple(with_verdicts(verifier.verified(page), Judged()) for page in tracked("Verifying", pages))
    return assessed_wiki(wiki, pages, documents, path.is_dir())


def assessed_wiki(
    wiki: Wiki, pages: tuple[AssessedPage, ...], documents: dict[str, Document], is_whole: bool
) -> AssessedInput:
    facts, links = sum(len(each.page.facts) for each in pages), sum(len(each.links) for each in pages)
    counts = Counts(len(documents), facts, len(pages), links)
    return AssessedInput(counts=counts, sources=documents, pages=pages, is_whole_wiki=is_whole, findings=wiki.findings)


def assessed_claims(
    inputs: ClaimInputs, extensions: Extensions, rules: Rules, known: SpooledDict[tuple[AssessedClaim, ...]] | None
) -> AssessedInput:
    """Return the input with its claims assessed, but for the `known` documents. With None, leave the claims out."""
    missing = [] if known is None else [slug for slug in inputs.submissions if slug not in known]
    if known is not None and missing:
        # Nobody waits for a judge's verdicts on these.
        by_rule = replace(rules, judge_kinds=frozenset())
        with progress("Assessing", len(missing)) as advance:
            for task in inputs.tasks(missing):
                claims = assess(task, predicate_matcher(extensions), by_rule)
                known.put(task.slug, claims, len(claims) * CLAIM_BYTES)
                advance(1)
    return AssessedInput(
        counts=Counts(documents=len(inputs.submissions), claims=inputs.count),
        sources=inputs.documents,
        submissions=inputs.submissions,
        claims=known or {},
        findings=(*inputs.findings, *_of_reading(inputs)),
    )


def _of_reading(inputs: ClaimInputs) -> Iterator[Finding]:
    for slug, submission in inputs.submissions.items():
        yield from submission.findings
        if submission.call_failed is not None:
            message = f"The call to the model failed ({submission.call_failed}), which says nothing of this document."
            yield Finding(
                rule="call_failed",
                severity="error",
                document=slug,
                file=submission.file,
                message=f"{message} Retry it.",
            )
