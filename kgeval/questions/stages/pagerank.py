"""Personalised PageRank over relation → subject → category, in closed form.

Each subject has one edge out, so mass stays even among a relation's subjects, and a walk from any relation reduces to
the same three numbers. A category's score is its share of the relation's items, times the last of them.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from kgeval.questions.config import SaliencySettings
from kgeval.questions.stages.candidates import Candidate

_TOLERANCE = 1e-6


class Mass(NamedTuple):
    seed: float
    subjects: float
    categories: float


def layer_mass(settings: SaliencySettings) -> Mass:
    """Return each layer's mass as scikit-network does: its two main solvers drop what reaches a sink, and rescale."""
    damping = settings.damping_factor
    if settings.solver == "piteration":
        mass = Mass(1, 0, 0)
        for _ in range(settings.n_iter):
            following = _scaled(1 - damping, damping * mass.seed, damping * mass.subjects)
            if sum(abs(old - new) for old, new in zip(mass, following, strict=True)) < _TOLERANCE:
                break
            mass = following
        return mass
    root = _eigenvalue(damping) if settings.solver == "lanczos" else 1
    return _scaled(root**2, damping * root, damping**2)


class Counts(NamedTuple):
    # The items of each property in each category. Properties are in the order of their first item.
    by_property: dict[str, dict[str, int]]
    labels: dict[str, str]
    sizes: dict[str, int]


def count_items(items: Iterable[Candidate]) -> Counts:
    labels: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    for _, pid, _, category, label, _ in items:
        if pid not in labels:
            labels[pid], categories[pid] = label, []
        categories[pid].append(category)
    sizes = Counter(chain.from_iterable(categories.values()))
    return Counts({pid: Counter(each) for pid, each in categories.items()}, labels, sizes)


def category_scores(counts: dict[str, int], mass: Mass) -> dict[str, float]:
    total = sum(counts.values())
    return {category: mass.categories * count / total for category, count in counts.items()}


def _scaled(seed: float, subjects: float, categories: float) -> Mass:
    total = seed + subjects + categories
    return Mass(seed / total, subjects / total, categories / total)


def _eigenvalue(damping: float) -> float:
    import numpy

    rest = 1 - damping
    roots = numpy.roots([1, -rest, -rest * damping, -rest * damping**2])
    return float(max(root.real for root in roots))
