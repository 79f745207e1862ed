"""Faults in a set of questions: items that can't be passed, that contradict others, or that give their answer away."""

from collections import Counter
from collections.abc import Iterator

from kgeval.align.answers import align_answer
from kgeval.checks.answers.pairing import paired
from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.model.answers import GivenAnswer, Names, QuestionItem, QuestionSet
from kgeval.model.output.results import Finding, Severity

# A rule, its severity, and what is wrong.
Fault = tuple[str, Severity, str]

# A shorter alias, such as "IN", is a word of many a question.
_SHORTEST_VISIBLE = 4


def question_findings(questions: QuestionSet) -> list[Finding]:
    findings: list[Finding] = []
    by_id: dict[str, QuestionItem] = {}
    by_question: dict[str, QuestionItem] = {}
    for item, line in zip(questions.items, questions.lines, strict=True):
        namesake = by_id.setdefault(item.id, item)
        twin = by_question.setdefault(item.question, item) if item.question else item
        faults = [*_repeats(item, namesake, twin), *([] if questions.is_lm_kbc else _own_faults(item))]
        findings += (
            Finding(
                rule=rule,
                severity=severity,
                document=item.subject,
                file=questions.file.name,
                line=line,
                value=item.id,
                message=message,
            )
            for rule, severity, message in faults
        )
    return findings


def _repeats(item: QuestionItem, namesake: QuestionItem, twin: QuestionItem) -> Iterator[Fault]:
    if namesake is not item:
        yield "gold_repeated", "error", f"The item for {namesake.subject} has this id too. Give each its own."
    if set(twin.objects) != set(item.objects):
        yield "gold_contradictory", "error", f"{twin.id} asks the same question, and wants another answer."


def _own_faults(item: QuestionItem) -> Iterator[Fault]:
    if not all(item.objects):
        yield "gold_cannot_pass", "error", "One of its answers has no name. Give it one, or remove it."
        return
    if not _passes_with_its_own_answers(item):
        yield "gold_cannot_pass", "error", "A reply that lists its answers would not pass. Give each a name of its own."
    if not item.question:
        yield "question_missing", "warning", "It has no question, so it can be graded and can't be asked."
    elif item.question in item.examples.splitlines():
        yield "gold_cannot_fail", "error", "Its exemplars hold this very question. Remove that one."
    if visible := next(filter(None, (_visible_name(names, item.question) for names in item.objects)), None):
        yield "answer_visible", "warning", f'The question holds its answer, as "{visible}".'
    if ended := set(item.objects) & set(item.ended):
        yield "answer_ended", "warning", f"{min(ended)[-1]} is wanted, though it has ended."
    keys = Counter(key for names in item.objects for key in {name_of(name).key for name in names})
    if shared := [name for names in item.objects for name in names if keys[name_of(name).key] > 1]:
        yield "alias_shared", "warning", f'Two of its answers are both called "{shared[0]}".'


def _passes_with_its_own_answers(item: QuestionItem) -> bool:
    labels = tuple(names[-1] for names in item.objects)
    given = GivenAnswer(subject=item.subject, relation=item.relation, texts=labels, file="", line=None)
    answers = paired(align_answer(item, given, frozenset()).answers, repeats_count=False)
    return {each.object for each in answers} == set(range(len(labels)))


def _visible_name(names: Names, question: str) -> str | None:
    return next((name for name in names[::-1] if len(name) >= _SHORTEST_VISIBLE and places_of(name, question)), None)
