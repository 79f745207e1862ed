"""How an entailment model rules on whether a source bears out a claim."""

from collections.abc import Iterator, Sequence
from itertools import product

from kgeval.judges.entailment import TOO_LONG, EntailmentModel, Pair, Reading
from kgeval.model.judging import JudgeResponse, SupportRequest

# Entailed this surely by the short passage, a claim needs no wider one.
_CLEAR = 0.9
# The model is strict: it gives a low probability to much that people call supported.
_SUPPORTED = 0.35
# Both passages must contradict it this surely.
_CONTRADICTED = 0.8
# Entailed less surely than this, a claim is also read turned round, or clause by clause.
_BEYOND_DOUBT = 0.95
# A clause that is entailed less surely than this fails its whole sentence.
_CLAUSE_MISSING = 0.05
METHOD = repr([_CLEAR, _SUPPORTED, _CONTRADICTED, _BEYOND_DOUBT, _CLAUSE_MISSING])


def rule_on_support(requests: Sequence[SupportRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    """Yield a response to each request. The model reads in three rounds, each only for the claims still in doubt."""
    fitting = {each for each in requests if all(map(model.fits, _every_pair(each)))}
    model.read((each.passages[0], each.claim) for each in fitting)
    model.read((_deciding(each, model), each.claim) for each in fitting)
    model.read(pair for each in fitting for pair in _second_opinions(each, model))
    for request in requests:
        yield _response(request, model) if request in fitting else TOO_LONG


def _every_pair(request: SupportRequest) -> Iterator[Pair]:
    yield from product(request.passages, filter(None, (request.claim, request.turned)))
    yield from ((passage, clause) for clause, passage in request.parts)


def _reading(request: SupportRequest, passage: str, model: EntailmentModel) -> Reading:
    """Models read "it is not true that" badly, so a denial is supported where what it denies is contradicted."""
    reading = model[passage, request.claim]
    return Reading(reading.contradicts, reading.entails) if request.is_denial else reading


def _deciding(request: SupportRequest, model: EntailmentModel) -> str:
    short, wide = request.passages[0], request.passages[-1]
    return short if _reading(request, short, model).entails >= _CLEAR else wide


def _second_opinions(request: SupportRequest, model: EntailmentModel) -> list[Pair]:
    passage = _deciding(request, model)
    entails = _reading(request, passage, model).entails
    if request.is_denial or entails >= _BEYOND_DOUBT:
        return []
    turned = [(passage, request.turned)] if request.turned and entails >= _SUPPORTED else []
    return turned + [(own, clause) for clause, own in request.parts]


def _response(request: SupportRequest, model: EntailmentModel) -> JudgeResponse:
    passage = _deciding(request, model)
    entails = _reading(request, passage, model).entails
    contradicts = min(_reading(request, each, model).contradicts for each in (request.passages[0], passage))
    opinions = {pair[1]: model[pair].entails for pair in _second_opinions(request, model)}
    if (backwards := opinions.pop(request.turned, 0)) > entails:
        return _no(f"the source has it the other way round: {request.turned}", backwards, contradicts=True)
    if entails < _SUPPORTED and contradicts >= _CONTRADICTED:
        return _no("the source says otherwise", contradicts, contradicts=True)
    if opinions:
        weakest = min(opinions, key=opinions.__getitem__)
        if opinions[weakest] < (_SUPPORTED if entails < _SUPPORTED else _CLAUSE_MISSING):
            return _no(f"the source does not say this part: {weakest}", 1 - opinions[weakest])
        entails = max(entails, opinions[weakest] if opinions[weakest] >= _CLEAR else 0)
    if entails < _SUPPORTED:
        return _no("the source does not say so", 1 - entails)
    return JudgeResponse(True, "the source bears it out", probability=round(entails, 2))


def _no(reason: str, probability: float, contradicts: bool = False) -> JudgeResponse:
    return JudgeResponse(False, reason.rstrip("."), contradicts=contradicts, probability=round(probability, 2))
