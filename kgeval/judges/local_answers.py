"""How the local judge rules on whether a reply gives an answer."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgeval.judges.entailment import TOO_LONG, EntailmentModel, Pair, Reading
from kgeval.language.replies.question import Question
from kgeval.language.words import words
from kgeval.model.judging import JudgeRequest, JudgeResponse

# The model is slow to call two wordings one answer, so a little entailment is enough.
_GIVES, _DOUBTS = 0.2, 0.5
# It takes one of several answers for a denial of the rest, so only a sure contradiction counts.
_DENIES = 0.96
_PREMISE, _HYPOTHESIS = "Question: {}? Answer: {}", "The answer is {}."
METHOD = f"answers, also as statements and names both ways {_GIVES} {_DOUBTS} {_DENIES} {_PREMISE} {_HYPOTHESIS}"


def rule_on_answers(requests: Sequence[JudgeRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    fitting = {each for each in requests if model.fits(pair_of(each)) and model.fits(_as_a_statement(each))}
    model.read([*map(pair_of, fitting), *map(_as_a_statement, fitting)])
    yeses = [each for each in fitting if _is_a_yes(model[pair_of(each)])]
    names = [each for each in yeses if _is_only_a_name(each)]
    model.read(map(_turned_round, names))
    given = set(yeses) - {each for each in names if model[_turned_round(each)].entails < _GIVES}
    for request in requests:
        if request not in fitting:
            yield TOO_LONG
            continue
        entails, contradicts = model[pair_of(request)].entails, model[_as_a_statement(request)].contradicts
        if contradicts >= _DENIES:
            yield JudgeResponse(False, f"contradiction {contradicts:.2f}")
        elif request in given:
            yield JudgeResponse(True, f"entailment {entails:.2f}", probability=round(entails, 2))
        else:
            yield JudgeResponse(None, f"entailment {entails:.2f}", is_unsure=True)


def pair_of(request: JudgeRequest) -> Pair:
    given = " ".join(request.given.split())
    return _PREMISE.format(request.context.strip().rstrip("?"), given), _HYPOTHESIS.format(request.wanted)


def _is_a_yes(reading: Reading) -> bool:
    return reading.entails >= _GIVES and reading.contradicts < _DOUBTS


def _as_a_statement(request: JudgeRequest) -> Pair:
    """Return the reply, and what it would assert if it gave the answer: "Ana directed the film"."""
    premise = f"{request.context.strip().rstrip('?')}? {' '.join(request.given.split())}"
    return premise, Question(request.context).answered_by(request.wanted)


def _is_only_a_name(request: JudgeRequest) -> bool:
    """Return whether a name or a figure stands for gold that is a description, and has none of its words.

    Any town entails "far from home", so there the gold must lead back to the answer too.
    """
    is_a_name = not any(word.islower() for word in request.given.split())
    is_a_description = any(word.islower() for word in request.wanted.split())
    return is_a_name and is_a_description and set(words(request.given)).isdisjoint(words(request.wanted))


def _turned_round(request: JudgeRequest) -> Pair:
    return pair_of(replace(request, given=request.wanted, wanted=request.given))
