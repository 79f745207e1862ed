"""What the pairs between two runs come to: their counts, and what they do to the truth of the graph."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from kgeval.align.runs.pairing import Pair
from kgeval.checks.intervals import Points, paired_interval
from kgeval.model.grouping import grouped
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.output.diff import CHANGE_KINDS, EFFECTS, Change, ChangeKind, ClaimSide, Effect, SupportChange
from kgeval.model.output.support import support_metrics

_GRAVEST_FIRST: tuple[ChangeKind, ...] = ("changed", "removed", "added", "reworded", "same")


def counts_of(pairs: Iterable[Pair]) -> dict[ChangeKind, int]:
    counts = Counter(pair.kind for pair in pairs)
    return {kind: counts[kind] for kind in CHANGE_KINDS}


def changes_of(pairs: Iterable[Pair], renamed: Collection[Pair]) -> tuple[Change, ...]:
    """Return the changes that are worth a line of their own, the gravest first."""
    changes = []
    for pair in pairs:
        effects = _effects(pair)
        if effects or (pair.kind != "same" and pair not in renamed):
            changes.append(
                Change(
                    kind=pair.kind,
                    document=pair.either.document,
                    before=_side(pair.before),
                    after=_side(pair.after),
                    reason=pair.reason,
                    effects=effects,
                    near_miss=pair.near_miss,
                )
            )
    return tuple(sorted(changes, key=_order))


def support_change(pairs: Sequence[Pair]) -> SupportChange | None:
    """Return both runs' verdicts, and how far the support rate has moved. A claim counts once in its run."""
    olds = {pair.before for pair in pairs if pair.before}
    news = {pair.after for pair in pairs if pair.after}
    before, after = (Counter[str](each.support.verdict for each in side if each.support) for side in (olds, news))
    if not (before or after):
        return None
    effects = Counter(effect for pair in pairs for effect in _effects(pair))
    summary = SupportChange(
        before=support_metrics(before, is_sample=False),
        after=support_metrics(after, is_sample=False),
        false_added=effects["false_added"],
        true_lost=effects["true_lost"],
        false_gone=effects["false_gone"],
    )
    if summary.before["rate"] is None or summary.after["rate"] is None:
        return summary
    change = round(summary.after["rate"] - summary.before["rate"], 4)
    summary = replace(summary, change=change)

    by_document = grouped(pairs, lambda pair: pair.either.document)
    has_several = len(by_document) > 1
    units = [by_document[slug] for slug in sorted(by_document)] if has_several else [[pair] for pair in pairs]
    interval = paired_interval([_points(unit) for unit in units])
    if interval is None:
        return summary
    # Where every document moves alike the bootstrap sees no spread, so the rule of three gives the least.
    least = 3 / (3 + min(side.total() - side["unverified"] for side in (before, after)))
    low = round(max(-1, min(interval[0] / 100, change - least)), 4)
    high = round(min(1, max(interval[1] / 100, change + least)), 4)
    return replace(summary, low=low, high=high, resampled="documents" if has_several else "claims")


def _points(pairs: Sequence[Pair]) -> Points:
    figures = []
    for side in ({pair.before for pair in pairs}, {pair.after for pair in pairs}):
        supported, flagged = sum(map(_is_supported, side)), sum(map(_is_flagged, side))
        figures += [supported, supported + flagged]
    return Points(*figures)


def _effects(pair: Pair) -> tuple[Effect, ...]:
    is_one_fact = pair.kind in ("same", "reworded")
    was_false, is_false = _is_flagged(pair.before), _is_flagged(pair.after)
    # Where the rules can't tell a rewording from a loss, they don't call it one.
    is_lost = not (is_one_fact or pair.near_miss or _is_supported(pair.after))
    effects: dict[Effect, bool] = {
        "false_added": is_false and not (was_false and is_one_fact),
        "true_lost": _is_supported(pair.before) and is_lost,
        # A false claim in words that the rules can't read is still there.
        "false_gone": was_false and not is_false and (_is_supported(pair.after) or not is_one_fact),
    }
    return tuple(effect for effect in EFFECTS if effects[effect])


def _is_flagged(listed: ListedClaim | None) -> bool:
    return listed is not None and listed.assessed.is_flagged


def _is_supported(listed: ListedClaim | None) -> bool:
    return listed is not None and listed.support is not None and listed.support.verdict == "supported"


def _side(listed: ListedClaim | None) -> ClaimSide | None:
    if listed is None:
        return None
    claim, support = listed.claim, listed.support
    return ClaimSide(
        file=claim.file,
        line=claim.line,
        s=claim.subject.text,
        p=claim.predicate,
        o=claim.object.text,
        support=support.verdict if support else None,
        claim=str(claim),
        reason=support.reason if support else None,
        evidence=support.evidence if support else None,
    )


def _order(change: Change) -> tuple[int, int, str, int]:
    effect = min(map(EFFECTS.index, change.effects), default=len(EFFECTS))
    side = change.after or change.before
    line = side.line if side else None
    return effect, _GRAVEST_FIRST.index(change.kind), change.document, line or 0
