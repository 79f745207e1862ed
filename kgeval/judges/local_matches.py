"""How an entailment model rules on whether a claim states a gold fact."""

import re
from collections.abc import Iterator, Sequence

from kgeval.judges.entailment import TOO_LONG, EntailmentModel, Pair
from kgeval.language.values.value import parse_value
from kgeval.model.judging import JudgeResponse, MatchRequest

_ENTAILED = 0.5
# Enough without the names, which may tell what kind of thing each is; and for a claim that has the gold's own ends.
_LIKELY = 0.3
# Between two names, much that is false sounds likely.
_BETWEEN_NAMES = 0.7
# A match that the rules made is refused only if it is contradicted this surely.
_CONTRADICTED = 0.9
# A relation may go both ways, so the claim turned round may do better by this much.
_EITHER_WAY = 0.02
# The model knows that Paris is in France, and would say so whatever the claim. It does not know Velmor.
_STAND_INS = ("Velmor", "Tarsk")
METHOD = repr([_ENTAILED, _LIKELY, _BETWEEN_NAMES, _CONTRADICTED, _EITHER_WAY, _STAND_INS])


def rule_on_matches(requests: Sequence[MatchRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    """Yield a response to each request. The model reads in rounds, each only for the claims still in doubt."""
    fitting = {each for each in requests if all(model.fits((text, each.wanted)) for text in (each.given, each.renamed))}
    model.read((each.renamed or each.given, each.wanted) for each in fitting)
    model.read((_best_wording(each, model), each.wanted) for each in fitting)
    model.read(pair for each in fitting for pair in _second_readings(each, model).values())
    for request in requests:
        yield _response(request, model) if request in fitting else TOO_LONG


def _best_wording(request: MatchRequest, model: EntailmentModel) -> str:
    first = request.renamed or request.given
    return first if model[first, request.wanted].entails >= _ENTAILED else request.given


def _second_readings(request: MatchRequest, model: EntailmentModel) -> dict[str, Pair]:
    """Return the pairs that test a yes, all with stand-ins for the gold's names.

    They are the claim itself; the claim turned round; and, for a weak yes, a claim that says nothing.
    """
    given = _best_wording(request, model)
    entails, has_its_ends = model[given, request.wanted].entails, request.ends == request.own_ends
    if request.is_matched or not request.ends or entails < (_LIKELY if has_its_ends else _ENTAILED):
        return {}
    one, other = request.own_ends
    claims = {"claim": given}
    if entails < _ENTAILED:
        claims["empty"] = f"{one} has something to do with {other}."
    if not has_its_ends and not parse_value(other):
        claims["turned"] = _with_names(given, {one: other, other: one})
    names = {end: name for end, name in zip(request.ends, _STAND_INS, strict=True) if _is_named_in(given, end)}
    return {kind: (_with_names(each, names), _with_names(request.wanted, names)) for kind, each in claims.items()}


def _is_named_in(sentence: str, end: str) -> bool:
    return not end.islower() and not parse_value(end) and _with_names(sentence, {end: ""}) != sentence


def _response(request: MatchRequest, model: EntailmentModel) -> JudgeResponse:
    reading = model[_best_wording(request, model), request.wanted]
    if request.is_matched:
        return JudgeResponse(reading.contradicts < _CONTRADICTED, f"contradiction {reading.contradicts:.2f}")
    reason = f"entailment {reading.entails:.2f}"
    second = {kind: model[pair].entails for kind, pair in _second_readings(request, model).items()}
    if not second:
        return JudgeResponse(reading.entails >= _ENTAILED, reason)
    if second["claim"] < (
        _BETWEEN_NAMES if all(_is_named_in(request.wanted, end) for end in request.ends) else _LIKELY
    ):
        return JudgeResponse(False, f"{reason}, but {second['claim']:.2f} without the names")
    if second.get("turned", 0) > second["claim"] + _EITHER_WAY:
        return JudgeResponse(False, f"{reason}, but more for the claim turned round")
    if second.get("empty", 0) > second["claim"] / 2:
        return JudgeResponse(False, f"{reason}, and nearly as much for a claim that says nothing")
    return JudgeResponse(True, reason)


def _with_names(sentence: str, names: dict[str, str]) -> str:
    if not names:
        return sentence
    by_lower = {name.lower(): other for name, other in names.items()}
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    return re.sub(f"(?i){pattern}", lambda found: by_lower.get(found[0].lower(), found[0]), sentence)
