"""Put a run's requests to its judge, or to the cache, in one batch."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol, get_args

from kgeval.errors import KgevalError
from kgeval.judges.cache import DEFAULT_CACHE, VerdictCache
from kgeval.model.judging import (
    NOT_AT_HAND,
    Judged,
    JudgeRequest,
    JudgeResponse,
    JudgeSettings,
    MatchRequest,
    ModelRequest,
    RequestKind,
)
from kgeval.model.output.results import Finding
from kgeval.progress import progress


class Workers(Protocol):
    """Other machines, which can run a function."""

    def submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any]: ...


class Judge(Protocol):
    name: str
    claims_name: str
    kinds: frozenset[RequestKind]
    reads_sections: bool
    # Whether it is the model that gave the verdicts on matches which release 1.0 cached.
    gave_earlier_verdicts: bool
    # All that its verdicts depend on: those on anchors and rubrics, and those on claims and answers.
    signature: dict[str, Any]
    claims_signature: dict[str, Any]
    cache_key: dict[str, Any]

    def obstacle(self) -> KgevalError | None:
        """Return what must be installed or set before it can rule."""

    def calls(self, requests: Sequence[ModelRequest]) -> list[list[ModelRequest]]:
        """Return the requests in groups, each of which is one call."""

    def tokens(self, call: Sequence[ModelRequest]) -> int: ...

    def rule(self, calls: Sequence[Sequence[ModelRequest]]) -> Iterator[tuple[ModelRequest, JudgeResponse]]: ...


_ANCHOR_STANDS = JudgeResponse(True)
_log = logging.getLogger(__name__)


class JudgeRunner:
    def __init__(self, given: str | JudgeSettings | None = None) -> None:
        """Raise KgevalError if a judge is asked for that can't be used."""
        settings = self._settings = given if isinstance(given, JudgeSettings) else JudgeSettings(given)
        judge = self._judge = _judge_for(settings)
        self._responses: dict[ModelRequest, JudgeResponse] = {}
        self._calls = self._tokens = self._cached = 0
        self.signature: dict[str, Any] | None = None
        self.kinds: frozenset[RequestKind] = frozenset()
        self.reads_sections = bool(judge and judge.reads_sections)
        if judge is None:
            return
        self.signature = {**judge.signature, "anchors": settings.anchors, "claims": judge.claims_signature}
        self.kinds = judge.kinds if settings.anchors else judge.kinds - {"supports"}
        self._cache = VerdictCache(Path(settings.cache or DEFAULT_CACHE), judge.cache_key, judge.claims_signature)
        # A replay needs neither the model nor a key.
        if not settings.dry_run and (error := judge.obstacle()) and not self._cache.knows_the_judge():
            raise error

    def ask_all(
        self, requests: Iterable[ModelRequest], verifies_support: bool = False, cluster: Workers | None = None
    ) -> Judged:
        """Return a response to each request: from the cache, from the judge, or one that says why there is none.

        A judge that verifies support reads each quote with its claim, so it is asked nothing new about anchors.
        """
        judge = self._judge
        if judge is None:
            return Judged()
        # In a fixed order, and gold's requests first, so that a cap always stops at the same place.
        wanted = sorted(set(requests), key=lambda each: (_urgency(each), each))
        self._responses = self._cache.find(wanted)
        if judge.gave_earlier_verdicts or judge.obstacle():
            self._responses = self._earlier_verdicts(wanted) | self._responses
        self._cached = len(self._responses)
        if verifies_support:
            self._responses = {each: _ANCHOR_STANDS for each in wanted if each.kind == "supports"} | self._responses
        missing = [each for each in wanted if each not in self._responses]
        reason = "this is a dry run" if self._settings.dry_run else "the cap on calls or tokens was reached"
        self._responses |= dict.fromkeys(missing, JudgeResponse(None, reason))
        calls = [call for call in judge.calls(missing) if self._spend(judge, call)]
        if calls and not self._settings.dry_run:
            self._call(judge, calls, cluster)
        return Judged(judge.name, self.kinds, self._responses, judge.claims_name)

    def _earlier_verdicts(self, requests: Sequence[ModelRequest]) -> dict[ModelRequest, JudgeResponse]:
        """Return the verdicts that release 1.0 cached on the same answers, and on the same matches in other words."""
        matches = [each for each in requests if isinstance(each, MatchRequest) and each.earlier]
        cached = Judged(responses=self._cache.find(question for each in matches for question in each.earlier))
        found = self._cache.find((each for each in requests if each.kind == "answer"), earlier=True)
        known = (each for each in matches if cached.responses.keys() >= {*each.earlier})
        return found | {each: cached.response(*each.earlier) for each in known}

    def _call(self, judge: Judge, calls: list[list[ModelRequest]], cluster: Workers | None) -> None:
        asked = [request for call in calls for request in call]
        if error := judge.obstacle():
            if any(map(_was_always_asked, asked)):
                raise error
            # A cache from a release that asked less still replays all that it has.
            _log.warning("%d questions are left to the rules, since %s", len(asked), error)
            self._responses |= dict.fromkeys(asked, NOT_AT_HAND)
            return
        with progress("Judging", len(asked)) as advance:
            for request, response in self._cache.keep(_rulings(judge, calls, cluster)):
                self._responses[request] = response
                advance(1)

    def findings(self) -> list[Finding]:
        notes = sorted({note for ruling in self._responses.values() for note in ruling.adapted})
        message = "The judge's server refused a parameter, so {}."
        return [Finding(rule="judge_adapted", severity="info", message=message.format(note)) for note in notes]

    def metrics(self) -> dict[str, Any]:
        """Only for a dry run: a real one must give the same report with the cache as without."""
        cost = {"calls": self._calls, "tokens": self._tokens, "cached": self._cached}
        return {"dry_run": cost} if self._settings.dry_run else {}

    def _spend(self, judge: Judge, call: Sequence[ModelRequest]) -> bool:
        calls, tokens = self._calls + 1, self._tokens + judge.tokens(call)
        caps = ((calls, self._settings.max_calls), (tokens, self._settings.max_tokens))
        if any(cap is not None and used > cap for used, cap in caps):
            return False
        self._calls, self._tokens = calls, tokens
        return True


def _rulings(
    judge: Judge, calls: list[list[ModelRequest]], cluster: Workers | None
) -> Iterator[tuple[ModelRequest, JudgeResponse]]:
    """A model at an endpoint is called from here alone: its server does the work, and its key should not travel."""
    from kgeval.judges.local import LocalJudge

    if cluster and isinstance(judge, LocalJudge):
        return judge.rule_on_workers(calls, cluster.submit)
    return judge.rule(calls)


def _urgency(request: ModelRequest) -> int:
    """A check hangs on an open match, but not on one that the rules have made already."""
    kinds = get_args(RequestKind)
    return len(kinds) if isinstance(request, MatchRequest) and request.is_matched else kinds.index(request.kind)


def _was_always_asked(request: ModelRequest) -> bool:
    if isinstance(request, JudgeRequest):
        return request.kind != "answer"
    return isinstance(request, MatchRequest) and bool(request.earlier)


def _judge_for(settings: JudgeSettings) -> Judge | None:
    if settings.name is None:
        return None
    if settings.name == "local" or settings.name.startswith("local:"):
        from kgeval.judges.local import LocalJudge

        return LocalJudge(settings.name.partition(":")[2] or None)
    from kgeval.judges.endpoint import EndpointJudge

    return EndpointJudge(settings)
