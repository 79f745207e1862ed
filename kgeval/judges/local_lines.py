"""How an entailment model rules on a wiki's line.

A line sums up, so the model often finds no entailment where a reader would. Its readings of three passages are
weighed into one measure of doubt, and between the clear cases it gives no verdict.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import mean

from kgeval.judges.entailment import TOO_LONG, EntailmentModel
from kgeval.model.judging import JudgeResponse, SupportRequest

# Entailed this surely by its first passage, a line needs no other.
_CLEAR = 0.9
_SUPPORTED = 0.5
# Every passage must contradict a line this surely.
_CONTRADICTED = 0.9
# Doubt is in log odds: that of no entailment, plus a share of that of contradiction, less this for a dependent line.
_SHARE_OF_CONTRADICTION, _DEPENDENT = 0.5, 2.5
# The least doubt for a flag, and how fast the probability that the flag is right grows with more.
_FLAGGED, _SLOPE = 1.5, 0.4
METHOD = repr([_CLEAR, _SUPPORTED, _CONTRADICTED, _SHARE_OF_CONTRADICTION, _DEPENDENT, _FLAGGED, _SLOPE])


def rule_on_lines(requests: Sequence[SupportRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    """Yield a response to each request. The model reads in rounds, each only for the lines still in doubt."""
    fitting = {each for each in requests if all(model.fits((passage, each.claim)) for passage in each.passages)}
    model.read((each.passages[0], each.claim) for each in fitting)
    model.read((passage, each.claim) for each in fitting for passage in _passages(each, model))
    flagged = (each for each in fitting if doubt_of(each, model) >= _FLAGGED)
    model.read((passage, part) for each in flagged for part, passage in each.parts if model.fits((passage, part)))
    for request in requests:
        yield _response(request, model) if request in fitting else TOO_LONG


def _passages(request: SupportRequest, model: EntailmentModel) -> tuple[str, ...]:
    is_clear = model[request.passages[0], request.claim].entails >= _CLEAR
    return request.passages[:1] if is_clear else request.passages


def doubt_of(request: SupportRequest, model: EntailmentModel) -> float:
    readings = [model[passage, request.claim] for passage in _passages(request, model)]
    doubt = -_log_odds(max(each.entails for each in readings))
    doubt += _SHARE_OF_CONTRADICTION * mean(_log_odds(each.contradicts) for each in readings)
    return doubt - _DEPENDENT * (request.form == "dependent line")


def _response(request: SupportRequest, model: EntailmentModel) -> JudgeResponse:
    readings = [model[passage, request.claim] for passage in _passages(request, model)]
    entails, doubt = max(each.entails for each in readings), doubt_of(request, model)
    if doubt < _FLAGGED and entails >= _SUPPORTED:
        return JudgeResponse(True, "the source bears it out", probability=round(entails, 2))
    if doubt < _FLAGGED:
        return JudgeResponse(None, "the judge is unsure", is_unsure=True)
    contradicts = all(each.contradicts >= _CONTRADICTED for each in readings)
    reason = "the source says otherwise" if contradicts else "the source does not say so"
    parts = {part: model[passage, part].entails for part, passage in request.parts if model.fits((passage, part))}
    if parts and min(parts.values()) < _SUPPORTED:
        weakest = min(parts, key=parts.__getitem__).rstrip(".")
        reason = f"the source {'says otherwise than' if contradicts else 'does not say'} this part: {weakest}"
    probability = 1 / (1 + math.exp(-_SLOPE * (doubt - _FLAGGED)))
    return JudgeResponse(False, reason, contradicts=contradicts, probability=round(probability, 3))


def _log_odds(probability: float) -> float:
    return math.log(max(probability, 0.001) / max(1 - probability, 0.001))
