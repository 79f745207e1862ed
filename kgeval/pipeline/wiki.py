"""Check a wiki: against gold if there is any, and for its health."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from kgeval.align.wiki import WikiAligner
from kgeval.checks.scoring import WIKI, build_report
from kgeval.checks.validation.ontology_fit import ontology_findings
from kgeval.checks.wiki.answers import why_no_answer
from kgeval.checks.wiki.grader import grade_item
from kgeval.checks.wiki.grading import WikiGrading
from kgeval.checks.wiki.health import Health, HealthSettings
from kgeval.checks.wiki.support import check_support, conflict_findings, statement_findings, verdicts_of, with_verdicts
from kgeval.errors import KgevalError, choose_from
from kgeval.evidence.wiki.assessor import WikiAssessor
from kgeval.evidence.wiki.conflicts import conflicts_among
from kgeval.evidence.wiki.links import link_findings
from kgeval.evidence.wiki.support import PageVerifier, statement_sample
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.judges.runner import JudgeRunner
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.language.values.dates import instant
from kgeval.model.claims import Claim, Document
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.gold.suite import Extensions
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.output.results import Finding, likeliest_first
from kgeval.model.output.support import SUPPORT_RULES, support_metrics
from kgeval.model.runs import Parallelism, Run
from kgeval.model.tasks import Rules
from kgeval.model.terms import Term
from kgeval.model.wiki import AssessedPage, Wiki, WikiAnswer
from kgeval.pipeline.assessed import assessed_wiki
from kgeval.pipeline.executors import Cluster
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.shards import Shards
from kgeval.pipeline.signature import signature
from kgeval.read.documents import read_sources, unreadable_sources
from kgeval.read.gold.wiki import read_wiki_answers
from kgeval.read.wiki.pages import read_wiki


@dataclass(frozen=True)
class _Setup:
    """What a worker needs to verify pages."""

    documents: dict[str, Document]
    extensions: Extensions
    rules: Rules

    def only(self, slugs: list[str]) -> Self:
        return self


def evaluate_wiki(request: CheckRequest, suite: WikiSuite | None, judge: JudgeRunner) -> Evaluation:
    settings = HealthSettings(instant(request.now), request.thresholds or {}, request.gates or {})
    extensions = suite.extensions if suite else Extensions()
    items = suite.items if suite else ()
    predicates = predicate_matcher(extensions)

    corpus = request.docs or (suite.corpus if suite else None)
    documents = read_sources(corpus, request.input)
    if request.docs is not None and not documents:
        raise KgevalError("holds no document", "Give the folder that has the sources, as text files.", request.docs)
    wiki = read_wiki(request.input, corpus)
    again = read_wiki(request.reingested, corpus) if request.reingested is not None else None
    answers = read_wiki_answers(request.answers) if request.answers is not None else None

    assessor = WikiAssessor(wiki, documents, predicates)
    rules = Rules(support=request.support, judge_kinds=judge.kinds, judge_reads_sections=judge.reads_sections)
    chosen = _chosen(assessor, request.only)
    pages = _with_support(assessor.pages, chosen, _Setup(documents, extensions, rules), request)
    is_empty = not any(each.page.words or each.claims for each in pages)

    aligner = WikiAligner(pages, assessor.index, items, predicates, rules)
    alignments = []
    for item in items:
        answer = answers[item.fields.id] if answers and not why_no_answer(answers, is_empty, item) else None
        alignments.append([aligner.align(item, check, answer) for _, check in item.checks])
    conflicts = [
        each
        for each in conflicts_among(pages, asks_a_judge=judge.reads_sections and request.support and not request.sample)
        if not chosen.isdisjoint((each.one.page.slug, each.other.page.slug))
    ]
    requests = [asked for of_item in alignments for each in of_item for _, asked in each.requests]
    requests += (each.assessed.pending.request for page in pages for each in page.statements if each.assessed.pending)
    requests += (each.request for each in conflicts if each.request)
    with Cluster(request.scheduler) if request.scheduler and requests else nullcontext() as cluster:
        judged = judge.ask_all(requests, cluster=cluster)

    pages = tuple(with_verdicts(page, judged, request.labels) for page in pages)
    assessed = assessed_wiki(wiki, pages, documents, request.input.is_dir())
    graph = WikiGraph(Run(settings.now), pages)
    health = Health(graph, pages, settings)
    if again is not None:
        graph.add_later_run(WikiAssessor(again, {}, predicates).pages)
    grading = WikiGrading(graph, judged, answers, is_empty, was_reingested=again is not None)
    results = [each for pair in zip(items, alignments, strict=True) for each in grade_item(grading, *pair)]

    results = results if suite else list(health.results(has_sources=bool(documents)))
    results += (each for page in pages for each in check_support(grading, page))

    findings = [*wiki.findings, *health.findings(), *_unknown_answers(answers or {}, suite), *_lost(wiki, again)]
    findings += unreadable_sources(documents.values())
    findings += ontology_findings(request.ontology, {"wiki": list(_current_claims(pages))})
    for page in pages:
        findings += (*assessor.citations.findings(page.page), *link_findings(page.page, assessor.index))
        findings += statement_findings(page)
    left_out = {page.page.slug for page in pages} - chosen
    findings = [each for each in findings if each.document not in left_out] + list(conflict_findings(conflicts, judged))
    verdicts: Counter[str] = Counter(each.verdict for page in pages for each in verdicts_of(page))
    report = build_report(
        WIKI.reweighted(suite.weights) if suite else WIKI,
        results,
        findings,
        assessed.counts,
        signature(items if suite else None, documents.values(), extensions, judge.signature)
        | {
            "thresholds": dict(sorted(settings.thresholds.items())),
            "support": request.support,
            "sample": request.sample,
        }
        | ({"only": sorted(chosen)} if request.only else {}),
        health.metrics()
        | ({"support": support_metrics(verdicts, request.sample is not None)} if request.support else {}),
    )
    # A wiki has thousands of lines, so the likeliest to be false come first.
    false = likeliest_first(each for each in report.findings if each.rule in SUPPORT_RULES.values())
    report = replace(
        report, findings=(*false, *(each for each in report.findings if each.rule not in SUPPORT_RULES.values()))
    )
    nquads = (graph.nquads(),) if Keep.GRAPH in request.keep else ()
    return Evaluation(report=report, gold=suite, input=assessed, judged=judged, asks=tuple(grading.asks), nquads=nquads)


def _chosen(assessor: WikiAssessor, only: Sequence[str]) -> set[str]:
    """Return the slugs of the pages that `--only` names, by path, name, title or folder; or of all of them."""
    slugs = [each.page.slug for each in assessor.pages]
    chosen: set[str] = set()
    for name in only:
        named = [page.slug for page in assessor.index.named([name])]
        named += (slug for slug in slugs if slug.startswith(f"{name.rstrip('/')}/"))
        if not named:
            raise KgevalError(f"the wiki has no page or folder '{name}'", choose_from(name, slugs, "pages"))
        chosen.update(named)
    return chosen or set(slugs)


def _with_support(
    pages: tuple[AssessedPage, ...], chosen: set[str], setup: _Setup, request: CheckRequest
) -> tuple[AssessedPage, ...]:
    """Return the pages, with the statements of the chosen ones held against their sources."""
    wanted = [each for each in pages if each.page.slug in chosen and each.statements]
    if not (request.support and setup.documents and wanted):
        return pages
    sample = statement_sample(wanted, request.sample) if request.sample is not None else None
    jobs = (
        (page, None if sample is None else sample.intersection(each.assessed.claim for each in page.statements))
        for page in wanted
    )
    sizes = {each.page.path: len(each.statements) for each in wanted}
    with Shards(Parallelism(request.workers, request.scheduler)) as shards:
        results = shards.map(_verify, setup, jobs, sizes, share_a_corpus=True)
        verified = {each.page.path: each.statements for each in results}
    return tuple(replace(each, statements=verified.get(each.page.path, each.statements)) for each in pages)


def _verify(setup: _Setup, jobs: Iterable[tuple[AssessedPage, frozenset[Claim] | None]]) -> Iterator[AssessedPage]:
    verifier = PageVerifier(setup.documents, predicate_matcher(setup.extensions), setup.rules)
    for page, wanted in jobs:
        yield verifier.verified(page, wanted)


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
