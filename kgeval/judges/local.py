"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.judges.entailment import EntailmentModel, ModelName, Pair
from kgeval.judges.local_support import METHOD, TOO_LONG, rule_on_support
from kgeval.language.values.value import parse_value
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import JudgeRequest, JudgeResponse, ModelRequest, RequestKind, SupportRequest

DEFAULT_MODEL = ModelName("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb")
# Reading a passage takes a larger model than comparing two predicates does.
SUPPORT_MODEL = ModelName(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
)

# The least probability of entailment for a yes: of two predicates, of two names, of two answers.
_ENTAILED = {"predicate": 0.9, "name": 0.7, "answer": 0.5}
# A quote is a fragment, and seldom entails its claim. So an anchor is refused only if it contradicts it.
_CONTRADICTED = 0.97
_STAND_INS = ("Velmor", "Tarsk")
_CONTROL = 0.5
_PART = 128


class LocalJudge:
    kinds: frozenset[RequestKind] = frozenset({"states", "trap", "supports", "answer", "support"})
    reads_sections = False

    def __init__(self, model: str | None = None) -> None:
        self._model = ModelName.of(model) if model else DEFAULT_MODEL
        self._support_model = self._model if model else SUPPORT_MODEL
        self.name = f"local:{self._model.shown}"
        self.support_name = f"local:{self._support_model.shown}"
        samples = (JudgeRequest("answer", "a", "b", "c"), JudgeRequest("states", "a b", "b a", ends=("a", "b")))
        method = repr([*map(_pair, samples), _controls(samples[1]), _ENTAILED, _CONTRADICTED, _CONTROL])
        self.signature: dict[str, Any] = {"model": self.name, "prompt": _digest(method), **self._model.version}
        # The default model's verdicts were cached before it was pinned, and are those of the same commit.
        self.cache_key = self.signature if model else {"model": self.name, "prompt": _digest(method)}
        self.support_signature = {"model": self.support_name, "prompt": _digest(METHOD), **self._support_model.version}

    def obstacle(self) -> KgevalError | None:
        return None if find_spec("torch") and find_spec("transformers") else missing_extra("--judge local", "local")

    def calls(self, requests: Sequence[ModelRequest]) -> list[list[ModelRequest]]:
        return [[request] for request in requests]

    def tokens(self, call: Sequence[ModelRequest]) -> int:
        (request,) = call
        texts = (request.claim, *request.passages) if isinstance(request, SupportRequest) else _pair(request)
        return estimated_tokens("".join(texts))

    def rule(self, calls: Sequence[Sequence[ModelRequest]]) -> Iterator[tuple[ModelRequest, JudgeResponse]]:
        matching = [each for (each,) in calls if isinstance(each, JudgeRequest)]
        support = [each for (each,) in calls if isinstance(each, SupportRequest)]
        # A part at a time, so that progress shows and a killed run keeps what it has.
        if matching:
            model = EntailmentModel(self._model)
            for start in range(0, len(matching), _PART):
                yield from _rule_on_matches(matching[start : start + _PART], model)
        if support:
            model = EntailmentModel(self._support_model, quick=True)
            for start in range(0, len(support), _PART):
                part = support[start : start + _PART]
                yield from zip(part, rule_on_support(part, model), strict=True)


def _rule_on_matches(
    requests: Sequence[JudgeRequest], model: EntailmentModel
) -> Iterator[tuple[JudgeRequest, JudgeResponse]]:
    fitting = {each for each in requests if model.fits(_pair(each)) and model.fits((each.given, each.wanted))}
    model.read(map(_pair, fitting))
    doubtful = [each for each in fitting if each.ends and model[_pair(each)].entails < _ENTAILED["predicate"]]
    model.read((each.given, each.wanted) for each in doubtful)
    named = {each for each in doubtful if model[each.given, each.wanted].entails >= _ENTAILED["predicate"]}
    model.read(pair for each in named for pair in _controls(each))
    for request in requests:
        yield request, _response(request, model, request in named) if request in fitting else TOO_LONG


def _response(request: JudgeRequest, model: EntailmentModel, entailed_with_names: bool) -> JudgeResponse:
    reading = model[_pair(request)]
    if request.kind == "supports":
        return JudgeResponse(reading.contradicts < _CONTRADICTED, f"contradiction {reading.contradicts:.2f}")
    if entailed_with_names and max(model[pair].entails for pair in _controls(request)) < _CONTROL:
        return JudgeResponse(True, f"entailment {model[request.given, request.wanted].entails:.2f}")
    doubt = "predicate" if request.ends else "name"
    least = _ENTAILED["answer" if request.kind == "answer" else doubt]
    return JudgeResponse(reading.entails >= least, f"entailment {reading.entails:.2f}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _controls(request: JudgeRequest) -> list[Pair]:
    """Real names tell the model what kind of thing each end is, and also what it need not read the claim for.

    So they count only if the claim turned round, and a claim that says nothing, would not have done as well.
    """
    subject, value = request.ends
    turned = _renamed(request.given, {subject: value, value: subject})
    return [(turned, request.wanted), (f"{subject} has something to do with {value}.", request.wanted)]


def _renamed(text: str, names: dict[str, str]) -> str:
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    return re.sub(pattern, lambda found: names[found[0]], text) if names else text


def _pair(request: JudgeRequest) -> Pair:
    if request.kind == "answer":
        asked = request.context.strip().rstrip("?")
        return f"{asked}? {request.given}", f"{asked}? {request.wanted}"
    if request.ends:
        # The model knows that Paris is in France, and would say so whatever the claim. It does not know Velmor.
        names = {end: stand_in for end, stand_in in zip(request.ends, _STAND_INS, strict=True) if not parse_value(end)}
        return _renamed(request.given, names), _renamed(request.wanted, names)
    return request.context or request.given, request.wanted
