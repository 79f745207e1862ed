"""The align stage for a question's answers: which gold objects each answer in a reply may be."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from kgeval.align.answer_forms import abstains, is_form_of, listed_answers
from kgeval.language.compare import is_same
from kgeval.language.mentions import gives
from kgeval.language.names import name_of
from kgeval.language.values.value import parse_value
from kgeval.language.words import FUNCTION_WORDS, words
from kgeval.model.answers import AnswerAlignment, GivenAnswer, Names, QuestionItem
from kgeval.model.judging import JudgeRequest, RequestKind

# For one question, so that a long list of guesses can't run up a bill.
_MOST_REQUESTS = 6


def align_answer(item: QuestionItem, given: GivenAnswer, judge_kinds: frozenset[RequestKind]) -> AnswerAlignment:
    every_name = [name for names in (*item.objects, *item.ended) for name in names]
    lines = [line for line in given.lines if not abstains(line) or any(is_form_of(line, name) for name in every_name)]
    answers = tuple({name_of(part).key: part for line in lines for part in listed_answers(line, every_name)}.values())
    options = {index: _objects_given(answer, item.objects, item) for index, answer in enumerate(answers)}
    outdated = frozenset(index for index, answer in enumerate(answers) if _is_outdated(answer, options[index], item))
    options |= {index: [] for index in outdated}
    unmatched = {index: answers[index] for index in options if not options[index] and index not in outdated}
    taken = {place for found in options.values() for place in found}
    requests = _requests(item, unmatched, taken) if "answer" in judge_kinds else ()
    return AnswerAlignment(answers, options, outdated, tuple(islice(requests, _MOST_REQUESTS)))


def _objects_given(answer: str, objects: Sequence[Names], item: QuestionItem) -> list[int]:
    if exact := [place for place, names in enumerate(objects) if any(is_form_of(answer, name) for name in names)]:
        return exact
    # An answer that repeats the subject has not thereby named an object whose name is part of the subject's.
    rest = answer.replace(item.subject_title, "it") if item.subject_title and answer != item.subject_title else answer
    if _is_a_run_of_guesses(rest):
        return []
    return [
        place
        for place, names in enumerate(objects)
        if any(_is_telling(name, rest) and gives(rest, name, item.question) for name in names)
    ]


def _is_telling(alias: str, answer: str) -> bool:
    """Return False for an alias such as "in" or "GA", which is a word of many a wrong answer."""
    if len(alias) < 4 and not alias.isdigit():
        return alias.isupper() and (alias in re.findall(r"\w+", answer) or is_same(answer, alias))
    return not FUNCTION_WORDS.issuperset(words(alias))


def _is_a_run_of_guesses(answer: str) -> bool:
    said = words(answer)
    is_prose = not FUNCTION_WORDS.isdisjoint(said) or re.search(r"[,(]|[A-Z]\w* [a-z]+ ", answer)
    return len(said) > 80 or (len(said) > 5 and not is_prose)


def _is_outdated(answer: str, current: list[int], item: QuestionItem) -> bool:
    if any(is_form_of(answer, name) for place in current for name in item.objects[place]):
        return False
    is_just_that = any(is_form_of(answer, name) for names in item.ended for name in names)
    return is_just_that or (not current and bool(_objects_given(answer, item.ended, item)))


def _requests(
    item: QuestionItem, answers: Mapping[int, str], taken: set[int]
) -> Iterator[tuple[int, int, JudgeRequest]]:
    for (index, answer), (place, names) in product(answers.items(), enumerate(item.objects)):
        if place in taken:
            continue
        # The last names are the label and the title. Two values that differ are the rules' to settle.
        for name in reversed(names[-3:]):
            if not (parse_value(name) and parse_value(answer.strip(" ."))):
                yield index, place, JudgeRequest("answer", answer, name, item.question)
