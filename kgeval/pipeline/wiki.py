"""Check a wiki: against gold if there is any, and for its health."""

from collections.abc import Iterator, Mapping, Sequence

from kgeval.api.store import load_records
from kgeval.checks.scoring import WIKI, build_report
from kgeval.checks.wiki.grader import grade_wiki
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.checks.wiki.health import Health, HealthSettings
from kgeval.errors import KgevalError
from kgeval.evidence.wiki import WikiAssessor
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant
from kgeval.model.claims import Claim
from kgeval.model.gold.suite import Extensions
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.judging import Docket
from kgeval.model.output.report import Counts, Report
from kgeval.model.output.results import CheckResult, Finding
from kgeval.model.runs import Run
from kgeval.model.terms import Term
from kgeval.model.wiki import AssessedPage, Wiki, WikiAnswer
from kgeval.pipeline.records import wiki_records
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import signature
from kgeval.read.documents import read_documents
from kgeval.read.gold.wiki import read_wiki_answers
from kgeval.read.wiki.pages import read_wiki
from kgeval.reports.export import write_export
from kgeval.reports.html.details import add_pages


def check_wiki(request: CheckRequest, suite: WikiSuite | None) -> Report:
    settings = HealthSettings(instant(request.now), request.thresholds, request.gates)
    extensions, corpus = suite.extensions if suite else Extensions(), request.docs or (suite.corpus if suite else None)
    documents, predicates = read_documents(corpus), predicate_matcher(extensions)
    if request.docs is not None and not documents:
        raise KgevalError("holds no document", "Give the folder that has the .txt or .md sources.", request.docs)
    read = read_wiki(request.input, corpus)
    wiki = WikiAssessor(read, documents, predicates)
    graph = WikiGraph(Run(settings.now), wiki.pages)
    health = Health(graph, wiki.pages, settings)
    again = read_wiki(request.reingested, corpus) if request.reingested is not None else None
    if again is not None:
        graph.add_later_run(WikiAssessor(again, {}, predicates).pages)
    given = read_wiki_answers(request.answers) if request.answers is not None else None
    grading = WikiGrading(wiki, graph, suite.items if suite else (), predicates, given, again is not None)
    outside = request.ontology_findings({"wiki": list(_current_claims(wiki.pages))})

    def grade(docket: Docket) -> list[CheckResult]:
        grading.docket, grading.asks = docket, []
        return grade_wiki(grading)

    report = build_report(
        WIKI.reweighted(suite.weights) if suite else WIKI,
        request.panel.settle(grade) if suite else list(health.results(has_sources=bool(documents))),
        [*read.findings, *health.findings(), *_unknown_answers(given or {}, suite), *_lost(read, again), *outside],
        Counts(len(documents), health.sizes["facts"], health.sizes["pages"], health.sizes["links"]),
        signature(suite.items if suite else None, documents.values(), extensions, request.panel.signature)
        | {"thresholds": dict(sorted(settings.thresholds.items()))},
        health.metrics(),
    )
    if request.export is not None:
        write_export(request.export, [(graph.nquads(), grading.asks)])
    if request.exhibits is not None:
        add_pages(request.exhibits, wiki.pages, documents, health.findings())
    if request.store is not None:
        records = wiki_records(read, wiki.pages, len(documents), request.input.is_dir())
        load_records(records, request.store, request.source, request.now)
    return report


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
