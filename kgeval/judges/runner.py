"""Put the open questions of a run to its judge, or to the cache."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, get_args

from kgeval.errors import KgevalError
from kgeval.judges.cache import DEFAULT_CACHE, VerdictCache
from kgeval.model.judging import Docket, JudgeRequest, JudgeResponse, JudgeSettings, RequestKind
from kgeval.model.output.results import Finding
from kgeval.progress import progress

Result = TypeVar("Result")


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
    def __init__(self, settings: JudgeSettings | None = None, judge: Judge | None = None) -> None:
        self._settings = settings or JudgeSettings()
        self._judge = judge or _judge_for(self._settings)
        self._rulings: dict[JudgeRequest, JudgeResponse] = {}
        self._calls = self._tokens = self._cached = 0
        self.signature = {**self._judge.signature, "anchors": self._settings.anchors} if self._judge else None
        self._cache = VerdictCache(Path(self._settings.cache or DEFAULT_CACHE), self._judge and self._judge.signature)
        # A replay needs neither the model nor a key.
        if (
            self._judge
            and not self._settings.dry_run
            and (error := self._judge.obstacle())
            and not self._cache.knows_the_judge()
        ):
            raise error

    def docket(self, questions: Iterable[JudgeRequest] = ()) -> Docket:
        """With the rulings on these questions."""
        if self._judge is None:
            return Docket()
        kinds = frozenset(kind for kind in self._judge.kinds if kind != "supports" or self._settings.anchors)
        return Docket(self._judge.name, kinds, {each: self._rulings[each] for each in questions})

    def settle(self, grade: Callable[[Docket], Result]) -> Result:
        first = self.docket()
        result = grade(first)
        if not first.open:
            return result
        self.hear(first.open)
        return grade(self.docket(first.open))

    def hear(self, questions: Iterable[JudgeRequest]) -> None:
        # In a fixed order, and gold's questions first, so that a cap always stops at the same place.
        wanted = sorted(
            set(questions) - self._rulings.keys(), key=lambda each: (get_args(RequestKind).index(each.kind), each)
        )
        if self._judge is None or not wanted:
            return
        found = self._cache.find(wanted)
        self._rulings |= found
        self._cached += len(found)
        affordable = [each for each in wanted if each not in found and self._spend(self._judge, each)]
        reason = "this is a dry run" if self._settings.dry_run else "the cap on calls or tokens was reached"
        self._rulings |= {each: JudgeResponse(None, reason) for each in wanted if each not in found}
        if affordable and not self._settings.dry_run:
            if error := self._judge.obstacle():
                raise error
            with progress("Judging", len(affordable)) as advance:
                for question, ruling in self._cache.keep(self._judge.rule(affordable)):
                    self._rulings[question] = ruling
                    advance(1)

    def findings(self) -> list[Finding]:
        notes = sorted({note for ruling in self._rulings.values() for note in ruling.adapted})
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
