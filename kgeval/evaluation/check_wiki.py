"""Check a wiki: against gold if there is any, and for its health."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from kgeval.checks.scoring import WIKI, build_report
from kgeval.checks.wiki.grader import grade_wiki
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.checks.wiki.health import Health, HealthSettings
from kgeval.evaluation.exhibits import add_pages
from kgeval.evaluation.export import write_export
from kgeval.evaluation.signature import signature
from kgeval.formats.documents import read_documents
from kgeval.formats.wiki import read_wiki
from kgeval.formats.wiki_gold import read_wiki_answers
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.matching.judges.panel import Panel
from kgeval.matching.predicates import predicate_matcher
from kgeval.matching.wiki_claims import WikiAssessor
from kgeval.model.exhibits import Exhibits
from kgeval.model.judging import Docket
from kgeval.model.report import Counts, Report
from kgeval.model.results import CheckResult, Finding
from kgeval.model.runs import Run
from kgeval.model.suite import Extensions
from kgeval.model.wiki import WikiAnswer
from kgeval.model.wiki_gold import WikiSuite


def check_wiki(
    path: Path,
    suite: WikiSuite | None,
    settings: HealthSettings,
    panel: Panel,
    exhibits: Exhibits | None = None,
    *,
    docs: Path | None = None,
    reingested: Path | None = None,
    answers: Path | None = None,
    export: Path | None = None,
) -> Report:
    extensions = suite.extensions if suite else Extensions()
    corpus = docs or (suite.corpus if suite else None)
    documents, predicates = read_documents(corpus), predicate_matcher(extensions)
    read = read_wiki(path, corpus)
    wiki = WikiAssessor(read, documents, predicates)
    graph = WikiGraph(Run(settings.now), wiki.pages)
    health = Health(graph, wiki.pages, settings)
    if reingested is not None:
        graph.add_later_run(WikiAssessor(read_wiki(reingested, corpus), {}, predicates).pages)
    given = read_wiki_answers(answers) if answers is not None else None
    grading = WikiGrading(wiki, graph, suite.items if suite else (), predicates, given, reingested is not None)

    def grade(docket: Docket) -> list[CheckResult]:
        grading.docket, grading.asks = docket, []
        return grade_wiki(grading)

    results = panel.settle(grade) if suite else list(health.results(has_sources=bool(documents)))
    if exhibits is not None:
        add_pages(exhibits, wiki.pages, health.findings())
    if export is not None:
        write_export(export, [(graph.nquads(), grading.asks)])
    return build_report(
        WIKI.reweighted(suite.weights) if suite else WIKI,
        results,
        [*read.findings, *health.findings(), *_unknown_answers(given or {}, suite)],
        Counts(len(documents), health.sizes["facts"], health.sizes["pages"], health.sizes["links"]),
        signature(suite.items if suite else None, documents.values(), extensions, panel.signature)
        | {"thresholds": dict(sorted(settings.thresholds.items()))},
        health.metrics(),
    )


def _unknown_answers(answers: Mapping[str, WikiAnswer], suite: WikiSuite | None) -> Iterator[Finding]:
    questions = {item.fields.id for item in suite.items if item.fields.question} if suite else set()
    for key in sorted(answers.keys() - questions):
        message = "The gold has no question with this id, so its answer was not checked."
        yield Finding(rule="answer_unknown", severity="warning", value=key, message=message)
