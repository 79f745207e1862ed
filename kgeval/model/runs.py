"""One loading of claims: who said them, and when that became known."""

from datetime import datetime

from msgspec import Struct

DEFAULT_SOURCE = "default"


class Run(Struct, frozen=True):
    time: datetime
    source: str = DEFAULT_SOURCE
    number: int = 1
