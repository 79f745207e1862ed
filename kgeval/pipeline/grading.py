"""Take each document of claims through assess, align, judge and verdict, a few at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from kgeval.align.claims.items import align_claims
from kgeval.checks.claims.grader import ClaimsGrader, Graded
from kgeval.checks.claims.suite_rules import SuiteQuery
from kgeval.evidence.assessment import assess
from kgeval.io.spool import SpooledDict
from kgeval.io.text import list_folder
from kgeval.judges.runner import JudgeRunner
from kgeval.language.predicates.matcher import PredicateMatcher, predicate_matcher
from kgeval.limits import CLAIM_BYTES
from kgeval.model.evaluation import Keep
from kgeval.model.files import File, is_folder
from kgeval.model.gold.suite import Extensions
from kgeval.model.judging import Judged, ModelRequest
from kgeval.model.runs import Parallelism, QueryLimits, Run
from kgeval.model.tasks import AlignedDocument, DocumentTask, Rules
from kgeval.pipeline.shards import Shards
from kgeval.read.claims.files import CLAIM_SUFFIXES

# In a file. More than most take, so that workers are seldom started in vain.
_BYTES_PER_CLAIM = 250
_GROUP_CLAIMS, _GROUP_DOCUMENTS = 1000, 32


@dataclass(frozen=True)
class Setup:
    """What holds for a run. A document's gold travels in its task."""

    extensions: Extensions
    # The suite's own asks and queries, by document.
    queries: Mapping[str, list[SuiteQuery]]
    is_gold_complete: bool
    rules: Rules
    run: Run
    limits: QueryLimits
    keep: Keep

    def grader(self) -> ClaimsGrader:
        return ClaimsGrader(
            self.extensions.shapes, self.queries, self.is_gold_complete, self.rules, self.run, self.limits, self.keep
        )

    def only(self, slugs: list[str]) -> Self:
        return replace(self, queries={slug: self.queries[slug] for slug in slugs if slug in self.queries})


class DocumentGrader(Shards):
    def __init__(self, parallelism: Parallelism, judge: JudgeRunner) -> None:
        super().__init__(parallelism)
        self._judge = judge
        # What the judge said, once every document is graded.
        self.judged = Judged()

    def expect(self, input: File) -> None:
        """Start the workers now, if the input is a folder of files that are large enough to need them."""
        listed = list_folder(input, CLAIM_SUFFIXES).files if is_folder(input) else []
        sizes = [file.stat().st_size for file in listed]
        self.start_early(sum(sizes) // _BYTES_PER_CLAIM, len(sizes), _warm_up)

    def graded(
        self, setup: Setup, tasks: Iterable[DocumentTask], sizes: Mapping[str, int], share_a_corpus: bool
    ) -> Iterator[Graded]:
        """Take each document as far as it can go without the judge; then ask the judge once, and finish the rest."""
        # From the first document that needs the judge, all wait, so that they come out in order.
        held = SpooledDict[Graded | AlignedDocument]()
        waiting: dict[str, int] = {}
        requests: set[ModelRequest] = set()
        for slug, started in zip(sizes, self.map(_start, setup, tasks, sizes, share_a_corpus), strict=True):
            if isinstance(started, AlignedDocument):
                waiting[slug] = sizes[slug]
                requests.update(started.requests())
            elif not waiting:
                yield started
                continue
            held.put(slug, started, (sizes[slug] + 1) * CLAIM_BYTES)
        self.judged = self._judge.ask_all(requests, setup.rules.support, self.cluster)
        aligned = (each for slug in waiting if isinstance(each := held[slug], AlignedDocument))
        jobs = ((each, self.judged.only(each.requests())) for each in aligned)
        finished = self.map(_finish, setup, jobs, waiting, share_a_corpus)
        for slug in held:
            document = next(finished) if slug in waiting else held[slug]
            assert isinstance(document, Graded)
            yield document


def _warm_up() -> None:
    predicate_matcher(Extensions())


def _start(setup: Setup, tasks: Iterable[DocumentTask]) -> Iterator[Graded | AlignedDocument]:
    predicates = predicate_matcher(setup.extensions)
    with setup.grader() as grader:
        for group in _in_groups(tasks):
            # A stage runs faster while the processor still has its code in cache, so a group is aligned first.
            for aligned in [_aligned(task, predicates, setup) for task in group]:
                yield aligned if any(aligned.requests()) else grader.grade(aligned, Judged())


def _in_groups(tasks: Iterable[DocumentTask]) -> Iterator[list[DocumentTask]]:
    group, size = [], 0
    for task in tasks:
        group.append(task)
        size += len(task.submission.claims) if task.submission else 0
        if size >= _GROUP_CLAIMS or len(group) >= _GROUP_DOCUMENTS:
            yield group
            group, size = [], 0
    yield group


def _aligned(task: DocumentTask, predicates: PredicateMatcher, setup: Setup) -> AlignedDocument:
    claims = assess(task, predicates, setup.rules)
    alignments = align_claims(task, claims, predicates, setup.rules, explain=Keep.ALIGNMENTS in setup.keep)
    return AlignedDocument(task, claims, alignments)


def _finish(setup: Setup, documents: Iterable[tuple[AlignedDocument, Judged]]) -> Iterator[Graded]:
    with setup.grader() as grader:
        for aligned, judged in documents:
            yield grader.grade(aligned, judged)
