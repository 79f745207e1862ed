"""The page of a diff: its summary, its renames, and each change with both sides and their evidence."""

from collections.abc import Iterator
from pathlib import Path

from kgeval.errors import place
from kgeval.model.output.diff import Change, ClaimSide, Diff, Effect
from kgeval.model.support import as_a_sentence
from kgeval.reports.diff import diff_headline, diff_notes
from kgeval.reports.html.claim_entries import ClaimEntries
from kgeval.reports.html.entries import ClaimEntry, FaultEntry, Listing, Tone
from kgeval.reports.html.headline import Answer, Part
from kgeval.reports.html.templating import render, short_path
from kgeval.reports.plain_text import counted

_EFFECTS: dict[Effect, str] = {
    "false_added": "false added",
    "true_lost": "true lost",
    "false_gone": "false gone",
}
_TONES: dict[Effect, Tone] = {"false_added": "error", "true_lost": "error", "false_gone": "good"}


def render_diff_html(diff: Diff, before: Path, after: Path) -> str:
    claims = ClaimEntries(())
    changes = [_entry(change, claims) for change in diff.changes]
    tally, *notes = diff_notes(diff)
    return render(
        "diff.html",
        before=short_path(before),
        after=short_path(after),
        headline=diff_headline(diff),
        answers=list(_answers(diff, tally)),
        notes=notes,
        renames=diff.renames,
        listing=Listing(faults=changes, claims=claims.entries, documents=[]),
    )


def _answers(diff: Diff, tally: str) -> Iterator[Answer]:
    """Yield the summary. `tally` says how many true facts were lost, and how many false claims came and went."""
    listed = {change.kind for change in diff.changes} - {"same"}
    kinds = (Part(kind, count, {"kind": kind} if kind in listed else None) for kind, count in diff.counts.items())
    differing = diff.counts["changed"] + diff.counts["added"] + diff.counts["removed"]
    short = f"{differing:,} of {counted(sum(diff.counts.values()), 'claim')}, beyond wording."
    more = "A claim that differs only by a rename is not listed: the rename is, once." if diff.renames else ""
    yield Answer("What changed?", short, more, tuple(kinds))

    question, support = "Is it truer to the source?", diff.support
    if support is None:
        yield Answer(question, "Not measured.", "Pass the sources, with --docs or --doc.")
        return
    sizes = {effect: getattr(support, effect) for effect in _EFFECTS}
    effects = (Part(name, sizes[effect], {"effect": name}) for effect, name in _EFFECTS.items())
    yield Answer(question, tally, parts=tuple(effects))


def _entry(change: Change, claims: ClaimEntries) -> FaultEntry:
    sides = {label: side for label, side in (("Before", change.before), ("After", change.after)) if side}
    positions = [claims.add(_claim(label, side), side.evidence) for label, side in sides.items()]
    for position in positions:
        if claims.entries[position].is_flagged:
            claims.mark(position)
    if len(positions) == 2:
        claims.contrast(*positions)
    shown = [*sides.values()][-1]
    is_newly_false = "false_added" in change.effects and shown.reason
    reason = str(shown.reason) if is_newly_false else change.reason
    return FaultEntry(
        verdict=shown.support or "",
        tone=_TONES[change.effects[0]] if change.effects else "plain",
        kind=change.kind,
        effects=tuple(_EFFECTS[effect] for effect in change.effects),
        title=shown.claim,
        message=as_a_sentence(reason) if reason else "",
        documents=(change.document,),
        place=place(shown.file, shown.line),
        flags=("may be in other words",) if change.near_miss else (),
        claims=positions,
    )


def _claim(label: str, side: ClaimSide) -> ClaimEntry:
    return ClaimEntry(
        label=label,
        text=side.claim,
        place=place(side.file, side.line),
        verdict=side.support or "",
        reason=as_a_sentence(side.reason) if side.reason else "",
    )
