"""Why one check came out as it did."""

from typing import Any

from msgspec import Struct

from kgeval.model.output.results import AskRow, CheckResult


class Nearby(Struct, frozen=True):
    claim: str
    file: str
    line: int | None
    # For each of name, predicate, direction, value, time and anchor: whether it is in order, and why.
    aspects: dict[str, tuple[bool, str]]


class Explanation(Struct, frozen=True):
    check: CheckResult
    gold: dict[str, Any] | None
    nearest: tuple[Nearby, ...]
    passage: str | None
    asks: tuple[AskRow, ...]
