"""Checks of the answers that the system gave from its wiki."""

from collections.abc import Iterator

from kgeval.checks.wiki.grading import Verdict, WikiGrading
from kgeval.language.mentions import cites, is_denied, places_of
from kgeval.language.refutation import asserts
from kgeval.model.gold.wiki import CorrectAnswer, Rubric, WikiItem, listed
from kgeval.model.judging import JudgeRequest
from kgeval.model.wiki import WikiAnswer

# An expected answer of more words than this is prose, which a right answer need not repeat.
_SHORT_ANSWER = 5


def check_answer(grading: WikiGrading, item: WikiItem, check: CorrectAnswer) -> Iterator[Verdict]:
    tokens = listed(check.expected_citation_tokens)
    kinds = ["qa_correct_with_citations", *(["answer_cited"] if tokens else [])]
    given = _answer(grading, item)
    if isinstance(given, Verdict):
        yield from (given._replace(type=kind) for kind in kinds)
        return
    short = [each for each in listed(item.fields.expected_answer) if len(each.split()) <= _SHORT_ANSWER]
    faults = [
        f'does not say "{text}"'
        for text in listed(check.must_contain) or short
        if not any(_says(given.answer, name) for name in grading.names(text))
    ]
    faults += [f'asserts "{text}"' for text in listed(check.must_not_assert) if asserts(given.answer, text)]
    uncited = [
        f"does not cite {token}"
        for token in tokens
        if not any(cites(each, token) for each in (given.answer, *given.citations))
    ]
    for kind, found in zip(kinds, (faults + uncited, uncited), strict=False):
        yield Verdict(kind, "fail", f"The answer {', and '.join(found)}.") if found else Verdict(kind, "pass")


def _says(answer: str, text: str) -> bool:
    return any(not is_denied(answer[:start]) for start, _ in places_of(text, answer))


def check_rubric(grading: WikiGrading, item: WikiItem, check: Rubric) -> Iterator[Verdict]:
    kind = "llm_judge_rubric"
    if "rubric" not in grading.docket.kinds:
        why = "The local judge can't read a rubric" if grading.docket.judge else "No judge was asked for"
        yield Verdict(kind, "skipped", f"{why}. Pass --judge MODEL.")
        return
    given = _answer(grading, item)
    if isinstance(given, Verdict):
        yield given._replace(type=kind)
        return
    text = given.answer + (f"\nCitations: {', '.join(given.citations)}" if given.citations else "")
    expected = "".join(f"\nA right answer: {each}" for each in listed(item.fields.expected_answer))
    ruling = grading.docket.ruling(JudgeRequest("rubric", text, check.rubric + expected, item.fields.question or ""))
    if ruling.yes is None:
        yield Verdict(kind, "unscored", f"The judge gave no verdict: {ruling.reason}")
    else:
        yield Verdict(kind, "pass") if ruling.yes else Verdict(kind, "fail", f"The judge says no: {ruling.reason}")


def _answer(grading: WikiGrading, item: WikiItem) -> WikiAnswer | Verdict:
    if grading.answers is None:
        return Verdict("", "skipped", "No answers were given. Pass --answers, or use `kgeval run wiki`.")
    given = grading.answers.get(item.fields.id, WikiAnswer())
    if not any(each.page.words or each.claims for each in grading.wiki.pages):
        return Verdict("", "fail", "The wiki is empty, so no answer came from it.")
    if given.error:
        return Verdict("", "unscored", f"Asking failed: {given.error}")
    return given if given.answer.strip() else Verdict("", "fail", "The question got no answer.")
