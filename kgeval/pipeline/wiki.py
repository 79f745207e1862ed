"""Check a wiki: against gold if there is any, and for its health."""

from collections.abc import Iterator, Mapping, Sequence

from kgeval.align.wiki import WikiAligner
from kgeval.checks.ontology_fit import ontology_findings
from kgeval.checks.scoring import WIKI, build_report
from kgeval.checks.wiki.answers import why_no_answer
from kgeval.checks.wiki.grader import grade_item
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.checks.wiki.health import Health, HealthSettings
from kgeval.errors import KgevalError
from kgeval.evidence.wiki import WikiAssessor
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.judges.runner import JudgeRunner
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant
from kgeval.model.claims import Claim
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.gold.suite import Extensions
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.results import Finding
from kgeval.model.runs import Run
from kgeval.model.terms import Term
from kgeval.model.wiki import AssessedPage, Wiki, WikiAnswer
from kgeval.pipeline.assessed import assessed_wiki
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import signature
from kgeval.read.documents import read_documents
from kgeval.read.gold.wiki import read_wiki_answers
from kgeval.read.wiki.pages import read_wiki


def evaluate_wiki(request: CheckRequest, suite: WikiSuite | None, judge: JudgeRunner) -> Evaluation:
    settings = HealthSettings(instant(request.now), request.thresholds or {}, request.gates or {})
    extensions = suite.extensions if suite else Extensions()
    items = suite.items if suite else ()
    predicates = predicate_matcher(extensions)

    corpus = request.docs or (suite.corpus if suite else None)
    documents = read_documents(corpus)
    if request.docs is not None and not documents:
        raise KgevalError("holds no document", "Give the folder that has the .txt or .md sources.", request.docs)
    wiki = read_wiki(request.input, corpus)
    again = read_wiki(request.reingested, corpus) if request.reingested is not None else None
    answers = read_wiki_answers(request.answers) if request.answers is not None else None

    assessor = WikiAssessor(wiki, documents, predicates)
    assessed = assessed_wiki(wiki, assessor.pages, documents, request.input.is_dir())
    is_empty = not any(each.page.words or each.claims for each in assessed.pages)

    aligner = WikiAligner(assessed.pages, assessor.index, items, predicates, judge.kinds)
    alignments = []
    for item in items:
        answer = answers[item.fields.id] if answers and not why_no_answer(answers, is_empty, item) else None
        alignments.append([aligner.align(item, check, answer) for _, check in item.checks])
    judged = judge.ask_all(asked for of_item in alignments for each in of_item for _, asked in each.requests)

    graph = WikiGraph(Run(settings.now), assessed.pages)
    health = Health(graph, assessed.pages, settings)
    if again is not None:
        graph.add_later_run(WikiAssessor(again, {}, predicates).pages)
    grading = WikiGrading(graph, judged, answers, is_empty, was_reingested=again is not None)
    results = [each for pair in zip(items, alignments, strict=True) for each in grade_item(grading, *pair)]

    outside = ontology_findings(request.ontology, {"wiki": list(_current_claims(assessed.pages))})
    report = build_report(
        WIKI.reweighted(suite.weights) if suite else WIKI,
        results if suite else list(health.results(has_sources=bool(documents))),
        [*wiki.findings, *health.findings(), *_unknown_answers(answers or {}, suite), *_lost(wiki, again), *outside],
        assessed.counts,
        signature(items if suite else None, documents.values(), extensions, judge.signature)
        | {"thresholds": dict(sorted(settings.thresholds.items()))},
        health.metrics(),
    )
    nquads = (graph.nquads(),) if Keep.GRAPH in request.keep else ()
    return Evaluation(report=report, gold=suite, input=assessed, judged=judged, asks=tuple(grading.asks), nquads=nquads)


def _current_claims(pages: Sequence[AssessedPage]) -> Iterator[Claim]:
    """Each page's type, and its facts that are not history."""
    yield from (Claim(each.node, "type", Term(each.type, "text")) for each in pages if each.type)
    yield from (claim.assessed.claim for each in pages for claim in each.claims if not claim.fact.ended)


def _unknown_answers(answers: Mapping[str, WikiAnswer], suite: WikiSuite | None) -> Iterator[Finding]:
    questions = {item.fields.id for item in suite.items if item.fields.question} if suite else set()
    for key in sorted(answers.keys() - questions):
        message = "The gold has no question with this id, so its answer was not checked."
        yield Finding(rule="answer_unknown", severity="warning", value=key, message=message)


def _lost(wiki: Wiki, again: Wiki | None) -> Iterator[Finding]:
    kept = {page.path for page in (again or wiki).pages}
    for page in (page for page in wiki.pages if page.path not in kept):
        message = "The re-ingested wiki no longer has this page."
        yield Finding(rule="page_lost", severity="warning", document=page.slug, file=page.path, message=message)
