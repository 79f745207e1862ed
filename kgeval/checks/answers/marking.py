"""Mark one answer against its item."""

from collections.abc import Sequence
from itertools import islice

from kgeval.align.answer_forms import abstains, gives, is_another_kind, is_form_of, listed_answers, says_none
from kgeval.align.candidates import MOST_CANDIDATES
from kgeval.checks.answers.pairing import Marks, best_pairs, marks_for
from kgeval.language.names import name_of
from kgeval.language.values.value import parse_value
from kgeval.model.answers import GivenAnswer, Names, QuestionItem
from kgeval.model.judging import Docket, JudgeRequest


def mark_answer(item: QuestionItem, given: GivenAnswer | None, docket: Docket) -> Marks:
    wanted = f"Wanted {'; '.join(names[-1] for names in item.objects[:5] if names) or 'none'}."
    if given is None:
        return Marks("wrong", None, 0, f"No answer came. {wanted}")
    if given.error:
        return Marks("unscored", None, 0, f"Asking failed: {given.error}")
    every_name = [name for names in (*item.objects, *item.ended) for name in names]
    lines = [line for line in given.lines if not abstains(line) or any(is_form_of(line, name) for name in every_name)]
    answers = list({name_of(part).key: part for line in lines for part in listed_answers(line, every_name)}.values())
    if not answers:
        # Where there is no answer, "none" is right, and "I don't know" is still no answer.
        is_right = not item.objects and all(map(says_none, given.lines))
        return marks_for(0, 0, 0) if is_right else Marks("abstained", None, 0, f"It did not answer. {wanted}")
    options = {index: _objects_given(answer, item.objects, item) for index, answer in enumerate(answers)}
    outdated = {index for index, answer in enumerate(answers) if _is_outdated(answer, options[index], item)}
    options |= {index: [] for index in outdated}
    if failure := _ask_judge(item, answers, options, outdated, docket):
        return Marks("unscored", None, 0, f"The judge gave no verdict: {failure}.")
    hits = len(best_pairs(options))
    # Another name for an object that was already given is no second answer.
    count = hits + sum(not found for found in options.values())
    marks = marks_for(hits, count, len(item.objects), f"It said {'; '.join(answers[:5])}. {wanted}")
    return marks._replace(verdict="outdated") if outdated and not hits else marks


def _objects_given(answer: str, objects: Sequence[Names], item: QuestionItem) -> list[int]:
    exact = [place for place, names in enumerate(objects) if any(is_form_of(answer, name) for name in names)]
    # An answer that repeats the subject has not thereby named an object whose name is part of the subject's.
    rest = answer.replace(item.subject_title, "it") if item.subject_title and answer != item.subject_title else answer
    return exact or [
        place
        for place, names in enumerate(objects)
        if any(gives(rest, name, item.question) for name in names) and not is_another_kind(answer, names)
    ]


def _is_outdated(answer: str, current: list[int], item: QuestionItem) -> bool:
    if any(is_form_of(answer, name) for place in current for name in item.objects[place]):
        return False
    is_just_that = any(is_form_of(answer, name) for names in item.ended for name in names)
    return is_just_that or (not current and bool(_objects_given(answer, item.ended, item)))


def _ask_judge(
    item: QuestionItem, answers: list[str], options: dict[int, list[int]], outdated: set[int], docket: Docket
) -> str | None:
    """Add the judge's matches to `options`. Returns why it gave no verdict, if one was needed."""
    taken = {place for found in options.values() for place in found}
    open_pairs = (
        (index, place, name)
        for index, answer in enumerate(answers)
        if not options[index] and index not in outdated and "answer" in docket.kinds
        for place, names in enumerate(item.objects)
        if place not in taken
        # The last names are the label and the title. Two values that differ are the rules' to settle.
        for name in reversed(names[-3:])
        if not (parse_value(name) and parse_value(answer.strip(" .")))
    )
    failures = {}
    for index, place, name in list(islice(open_pairs, MOST_CANDIDATES)):
        ruling = docket.ruling(JudgeRequest("answer", answers[index], name, item.question))
        options[index] += [place] * bool(ruling.yes)
        if ruling.yes is None:
            failures[index] = ruling.reason
    return next((reason for index, reason in failures.items() if not options[index]), None)
