"""Mark one reply against its item."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgeval.checks.answers.pairing import Marks, marks_for, paired
from kgeval.checks.outcomes import judge_outcome
from kgeval.graph.answer_graph import AnswerGraph
from kgeval.model.answers import Answer, AnswerAlignment, GivenAnswer, PairedAnswer, QuestionItem
from kgeval.model.judging import Judged, JudgeResponse

# How sure a judge must be to take a name for the answer that the rules took for context.
_SURE = 0.8


def with_judged_answers(aligned: AnswerAlignment, judged: Judged) -> tuple[AnswerAlignment, str | None]:
    """Return the alignment with the matches that the judge made, and why the reply is unscored if it is."""
    answers = list(aligned.answers)
    for index in dict.fromkeys(index for index, _, _ in aligned.requests):
        own = ((place, request) for answer, place, request in aligned.requests if answer == index)
        asked = [((place, each.wanted), each) for place, each in own if not judged.responses[each].is_unsure]
        accepted, failure = judge_outcome(asked, judged)
        if failure is not None:
            return aligned, failure
        if accepted:
            (_, name), why = accepted[0]
            options = tuple(place for (place, _), _ in accepted)
            reason = f"the judge takes it for {name} ({why})"
            answers[index] = replace(answers[index], options=options, reason=reason, matched_by=str(judged.claims_name))
    aligned = replace(aligned, answers=tuple(answers))
    for named, request in aligned.reviews:
        aligned = _reviewed(aligned, named, judged.responses[request], str(judged.claims_name))
    return aligned, None


def _reviewed(aligned: AnswerAlignment, named: Answer, response: JudgeResponse, judge: str) -> AnswerAlignment:
    """Let the judge say whether the gold's name is the reply's answer. Where it fails to, the rules stand."""
    is_an_answer = named in aligned.answers
    if is_an_answer and response.yes is False:
        refused = replace(named, options=(), reason=f"the judge finds that it is not the answer ({response.reason})")
        others = tuple(each for each in aligned.answers if each != named)
        answers = others or (replace(refused, text=named.quote),)
        return replace(aligned, answers=answers, passed_over=(*aligned.passed_over, refused))
    if not is_an_answer and response.yes and (response.probability or 1) >= _SURE:
        reason = f"the judge finds that it is the answer ({response.reason})"
        taken = replace(named, reason=reason, matched_by=judge)
        return replace(aligned, answers=(taken,), passed_over=())
    return aligned


def mark_answer(item: QuestionItem, given: GivenAnswer, aligned: AnswerAlignment, graph: AnswerGraph) -> Marks:
    """Write a reply into its graph, whose ASK says whether it is correct, and measure what it earns."""
    answers = paired(aligned.answers, repeats_count=False)
    # Where there is no object, "none" is right, and "I don't know" is still no answer.
    abstains = not answers and not (aligned.says_none and not item.objects)
    graph.add_reply(given, answers, abstains)
    is_correct = graph.is_correct()
    context = "".join(f" {each.text} does not count: {each.reason}." for each in aligned.passed_over[:2])
    if abstains:
        return Marks("abstained", None, 0, f"It did not answer. {wanted(item)}{context}")
    marks = marks_for(is_correct, answers, len(item.objects), f"It said {_listed(answers)}. {wanted(item)}{context}")
    return marks._replace(verdict="outdated") if aligned.is_outdated and marks.verdict == "wrong" else marks


def wanted(item: QuestionItem) -> str:
    return f"Wanted {'; '.join(names[-1] for names in item.objects[:5] if names) or 'none'}."


def _listed(answers: Sequence[PairedAnswer]) -> str:
    return "; ".join(each.answer.text[:200].removesuffix(".") for each in answers[:5])
