"""The pipeline for two runs: take each through `check`, pair their claims, and say what the pairs come to."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from kgeval.align.runs.changes import pair_changed_facts
from kgeval.align.runs.meaning import RunAligner
from kgeval.align.runs.pairing import Pairing, pair_by_spelling, pair_moved_lines
from kgeval.align.runs.renames import pair_renamed, renames_among
from kgeval.checks.diff.matches import pair_implied, pair_restated
from kgeval.checks.diff.summary import changes_of, counts_of, support_change
from kgeval.errors import place
from kgeval.evidence.listing import listed_claims
from kgeval.judges.runner import JudgeRunner
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.model.claims import Document
from kgeval.model.evaluation import AssessedInput
from kgeval.model.gold.suite import Extensions
from kgeval.model.grouping import grouped
from kgeval.model.judging import Judged
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.output.diff import Diff, DiffDocuments
from kgeval.pipeline.evaluate import run_pipeline
from kgeval.pipeline.request import CheckRequest
from kgeval.progress import tracked


def run_diff(before: CheckRequest, after: CheckRequest) -> Diff:
    # One runner, so that its model is loaded once and its caps hold for the whole job.
    judge = JudgeRunner(after.judge)
    first, second = run_pipeline(before, judge), run_pipeline(after, judge)
    old, new = _under_one_name(first.input, second.input, (before.input.stem, after.input.stem)), second.input
    documents = _documents(old, new)
    sides = [[each for each in listed_claims(run) if each.document not in documents.unanswered] for run in (old, new)]

    pairing = Pairing(*sides)
    pair_by_spelling(pairing)
    if old.pages and new.pages:
        pair_moved_lines(pairing)
    # A wiki's page is not the source of that name.
    sources = {} if old.pages or new.pages else new.sources
    unjudged = _pair_by_meaning(pairing, sources, judge)
    pairs = pairing.finished()

    renames, explained = renames_among(pairs)
    unjudged += sum(bool(each.support and each.support.failure) for each in sides[1])
    return Diff(
        signature=second.report.signature,
        counts=counts_of(pairs),
        changes=changes_of(pairs, explained),
        renames=tuple(renames),
        support=support_change(pairs),
        documents=documents,
        unjudged=unjudged,
        warnings=(*_reading_errors("before", old), *_reading_errors("after", new)),
    )


def _pair_by_meaning(pairing: Pairing, sources: Mapping[str, Document], judge: JudgeRunner) -> int:
    """Pair rewordings, then renames, then changed facts. Return the number of questions that the judge left open."""
    predicates = predicate_matcher(Extensions())

    def search(sought: Iterable[ListedClaim], offered: Iterable[ListedClaim]) -> tuple[dict[str, RunAligner], Judged]:
        wanted, given = (grouped(side, lambda each: each.document) for side in (sought, offered))
        aligners, requests = {}, []
        for slug in tracked("Pairing", sorted(wanted.keys() & given.keys())):
            aligners[slug] = RunAligner(wanted[slug], given[slug], sources.get(slug), predicates, judge.kinds)
            requests += aligners[slug].requests()
        return aligners, judge.ask_all(requests)

    forwards, first = search(pairing.old, pairing.new)
    for aligner in forwards.values():
        pair_restated(pairing, aligner, first)
    # Entailment goes one way, so what is left is sought from the other side too.
    backwards, second = search(pairing.new, pairing.old)
    for slug, aligner in backwards.items():
        pair_implied(pairing, forwards[slug], aligner, second)

    pair_renamed(pairing, predicates, judged=bool(judge.kinds))
    pair_changed_facts(pairing, forwards.values(), judged=bool(judge.kinds))
    return sum(each.yes is None for answers in (first, second) for each in answers.responses.values())


def _under_one_name(old: AssessedInput, new: AssessedInput, inputs: Collection[str]) -> AssessedInput:
    """Claims that name no document are given their input's name, so old.json and new.json are about the same one."""
    if len(old.submissions) != 1 or len(new.submissions) != 1:
        return old
    (first,), (second,) = old.submissions, new.submissions
    if first not in inputs and second not in inputs:
        return old
    return replace(old, submissions={second: old.submissions[first]}, claims={second: old.claims.get(first, ())})


def _documents(old: AssessedInput, new: AssessedInput) -> DiffDocuments:
    first, second = ({*run.submissions, *(each.page.slug for each in run.pages)} for run in (old, new))
    unanswered = {}
    for name, run in (("before", old), ("after", new)):
        for slug, submission in sorted(run.submissions.items()):
            if submission.call_failed is not None:
                unanswered[slug] = f"the call to the model failed {name}: {submission.call_failed}"
    return DiffDocuments(
        both=len(first & second),
        only_before=tuple(sorted(first - second)),
        only_after=tuple(sorted(second - first)),
        unanswered=unanswered,
    )


def _reading_errors(name: str, run: AssessedInput) -> list[str]:
    errors = (each for each in run.findings if each.severity == "error")
    return [f"{name}, {place(each.file, each.line) or each.document}: {each.message}" for each in errors]
