"""Cut a document at the edges of its anchors, which may overlap."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from kgeval.model.output.redacted import ShownClaim


class Stretch(NamedTuple):
    text: str
    # Claims are numbered from 1: those whose anchors begin here, and all that cover it.
    opens: list[int]
    covered_by: list[int]
    # Whether one of those anchors counts as evidence.
    counts: bool


def stretches(text: str, claims: Sequence[ShownClaim]) -> Iterator[Stretch]:
    opening: dict[int, list[int]] = defaultdict(list)
    closing: dict[int, list[int]] = defaultdict(list)
    for number, claim in enumerate(claims, 1):
        if claim.start is not None and claim.end is not None and claim.start < claim.end:
            opening[claim.start].append(number)
            closing[claim.end].append(number)
    active: set[int] = set()
    for start, end in pairwise(sorted({0, len(text), *opening, *closing})):
        active = active.difference(closing[start]).union(opening[start])
        counts = any(claims[number - 1].anchor in ("exact", "normalised") for number in active)
        yield Stretch(text[start:end], opening[start], sorted(active), counts)
