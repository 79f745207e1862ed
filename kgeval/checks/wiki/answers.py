"""Checks of the answers that the system gave from its wiki."""

from collections.abc import Iterator, Mapping

from kgeval.checks.outcomes import no_verdict
from kgeval.checks.wiki.grading import WikiGrading, result
from kgeval.language.mentions import cites
from kgeval.model.gold.wiki import CorrectAnswer, Rubric, WikiItem, listed
from kgeval.model.output.results import CheckResult, Outcome
from kgeval.model.wiki import WikiAlignment, WikiAnswer


def check_answer(
    grading: WikiGrading, item: WikiItem, check: CorrectAnswer, found: WikiAlignment
) -> Iterator[CheckResult]:
    tokens = listed(check.expected_citation_tokens)
    kinds = ["qa_correct_with_citations", "answer_cited"] if tokens else ["qa_correct_with_citations"]
    if lack := why_no_answer(grading.answers, grading.is_empty, item):
        yield from (result(item, kind, *lack) for kind in kinds)
        return
    given = (grading.answers or {})[item.fields.id]
    why = f" as its answer ({found.reason})" if found.reason else ""
    faults = [f'does not say "{text}"{why}' for text in found.missing]
    faults += [f'asserts "{text}"' for text in found.forbidden]
    texts = (given.answer, *given.citations)
    uncited = [f"does not cite {token}" for token in tokens if not any(cites(each, token) for each in texts)]
    for kind, wrong in zip(kinds, (faults + uncited, uncited), strict=False):
        if wrong:
            yield result(item, kind, "fail", f"The answer {', and '.join(wrong)}.")
        else:
            yield result(item, kind, "pass")


def check_rubric(grading: WikiGrading, item: WikiItem, _: Rubric, found: WikiAlignment) -> Iterator[CheckResult]:
    kind, judged = "llm_judge_rubric", grading.judged
    if "rubric" not in judged.kinds:
        why = "The local judge can't read a rubric" if judged.name else "No judge was asked for"
        yield result(item, kind, "skipped", f"{why}. Pass --judge MODEL.")
    elif lack := why_no_answer(grading.answers, grading.is_empty, item):
        yield result(item, kind, *lack)
    elif (response := judged.response(found.requests[0][1])).yes is None:
        yield result(item, kind, "unscored", no_verdict(response.reason))
    elif response.yes:
        yield result(item, kind, "pass")
    else:
        yield result(item, kind, "fail", f"The judge says no: {response.reason}")


def why_no_answer(
    answers: Mapping[str, WikiAnswer] | None, is_empty: bool, item: WikiItem
) -> tuple[Outcome, str] | None:
    """Return the outcome of an item whose question has no answer that can be graded, with the reason."""
    if answers is None:
        return "skipped", "No answers were given. Pass --answers, or use `kgeval run wiki`."
    given = answers.get(item.fields.id, WikiAnswer())
    if is_empty:
        return "fail", "The wiki is empty, so no answer came from it."
    if given.error:
        return "unscored", f"Asking failed: {given.error}"
    if not given.answer.strip():
        return "fail", "The question got no answer."
    return None
