"""`kgeval compare`, as a function."""

import logging
from collections.abc import Sequence
from typing import Literal

from kgeval.checks.intervals import Points, paired_interval, weighted_points
from kgeval.errors import KgevalError
from kgeval.model.files import AnyPath
from kgeval.model.grouping import grouped
from kgeval.model.output.comparison import SCORER_CHANGED, Comparison, Flip, Shift
from kgeval.model.output.report import Report
from kgeval.model.output.results import CheckResult
from kgeval.read.report import read_report

Pair = tuple[CheckResult | None, CheckResult | None]

_log = logging.getLogger(__name__)


def compare(before: AnyPath | Report, after: AnyPath | Report, *, seed: int = 0) -> Comparison:
    """Return what was lost and gained between two reports on one gold, and whether the change is more than noise."""
    first, second = read_report(before), read_report(after)
    differs = _differences(first, second)
    both_verify = all(report.signature.get("support") for report in (first, second))
    old, new = (
        {check.key: check for check in report.checks if _is_compared(check, both_verify)} for report in (first, second)
    )
    every_pair: list[Pair] = [(old.get(key), new.get(key)) for key in old | new]
    pairs = [pair for pair in every_pair if all(each is None or each.outcome in ("pass", "fail") for each in pair)]
    by_document = grouped(pairs, lambda pair: _either(pair).document)
    interval = paired_interval([_points(by_document[slug]) for slug in sorted(by_document)], seed)
    low, high = (round(end, 2) for end in interval or (0, 0))
    flips = [flip for pair in pairs if (flip := _flip(*pair))]
    in_dimension = {
        name: [pair for pair in pairs if name in (_either(pair).dimension, _either(pair).also_in)]
        for name in second.dimensions
    }
    return Comparison(
        verdict=_verdict(low, high),
        score=_shift(_points(pairs)),
        interval=(low, high) if interval else None,
        documents=len(by_document),
        seed=seed,
        dimensions={name: _shift(_points(group, weighted=False)) for name, group in in_dimension.items() if group},
        lost=tuple(flip.check for flip in flips if flip.lost),
        gained=tuple(flip.check for flip in flips if not flip.lost),
        flips=tuple(sorted(flips, key=lambda flip: (not flip.lost, not flip.critical))),
        unscored=sum(any(each is not None and each.outcome == "unscored" for each in pair) for pair in every_pair),
        differs=differs,
    )


def _is_compared(check: CheckResult, both_verify: bool) -> bool:
    """Support counts only if both runs verified it. Where one verified no claim, the other's false ones count."""
    if check.type not in ("claims_supported", "claims_judged"):
        return True
    return both_verify and check.outcome != "skipped"


def _verdict(low: float, high: float) -> Literal["better", "worse", "inconclusive"]:
    if low > 0:
        return "better"
    return "worse" if high < 0 else "inconclusive"


def _differences(first: Report, second: Report) -> dict[str, tuple[object, object]]:
    old, new = first.signature, second.signature
    differs = {name: (old.get(name), new.get(name)) for name in old | new if old.get(name) != new.get(name)}
    for name in ("gold", "corpus"):
        if name in differs:
            remedy = "Check both inputs again with the same suite, or use `kgeval check --baseline`."
            raise KgevalError(f"the reports were made on a different {name}", remedy)
    if "scorer" in differs:
        _log.warning(SCORER_CHANGED.format(*differs["scorer"]))
        return differs
    for field in differs:
        _log.warning("The reports differ in `%s`, which may be the cause of part of the change.", field)
    return differs


def _either(pair: Pair) -> CheckResult:
    found = pair[1] or pair[0]
    assert found
    return found


def _points(pairs: Sequence[Pair], weighted: bool = True) -> Points:
    def totals(side: int) -> tuple[float, float]:
        checks = [check for pair in pairs if (check := pair[side])]
        if weighted:
            return weighted_points(checks)
        return sum(check.earned for check in checks), sum(check.possible for check in checks)

    return Points(*totals(0), *totals(1))


def _shift(points: Points) -> Shift:
    before, after = (
        round(100 * max(0, earned) / possible, 2) if possible else 0 for earned, possible in (points[:2], points[2:])
    )
    return Shift(before, after, round(after - before, 2))


def _flip(old: CheckResult | None, new: CheckResult | None) -> Flip | None:
    """Return a check's flip, if any. One that a report lacks, such as the charge for a made-up anchor, passes there."""
    was_good, is_good = (each is None or each.outcome == "pass" for each in (old, new))
    if was_good == is_good:
        return None
    passed, failed = (old, new) if was_good else (new, old)
    assert failed
    wanted, quote = (passed.wanted, passed.quote) if passed else (None, None)
    return Flip(failed.key, was_good, failed.critical, wanted, quote, failed.message)
