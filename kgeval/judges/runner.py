"""Put a run's requests to its judge, or to the cache, in one batch."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, get_args

from kgeval.errors import KgevalError
from kgeval.judges.cache import DEFAULT_CACHE, VerdictCache
from kgeval.model.judging import Judged, JudgeRequest, JudgeResponse, JudgeSettings, RequestKind
from kgeval.model.output.results import Finding
from kgeval.progress import progress


class Judge(Protocol):
    name: str
    kinds: frozenset[RequestKind]
    # All that its verdicts depend on.
    signature: dict[str, Any]

    def obstacle(self) -> KgevalError | None:
        """What must be installed or set before it can rule."""

    def tokens(self, question: JudgeRequest) -> int: ...

    def rule(self, questions: Sequence[JudgeRequest]) -> Iterator[tuple[JudgeRequest, JudgeResponse]]: ...


class JudgeRunner:
    def __init__(self, given: str | JudgeSettings | None = None) -> None:
        """Raise KgevalError if a judge is asked for that can't be used."""
        settings = self._settings = given if isinstance(given, JudgeSettings) else JudgeSettings(given)
        judge = self._judge = _judge_for(settings)
        self._responses: dict[JudgeRequest, JudgeResponse] = {}
        self._calls = self._tokens = self._cached = 0
        self.signature: dict[str, Any] | None = None
        self.kinds: frozenset[RequestKind] = frozenset()
        if judge is None:
            return
        self.signature = {**judge.signature, "anchors": settings.anchors}
        self.kinds = judge.kinds if settings.anchors else judge.kinds - {"supports"}
        self._cache = VerdictCache(Path(settings.cache or DEFAULT_CACHE), judge.signature)
        # A replay needs neither the model nor a key.
        if not settings.dry_run and (error := judge.obstacle()) and not self._cache.knows_the_judge():
            raise error

    def ask_all(self, requests: Iterable[JudgeRequest]) -> Judged:
        """Return a response to each request: from the cache, from the judge, or one that says why there is none."""
        if self._judge is None:
            return Judged()
        # In a fixed order, and gold's requests first, so that a cap always stops at the same place.
        wanted = sorted(set(requests), key=lambda each: (get_args(RequestKind).index(each.kind), each))
        cached = self._cache.find(wanted)
        self._cached = len(cached)
        reason = "this is a dry run" if self._settings.dry_run else "the cap on calls or tokens was reached"
        self._responses = dict.fromkeys(wanted, JudgeResponse(None, reason)) | cached
        affordable = [each for each in wanted if each not in cached and self._spend(self._judge, each)]
        if affordable and not self._settings.dry_run:
            if error := self._judge.obstacle():
                raise error
            with progress("Judging", len(affordable)) as advance:
                for request, response in self._cache.keep(self._judge.rule(affordable)):
                    self._responses[request] = response
                    advance(1)
        return Judged(self._judge.name, self.kinds, self._responses)

    def findings(self) -> list[Finding]:
        notes = sorted({note for ruling in self._responses.values() for note in ruling.adapted})
        message = "The judge's server refused a parameter, so {}."
        return [Finding(rule="judge_adapted", severity="info", message=message.format(note)) for note in notes]

    def metrics(self) -> dict[str, Any]:
        """Only for a dry run: a real one must give the same report with the cache as without."""
        cost = {"calls": self._calls, "tokens": self._tokens, "cached": self._cached}
        return {"dry_run": cost} if self._settings.dry_run else {}

    def _spend(self, judge: Judge, question: JudgeRequest) -> bool:
        calls, tokens = self._calls + 1, self._tokens + judge.tokens(question)
        caps = ((calls, self._settings.max_calls), (tokens, self._settings.max_tokens))
        if any(cap is not None and used > cap for used, cap in caps):
            return False
        self._calls, self._tokens = calls, tokens
        return True


def _judge_for(settings: JudgeSettings) -> Judge | None:
    if settings.name is None:
        return None
    if settings.name == "local" or settings.name.startswith("local:"):
        from kgeval.judges.local import LocalJudge

        return LocalJudge(settings.name.partition(":")[2] or None)
    from kgeval.judges.endpoint import EndpointJudge

    return EndpointJudge(settings)
