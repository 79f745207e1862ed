"""How the local judge rules on whether a reply gives an answer."""

from collections.abc import Iterator, Sequence

from kgeval.judges.entailment import TOO_LONG, EntailmentModel, Pair
from kgeval.model.judging import JudgeRequest, JudgeResponse

# The model is slow to call two wordings one answer, so a little entailment is enough.
_GIVES, _GIVES_ANOTHER = 0.2, 0.5
_PREMISE, _HYPOTHESIS = "Question: {}? Answer: {}", "The answer is {}."
METHOD = f"answers {_GIVES} {_GIVES_ANOTHER} {_PREMISE} {_HYPOTHESIS}"


def rule_on_answers(requests: Sequence[JudgeRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    fitting = {each for each in requests if model.fits(pair_of(each))}
    model.read(map(pair_of, fitting))
    for request in requests:
        if request not in fitting:
            yield TOO_LONG
            continue
        entails, contradicts = model[pair_of(request)]
        if contradicts >= _GIVES_ANOTHER:
            yield JudgeResponse(False, f"contradiction {contradicts:.2f}")
        elif entails >= _GIVES:
            yield JudgeResponse(True, f"entailment {entails:.2f}", probability=round(entails, 2))
        else:
            yield JudgeResponse(None, f"entailment {entails:.2f}", is_unsure=True)


def pair_of(request: JudgeRequest) -> Pair:
    given = " ".join(request.given.split())
    return _PREMISE.format(request.context.strip().rstrip("?"), given), _HYPOTHESIS.format(request.wanted)
