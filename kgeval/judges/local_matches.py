"""How an entailment model rules on whether a claim states a gold fact."""

import re
from collections.abc import Iterator, Sequence

from kgeval.judges.entailment import TOO_LONG, EntailmentModel, Pair
from kgeval.model.judging import JudgeResponse, MatchRequest

_ENTAILED = 0.5
# A match that the rules made is refused only if it is contradicted this surely.
_CONTRADICTED = 0.9
# The model knows that Paris is in France, and would say so whatever the claim. It does not know Velmor.
_STAND_INS = ("Velmor", "Tarsk")
METHOD = repr([_ENTAILED, _CONTRADICTED, _STAND_INS])


def rule_on_matches(requests: Sequence[MatchRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    """Yield a response to each request. The model reads in rounds, each only for the claims still in doubt."""
    fitting = {each for each in requests if all(model.fits((text, each.wanted)) for text in (each.given, each.renamed))}
    model.read((each.renamed or each.given, each.wanted) for each in fitting)
    model.read((_best_wording(each, model), each.wanted) for each in fitting)
    model.read(pair for each in fitting for pair in _controls(each, model))
    model.read(pair for each in fitting for pair in _with_stand_ins(each, model))
    for request in requests:
        yield _response(request, model) if request in fitting else TOO_LONG


def _best_wording(request: MatchRequest, model: EntailmentModel) -> str:
    first = request.renamed or request.given
    return first if model[first, request.wanted].entails >= _ENTAILED else request.given


def _controls(request: MatchRequest, model: EntailmentModel) -> list[Pair]:
    """Return the claim turned round, and a claim that says nothing. Neither should do as well as the claim."""
    given = _best_wording(request, model)
    if request.is_matched or not request.ends or model[given, request.wanted].entails < _ENTAILED:
        return []
    one, other = request.ends
    turned = _with_names(request.renamed or given, {one: other, other: one})
    return [(turned, request.wanted), (f"{one} has something to do with {other}.", request.wanted)]


def _with_stand_ins(request: MatchRequest, model: EntailmentModel) -> list[Pair]:
    """Where a control does as well, the names may be what convinced the model. So it reads the pair without them."""
    if all(model[pair].entails < _ENTAILED for pair in _controls(request, model)):
        return []
    names = dict(zip(request.ends, _STAND_INS, strict=True))
    return [(_with_names(request.renamed or request.given, names), _with_names(request.wanted, names))]


def _response(request: MatchRequest, model: EntailmentModel) -> JudgeResponse:
    reading = model[_best_wording(request, model), request.wanted]
    if request.is_matched:
        return JudgeResponse(reading.contradicts < _CONTRADICTED, f"contradiction {reading.contradicts:.2f}")
    entails = min([reading.entails, *(model[pair].entails for pair in _with_stand_ins(request, model))])
    return JudgeResponse(entails >= _ENTAILED, f"entailment {entails:.2f}")


def _with_names(sentence: str, names: dict[str, str]) -> str:
    by_lower = {name.lower(): other for name, other in names.items()}
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    return re.sub(f"(?i){pattern}", lambda found: by_lower.get(found[0].lower(), found[0]), sentence)
