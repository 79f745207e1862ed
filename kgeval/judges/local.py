"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from functools import lru_cache
from importlib.util import find_spec
from typing import Any, NamedTuple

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
# Requests are ruled on a part at a time, so that progress shows, a killed run keeps what it has, and workers can share.
_PART = 64
_LOADING = threading.Lock()

_log = logging.getLogger(__name__)

Ruling = tuple[ModelRequest, JudgeResponse]


class _Part(NamedTuple):
    rule: Callable[[Sequence[Any], EntailmentModel], Iterator[JudgeResponse]]
    requests: Sequence[ModelRequest]
    model: ModelName
    is_quick: bool

    def rulings(self, model: EntailmentModel) -> list[Ruling]:
        return list(zip(self.requests, self.rule(self.requests, model.afresh()), strict=True))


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
        return _missing_libraries()

    def calls(self, requests: Sequence[ModelRequest]) -> list[list[ModelRequest]]:
        return [[request] for request in requests]

    def tokens(self, call: Sequence[ModelRequest]) -> int:
        (request,) = call
        texts = (request.claim, *request.passages) if isinstance(request, SupportRequest) else _pair(request)
        return estimated_tokens("".join(texts))

    def rule(self, calls: Sequence[Sequence[ModelRequest]]) -> Iterator[Ruling]:
        return _ruled_here(self._parts(calls))

    def rule_on_workers(
        self, calls: Sequence[Sequence[ModelRequest]], submit: Callable[..., Future[Any]]
    ) -> Iterator[Ruling]:
        """Yield the rulings as workers give them. What a worker can't rule on is ruled on here."""
        parts = {submit(_ruled_on_a_worker, part, part.model.version): part for part in self._parts(calls)}
        refused: dict[Future[Any], KgevalError] = {}
        for future in as_completed(parts):
            if isinstance(result := future.result(), KgevalError):
                refused[future] = result
            else:
                yield from result
        if refused:
            _log.warning("Part of the judge's work is done here, since on a worker %s", next(iter(refused.values())))
            yield from _ruled_here([part for future, part in parts.items() if future in refused])

    def _parts(self, calls: Sequence[Sequence[ModelRequest]]) -> list[_Part]:
        short = [each for (each,) in calls if isinstance(each, JudgeRequest)]
        anchors = [each for each in short if each.kind != "answer"]
        answers = [each for each in short if each.kind == "answer"]
        matches = [each for (each,) in calls if isinstance(each, MatchRequest)]
        support = [each for (each,) in calls if isinstance(each, SupportRequest)]
        claims = [each for each in support if each.form == "claim"]
        lines = [each for each in support if each.form != "claim"]
        kinds = (
            _Part(_rule_on_anchors, anchors, self._model, is_quick=False),
            _Part(local_answers.rule_on_answers, answers, self._claims_model, is_quick=True),
            _Part(local_matches.rule_on_matches, matches, self._claims_model, is_quick=True),
            _Part(local_support.rule_on_support, claims, self._claims_model, is_quick=True),
            _Part(local_lines.rule_on_lines, lines, self._claims_model, is_quick=True),
        )
        return [
            kind._replace(requests=kind.requests[start : start + _PART])
            for kind in kinds
            for start in range(0, len(kind.requests), _PART)
        ]


def _ruled_here(parts: Sequence[_Part]) -> Iterator[Ruling]:
    loaded = lru_cache(maxsize=1)(EntailmentModel)
    for part in parts:
        yield from part.rulings(loaded(part.model, part.is_quick))


def _ruled_on_a_worker(part: _Part, version: dict[str, str]) -> list[Ruling] | KgevalError:
    """Return the rulings, or why this worker can't give them."""
    if error := _missing_libraries():
        return error
    if part.model.version != version:
        return KgevalError(f"the model {part.model.name} is missing or differs", "Give it the same folder.")
    try:
        with _LOADING:
            model = _kept_on_this_worker(part.model, part.is_quick, str(version))
    except KgevalError as error:
        return error
    return part.rulings(model)


@lru_cache(maxsize=2)
def _kept_on_this_worker(name: ModelName, is_quick: bool, version: str) -> EntailmentModel:
    """`version` is only part of the key: a folder may get another model while the worker lives."""
    return EntailmentModel(name, is_quick)


def _missing_libraries() -> KgevalError | None:
    return None if find_spec("torch") and find_spec("transformers") else missing_extra("--judge local", "local")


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
