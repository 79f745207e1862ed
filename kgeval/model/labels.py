"""A person's verdicts on a random sample of a run's claims."""

import hashlib
import heapq
from collections.abc import Iterable
from typing import Any, Literal, get_args

from msgspec import Struct

Label = Literal["right", "wrong", "unsure"]
LABELS: tuple[Label, ...] = get_args(Label)
DEFAULT_SAMPLE = 60


class LabelRow(Struct, frozen=True):
    """One row of a labels file."""

    id: str
    label: Label | None
    # The seed that drew it. None in a row that a person added.
    seed: int | None = None
    # False once the claims have so changed that it is no longer drawn. Its label then only overrules a verdict.
    is_sampled: bool = True
    # Every column as it was read, so that a person's own are kept.
    cells: dict[str, Any] = {}


def drawn(ids: Iterable[str], size: int, seed: int) -> list[str]:
    """Return a random sample. A larger one holds the smaller, and most of it stays when a few claims change."""
    return heapq.nsmallest(size, ids, key=lambda each: hashlib.sha256(f"{seed} {each}".encode()).digest())
