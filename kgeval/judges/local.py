"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from typing import Any, TypeVar

from kgeval.errors import KgevalError, missing_extra
from kgeval.judges import local_answers, local_lines, local_matches, local_support
from kgeval.judges.entailment import TOO_LONG, EntailmentModel, ModelName, Pair
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import JudgeRequest, JudgeResponse, MatchRequest, ModelRequest, RequestKind, SupportRequest

DEFAULT_MODEL = ModelName("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb")
# Ruling on claims and answers takes a larger model than finding that a quote contradicts its claim does.
CLAIMS_MODEL = ModelName(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli", "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
)

# A quote is a fragment, and seldom entails its claim. So an anchor is refused only if it contradicts it.
_CONTRADICTED = 0.97
# Names the method for anchors in the cache. Change it with the threshold above, or with `_pair`.
_METHOD = "a3ecf79255ea3bc9"
_PART = 128
Request = TypeVar("Request", bound=ModelRequest)


class LocalJudge:
    kinds: frozenset[RequestKind] = frozenset({"states", "trap", "supports", "answer", "support"})
    reads_sections = False

    def __init__(self, model: str | None = None) -> None:
        self._model = ModelName.of(model) if model else DEFAULT_MODEL
        self._claims_model = self._model if model else CLAIMS_MODEL
        self.name = f"local:{self._model.shown}"
        self.claims_name = f"local:{self._claims_model.shown}"
        self.gave_earlier_verdicts = self._model == self._claims_model
        self.signature: dict[str, Any] = {"model": self.name, "prompt": _METHOD, **self._model.version}
        # The default model's verdicts were cached before it was pinned, and are those of the same commit.
        self.cache_key = self.signature if model else {"model": self.name, "prompt": _METHOD}
        method = _digest(local_support.METHOD + local_matches.METHOD + local_lines.METHOD + local_answers.METHOD)
        self.claims_signature = {"model": self.claims_name, "prompt": method, **self._claims_model.version}

    def obstacle(self) -> KgevalError | None:
        return None if find_spec("torch") and find_spec("transformers") else missing_extra("--judge local", "local")

    def calls(self, requests: Sequence[ModelRequest]) -> list[list[ModelRequest]]:
        return [[request] for request in requests]

    def tokens(self, call: Sequence[ModelRequest]) -> int:
        (request,) = call
        texts = (request.claim, *request.passages) if isinstance(request, SupportRequest) else _pair(request)
        return estimated_tokens("".join(texts))

    def rule(self, calls: Sequence[Sequence[ModelRequest]]) -> Iterator[tuple[ModelRequest, JudgeResponse]]:
        short = [each for (each,) in calls if isinstance(each, JudgeRequest)]
        answers = [each for each in short if each.kind == "answer"]
        if anchors := [each for each in short if each.kind != "answer"]:
            yield from _in_parts(_rule_on_anchors, anchors, EntailmentModel(self._model))
        matches = [each for (each,) in calls if isinstance(each, MatchRequest)]
        support = [each for (each,) in calls if isinstance(each, SupportRequest)]
        if answers or matches or support:
            model = EntailmentModel(self._claims_model, quick=True)
            yield from _in_parts(local_answers.rule_on_answers, answers, model)
            yield from _in_parts(local_matches.rule_on_matches, matches, model)
            yield from _in_parts(
                local_support.rule_on_support, [each for each in support if each.form == "claim"], model
            )
            yield from _in_parts(local_lines.rule_on_lines, [each for each in support if each.form != "claim"], model)


def _in_parts(
    rule: Callable[[Sequence[Request], EntailmentModel], Iterator[JudgeResponse]],
    requests: Sequence[Request],
    model: EntailmentModel,
) -> Iterator[tuple[ModelRequest, JudgeResponse]]:
    """Rule on a part at a time, so that progress shows and a killed run keeps what it has."""
    for start in range(0, len(requests), _PART):
        part = requests[start : start + _PART]
        yield from zip(part, rule(part, model), strict=True)


def _rule_on_anchors(requests: Sequence[JudgeRequest], model: EntailmentModel) -> Iterator[JudgeResponse]:
    fitting = {each for each in requests if model.fits(_pair(each))}
    model.read(map(_pair, fitting))
    for request in requests:
        if request not in fitting:
            yield TOO_LONG
        else:
            contradicts = model[_pair(request)].contradicts
            yield JudgeResponse(contradicts < _CONTRADICTED, f"contradiction {contradicts:.2f}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _pair(request: JudgeRequest | MatchRequest) -> Pair:
    if isinstance(request, MatchRequest):
        return request.given, request.wanted
    if request.kind == "answer":
        return local_answers.pair_of(request)
    return request.context or request.given, request.wanted
