"""Mark one answer against its item."""

from kgeval.align.answer_forms import says_none
from kgeval.checks.answers.pairing import Marks, best_pairs, marks_for
from kgeval.checks.outcomes import judge_outcome, no_verdict
from kgeval.model.answers import AnswerAlignment, GivenAnswer, QuestionItem
from kgeval.model.judging import Judged


def mark_answer(
    item: QuestionItem, given: GivenAnswer | None, aligned: AnswerAlignment | None, judged: Judged
) -> Marks:
    wanted = f"Wanted {'; '.join(names[-1] for names in item.objects[:5] if names) or 'none'}."
    if given is None:
        return Marks("wrong", None, 0, f"No answer came. {wanted}")
    if aligned is None:
        return Marks("unscored", None, 0, f"Asking failed: {given.error}")
    if not aligned.answers:
        # Where there is no answer, "none" is right, and "I don't know" is still no answer.
        if not item.objects and all(map(says_none, given.lines)):
            return marks_for(0, 0, 0)
        return Marks("abstained", None, 0, f"It did not answer. {wanted}")

    options = {}
    for index, by_rule in aligned.options.items():
        asked = [(place, request) for answer, place, request in aligned.requests if answer == index]
        accepted, failure = judge_outcome(asked, judged)
        if failure is not None:
            return Marks("unscored", None, 0, no_verdict(failure))
        options[index] = [*by_rule, *(place for place, _ in accepted)]
    hits = len(best_pairs(options))
    # Another name for an object that was already given is no second answer.
    count = hits + sum(not found for found in options.values())
    marks = marks_for(hits, count, len(item.objects), f"It said {'; '.join(aligned.answers[:5])}. {wanted}")
    return marks._replace(verdict="outdated") if aligned.outdated and not hits else marks
