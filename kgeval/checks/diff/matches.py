"""Turn the matcher's alignments between two runs into pairs, once the judge has answered."""

from collections.abc import Iterator, Sequence

from kgeval.align.runs.changes import stance_change
from kgeval.align.runs.meaning import RunAligner, Sought
from kgeval.align.runs.pairing import Pairing
from kgeval.checks.outcomes import with_judged_matches, without_loose_matches
from kgeval.model.alignment import Match
from kgeval.model.judging import Judged
from kgeval.model.listed_claims import ListedClaim


def pair_restated(pairing: Pairing, forward: RunAligner, judged: Judged) -> None:
    """Pair each earlier claim with a later one that states it."""
    for old, new, match in _matches(pairing, forward, judged):
        if pairing.are_free(old, new):
            _pair(pairing, old, new, stance_change(old.claim, new.claim, match.denies_in_words), match)


def pair_implied(pairing: Pairing, forward: RunAligner, backward: RunAligner, judged: Judged) -> None:
    """Pair each later claim with an earlier one that states it. It has changed if it gives less: 1868 for a day."""
    for new, old, match in _matches(pairing, backward, judged):
        if pairing.are_free(old, new):
            change = stance_change(old.claim, new.claim, match.denies_in_words)
            if not (change or match.denies_in_words):
                change = forward.coarser_figure(old, new)
            _pair(pairing, old, new, change, match)


def _pair(pairing: Pairing, old: ListedClaim, new: ListedClaim, change: str | None, match: Match) -> None:
    pairing.add("changed" if change else "reworded", old, new, change or match.reason)


def _matches(pairing: Pairing, aligner: RunAligner, judged: Judged) -> list[tuple[ListedClaim, ListedClaim, Match]]:
    """Return each sought claim with each that states it, the best pairs first. Note near misses in the pairing."""
    decided = [Sought(each.listed, with_judged_matches(each.alignment, judged)) for each in aligner.alignments]
    for listed, alignment in decided:
        if alignment.is_near_miss and alignment.nearest:
            pairing.near_misses[listed] = aligner.offered[alignment.nearest.claim]
    found = list(_credible(decided, aligner))
    return sorted(found, key=lambda each: stance_change(each[0].claim, each[1].claim) is not None)


def _credible(decided: Sequence[Sought], aligner: RunAligner) -> Iterator[tuple[ListedClaim, ListedClaim, Match]]:
    """Yield the matches, those of claims with fewest to choose from first."""
    for listed, alignment in sorted(decided, key=lambda each: len(each.alignment.matches)):
        others = (aligner.offered[match.claim] for match in alignment.matches)
        # Only the very same statement makes a false claim a rewording of one that is not.
        unlike = {each.claim for each in others if each.assessed.is_flagged != listed.assessed.is_flagged}
        for match in without_loose_matches(alignment, unlike).matches:
            yield listed, aligner.offered[match.claim], match
