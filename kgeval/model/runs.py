"""The circumstances of a run."""

from datetime import datetime

from msgspec import Struct

DEFAULT_SOURCE = "default"
DEFAULT_TIME_LIMIT = 30.0


class Run(Struct, frozen=True):
    """One loading of claims: who said them, and when that became known."""

    time: datetime
    source: str = DEFAULT_SOURCE
    number: int = 1


class QueryLimits(Struct, frozen=True):
    """What a user's query may do."""

    seconds: float = DEFAULT_TIME_LIMIT
    allow_network: bool = False


class Parallelism(Struct, frozen=True):
    """With neither given, a pool of processes starts only when the work is large enough to pay for it."""

    workers: int | None = None
    scheduler: str | None = None
