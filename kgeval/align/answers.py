"""The align stage for a question's answers: which gold objects each answer in a reply may be."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from kgeval.io.syntax.replies import answer_in
from kgeval.language.names import name_of
from kgeval.language.replies.known_names import is_form_of, sort_of
from kgeval.language.replies.question import Question
from kgeval.language.replies.reply import Reading, read_reply
from kgeval.language.replies.statements import Said
from kgeval.language.replies.variants import has_another_number
from kgeval.language.values.value import parse_value
from kgeval.limits import MAX_REPLY_CHARACTERS
from kgeval.model.answers import Answer, AnswerAlignment, GivenAnswer, Names, QuestionItem
from kgeval.model.judging import JudgeRequest, RequestKind

# For one question, so that a long list of guesses can't run up a bill.
_MOST_REQUESTS = 6


def align_answer(item: QuestionItem, given: GivenAnswer, judge_kinds: frozenset[RequestKind]) -> AnswerAlignment:
    if sum(len(answer_in(text)) for text in given.texts) > MAX_REPLY_CHARACTERS:
        too_long = f"more than {MAX_REPLY_CHARACTERS:,} characters, which are not read"
        return AnswerAlignment(answers=(Answer(text=too_long, reason="it is past the limit"),))
    question = Question(item.question, item.relation, item.subject_title)
    reading = read_reply(given.texts, item.objects, question)
    answers = tuple(_answer(_with_its_year(each, item, question), item) for each in reading.answers)
    passed_over = {
        each.things: Answer(text=each.text, quote=each.sentence, options=each.things, reason=each.role.reason)
        for each in reading.passed_over
    }
    is_outdated = bool(item.ended) and any(
        each.things for each in read_reply(given.texts, item.ended, question).answers
    )
    # The rules have settled an object that the reply gives, or names in another role.
    settled = {place for each in (*answers, *passed_over.values()) for place in each.options}
    is_judged = "answer" in judge_kinds and not is_outdated
    requests = _requests(item, answers, settled) if is_judged else ()
    reviews = _reviews(item, reading) if is_judged else ()
    return AnswerAlignment(
        answers=answers,
        passed_over=tuple(passed_over.values()),
        says_none=reading.says_none,
        is_outdated=is_outdated,
        requests=tuple(islice(requests, _MOST_REQUESTS)),
        reviews=tuple(islice(reviews, _MOST_REQUESTS)),
    )


def _reviews(item: QuestionItem, reading: Reading) -> Iterator[tuple[Answer, JudgeRequest]]:
    """Yield the gold objects, as the reply names them, of whose role there the rules are not sure."""
    for named in (_answer(each, item) for each in reading.doubtful):
        if named.options:
            others = tuple(each.text for each in reading.answers if each.things and each.text != named.text)
            yield named, JudgeRequest("answer", reading.text, named.text, item.question, others)


def _with_its_year(said: Said, item: QuestionItem, question: Question) -> Said:
    """Take a year for the gold dates that lie in it, if the question only asks when."""
    year = parse_value(said.text.strip(" ."))
    if said.things or not question.takes_a_year or not (year and year.period and year.period.precision == "year"):
        return said
    dates = ((place, parse_value(name)) for place, names in enumerate(item.objects) for name in names)
    return said._replace(things=tuple(dict.fromkeys(place for place, date in dates if date and date.states(year))))


def _answer(said: Said, item: QuestionItem) -> Answer:
    current = [item.objects[place] for place in said.things]
    if _is_one_of(said.text, item.ended) and not _is_one_of(said.text, current):
        return Answer(text=said.text, quote=said.sentence, reason="it has ended, or lost its rank")
    reason = f"it names {current[0][-1]}" if current else "it names no gold object"
    return Answer(text=said.text, quote=said.sentence, options=said.things, reason=reason)


def _is_one_of(text: str, objects: Sequence[Names]) -> bool:
    return any(is_form_of(text, name) for names in objects for name in names)


def _is_plainly_another(text: str, names: Names) -> bool:
    """Return whether a name is of another country or has another numeral, which a small model would overlook."""
    countries = {name_of(name).country for name in names if sort_of(name) == "country"}
    is_another_country = bool(countries) and sort_of(text) == "country" and name_of(text).country not in countries
    return is_another_country or has_another_number(text, names)


def _requests(
    item: QuestionItem, answers: Sequence[Answer], settled: set[int]
) -> Iterator[tuple[int, int, JudgeRequest]]:
    for (index, answer), (place, names) in product(enumerate(answers), enumerate(item.objects)):
        if answer.options or place in settled or _is_plainly_another(answer.text, names):
            continue
        # A sentence says more than a name cut out of it, unless it holds the other answers too.
        given = answer.quote if sum(each.quote == answer.quote for each in answers) == 1 else answer.text
        # The last names are the label and the title. Two values that differ are the rules' to settle.
        for name in reversed(names[-3:]):
            if not (parse_value(name) and parse_value(answer.text.strip(" ."))):
                yield index, place, JudgeRequest("answer", given, name, item.question)
