"""The claims nearest to a gold pattern, each held against it aspect by aspect."""

from collections.abc import Mapping

from kgeval.align.claims.aligner import Aligner
from kgeval.align.claims.entities import Entity
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES
from kgeval.language.values.dates import parse_period
from kgeval.model.alignment import Pattern, patterns_of
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.gold.claims import Item
from kgeval.model.output.explanation import Nearby
from kgeval.model.periods import Period, valid_span
from kgeval.model.terms import Term

_SHOWN = 3


def nearby_claims(aligner: Aligner, assessed: Mapping[Claim, AssessedClaim], item: Item) -> tuple[Nearby, ...]:
    when = parse_period(getattr(item, "at", None) or getattr(item, "valid_from", None) or "")
    found = (
        each
        for pattern in reversed(patterns_of(item))
        if not pattern.text
        for each in _nearest(aligner, assessed, pattern, when)
    )
    return tuple({each.claim: each for each in found}.values())


def _nearest(
    aligner: Aligner, assessed: Mapping[Claim, AssessedClaim], pattern: Pattern, when: Period | None
) -> list[Nearby]:
    subject, value = (aligner.entities[end] if end else None for end in (pattern.s, pattern.o))
    readings = dict.fromkeys(aligner.with_the_ends(pattern))
    for entity, turn in ((subject, False), (value, True)):
        readings |= dict.fromkeys(
            (claim, is_object != turn) for claim, is_object in (aligner.touching(entity) if entity else ())
        )
    found = []
    for claim, backwards in readings:
        verdict = aligner.verdict(claim, pattern, backwards)
        first, second = (claim.object, claim.subject) if backwards else (claim.subject, claim.object)
        aspects = {
            "name": _end(aligner, first, subject),
            "predicate": (verdict.match in ACCEPTED_MATCHES | {"reversed"}, verdict.reason),
            "direction": (verdict.match != "reversed", "its ends are swapped" if backwards else "as in the gold"),
            "value": _end(aligner, second, value),
            "time": _time(assessed[claim], when),
            "anchor": _anchor(assessed[claim]),
        }
        notes = {" (a hypothesis)": claim.hypothesis, " (one of a grid of guesses)": assessed[claim].guessed}
        flags = "".join(note for note, applies in notes.items() if applies)
        found.append(Nearby(f"{claim}{flags}", claim.file, claim.line, aspects))

    def closeness(each: Nearby) -> int:
        return sum(each.aspects[name][0] for name in ("name", "predicate", "value"))

    ranked = sorted(found, key=closeness, reverse=True)
    return [each for each in ranked[:_SHOWN] if closeness(each) >= min(2, closeness(ranked[0]))]


def _end(aligner: Aligner, term: Term, entity: Entity | None) -> tuple[bool, str]:
    if entity is None:
        return True, "the gold leaves it open"
    fit = aligner.resolution.fit(term, entity)
    return (True, f"{term} is {entity.label}: {fit.reason}") if fit else (False, aligner.why_not(term, entity))


def _time(assessed: AssessedClaim, when: Period | None) -> tuple[bool, str]:
    first, last = assessed.claim.valid_from, assessed.claim.valid_to
    if not (first or last):
        return True, "undated, so it always holds"
    start, end = valid_span(first, last)
    span = " ".join(f"{word} {bound}" for word, bound in (("from", first), ("until", last)) if bound)
    return when is None or (start < when.end and when.start < end), span + (f"; the gold has {when}" if when else "")


def _anchor(assessed: AssessedClaim) -> tuple[bool, str]:
    anchor, quote = assessed.anchor, assessed.claim.quote
    said = (
        anchor.status.replace("_", " ")
        + (f': "{quote}"' if quote else "")
        + (f"; {anchor.note}" if anchor.note else "")
    )
    return anchor.status != "not_found", said
