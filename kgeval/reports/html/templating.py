"""Render the HTML templates. Every value is escaped, and no template marks one as safe."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kgeval.model.output.redacted import ShownClaim
from kgeval.reports.plain_text import counted


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(stretches=stretches, counted=counted, utc=_utc, figure=_figure)
    return environment


def _utc(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


class Stretch(NamedTuple):
    text: str
    # Claims are numbered from 1: those whose anchors begin here, and all that cover it.
    opens: list[int]
    covered_by: list[int]
    # Whether one of those anchors counts as evidence.
    counts: bool


def stretches(text: str, claims: Sequence[ShownClaim]) -> Iterator[Stretch]:
    """Cut a document at the edges of its anchors, which may overlap."""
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
