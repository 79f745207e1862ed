"""A diff, for people: in a terminal, or as a pull-request comment."""

from collections.abc import Iterator, Sequence

from kgeval.errors import place
from kgeval.model.grouping import grouped
from kgeval.model.output.diff import Change, ClaimSide, Diff, Rename, SupportChange
from kgeval.reports.ci import markdown
from kgeval.reports.plain_text import counted, one_line
from kgeval.reports.terminal.report import SHOWN

TITLES = {
    "false_added": "False claims added",
    "true_lost": "True facts lost",
    "false_gone": "False claims gone",
    "changed": "Changed",
    "removed": "Removed",
    "added": "Added",
    "reworded": "Reworded",
}
_NAMED = 10


def diff_headline(diff: Diff) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in diff.counts.items())


def diff_notes(diff: Diff) -> Iterator[str]:
    """Yield what the counts come to, and what they leave out."""
    if diff.support:
        yield from _support_notes(diff.support)
        if both := sum(len(change.effects) > 1 for change in diff.changes):
            yield f"Of those, {counted(both, 'change')} counted twice, and listed once."
    else:
        yield "Which of these are true was not measured: pass the sources, with --docs or --doc."
    near_misses = sum(change.near_miss for change in diff.changes)
    if near_misses:
        yield f"Of the changes, {near_misses:,} may be only in other words: pass --judge local to decide them."
    for side, slugs in (("before", diff.documents.only_before), ("after", diff.documents.only_after)):
        if slugs:
            more = f", and {len(slugs) - _NAMED:,} more" if len(slugs) > _NAMED else ""
            yield f"{counted(len(slugs), 'document')} only {side}: {', '.join(slugs[:_NAMED])}{more}."
    for slug, reason in list(diff.documents.unanswered.items())[:_NAMED]:
        yield f"{slug} is not compared, since {reason}."
    if diff.unjudged:
        yield f"The judge gave no verdict on {counted(diff.unjudged, 'question')}."
    yield from diff.warnings[:_NAMED]


def sections_of(diff: Diff) -> dict[str, list[Change]]:
    """Return the changes under their titles. Each stands once, under its gravest effect or else its kind."""
    return grouped(diff.changes, lambda change: TITLES[change.effects[0] if change.effects else change.kind])


def render_diff(diff: Diff, everything: bool = False) -> str:
    limit = None if everything else SHOWN
    lines = [diff_headline(diff), *map(one_line, diff_notes(diff))]
    if diff.renames:
        lines += ["", f"Renamed throughout ({len(diff.renames):,})"]
        lines += (f"  {'  '.join(map(one_line, _rename_cells(each)))}" for each in diff.renames[:limit])
        lines += _more(diff.renames, limit)
    for title, changes in sections_of(diff).items():
        lines += ["", f"{title} ({len(changes):,})"]
        for change in changes[:limit]:
            lines += _change_lines(change)
        lines += _more(changes, limit)
    return "\n".join(lines) + "\n"


def render_diff_markdown(diff: Diff) -> str:
    parts = [f"## kgeval diff: {diff_headline(diff)}", *map(markdown.escaped, diff_notes(diff))]
    if diff.renames:
        rows = [_rename_cells(each) for each in diff.renames]
        parts += ["### Renamed throughout", markdown.table([("part", "names", "claims"), *rows], SHOWN)]
    for title, changes in sections_of(diff).items():
        cells = [(each.document, _said(each.before), _said(each.after), _why(each)) for each in changes]
        parts += [
            f"### {title} ({len(changes):,})",
            markdown.table([("document", "before", "after", "why"), *cells], SHOWN),
        ]
    return "\n\n".join(parts) + "\n"


def _support_notes(support: SupportChange) -> Iterator[str]:
    if support.before["rate"] is None and support.after["rate"] is None:
        yield "Which of these are true was not measured: every claim is unverified. --judge decides them."
        return
    yield (
        f"{counted(support.true_lost, 'true fact')} lost, {counted(support.false_added, 'false claim')} added, "
        f"{counted(support.false_gone, 'false claim')} gone."
    )
    if support.change is not None:
        rates = f"{support.before['rate']:.1%} → {support.after['rate']:.1%}"
        said = f"Support rate {rates} ({100 * support.change:+.1f} points"
        if support.low is not None and support.high is not None:
            said += f"; {100 * support.low:+.1f} to {100 * support.high:+.1f} at 95%, over {support.resampled}"
        yield f"{said})."
    unverified = support.before["unverified"], support.after["unverified"]
    if any(unverified):
        yield "Those figures leave out the unverified claims: {:,} before and {:,} after.".format(*unverified)


def _rename_cells(rename: Rename) -> tuple[str, str, str]:
    doubt = ", counted as changed" if rename.kind == "changed" else ""
    return rename.part, f"{rename.before} → {rename.after}", f"{counted(rename.count, 'claim')}{doubt}"


def _change_lines(change: Change) -> Iterator[str]:
    yield f"  {one_line(change.document)}  {change.kind}"
    for sign, side in (("-", change.before), ("+", change.after)):
        if side:
            yield f"    {sign} {one_line(_said(side), 400)}  {one_line(place(side.file, side.line))}"
    if why := _why(change):
        yield f"      {one_line(why, 400)}"
    shown = change.after or change.before
    if change.effects and shown and shown.evidence:
        yield f"      “{one_line(shown.evidence.text, 300)}”"


def _said(side: ClaimSide | None) -> str:
    if side is None:
        return ""
    return f"{side.claim} ({side.support})" if side.support else side.claim


def _why(change: Change) -> str:
    if "false_added" in change.effects and change.after and change.after.reason:
        return change.after.reason
    return change.reason


def _more(items: Sequence[object], limit: int | None) -> list[str]:
    if limit is None or len(items) <= limit:
        return []
    return [f"  … and {len(items) - limit:,} more. --all shows them."]
