"""A comparison, for people: in a terminal, or as a pull-request comment."""

from collections.abc import Iterator, Mapping

from kgeval.model.grouping import grouped
from kgeval.model.output.comparison import SCORER_CHANGED, Comparison, Flip
from kgeval.reports.ci import markdown
from kgeval.reports.plain_text import counted, one_line
from kgeval.reports.terminal.report import SHOWN
from kgeval.reports.terminal.text_table import text_table


def render_comparison(comparison: Comparison, form: str, terminal: bool = False, everything: bool = False) -> str:
    rows: list[tuple[str, ...]] = [("dimension", "before", "after", "change")]
    for name, each in comparison.dimensions.items():
        rows.append((name, f"{each.before:.1f}", f"{each.after:.1f}", f"{each.change:+.1f}"))
    # The lost flips come first.
    groups = grouped(comparison.flips, lambda flip: "Lost" if flip.lost else "Gained")
    if form == "markdown":
        parts = [f"## kgeval: {_headline(comparison)}", " ".join(_notes(comparison)), markdown.table(rows)]
        for word, flips in groups.items():
            cells = [(_name(flip), flip.wanted or "", flip.quote or "", flip.message) for flip in flips]
            columns = 4 if word == "Lost" else 3
            table = [row[:columns] for row in (("check", "fact", "source", "now"), *cells)]
            parts += [f"### {word} ({len(flips)})", markdown.table(table)]
        return "\n\n".join(parts) + "\n"
    lines = [_headline(comparison), *_notes(comparison), "", text_table(rows[0], rows[1:], terminal).rstrip("\n")]
    for word, flips in groups.items():
        lines += ["", f"{word} ({len(flips)})", *_flip_lines(flips, None if everything else SHOWN)]
    return "\n".join(lines) + "\n"


def _flip_lines(flips: list[Flip], limit: int | None) -> Iterator[str]:
    for flip in flips[:limit]:
        yield f"  {one_line(_name(flip))}  {one_line(flip.wanted or '')}"
        if flip.quote:
            yield f'    source: "{one_line(flip.quote, 300)}"'
        if flip.lost:
            yield f"    now: {one_line(flip.message, 400)}"
    if limit and len(flips) > limit:
        yield f"  … and {len(flips) - limit} more. --all shows them."


def render_systems(first: str, others: Mapping[str, Comparison], form: str, terminal: bool = False) -> str:
    """Return a table of each system against the first, best first."""
    sample = next(iter(others.values()))
    shares = [f"{each.before:.1f}" for each in sample.dimensions.values()]
    rows = [[first, f"{sample.score.before:.1f}", "", "", "the reference", *shares]]
    for name, each in others.items():
        shares = [f"{each.dimensions[key].after:.1f}" if key in each.dimensions else "" for key in sample.dimensions]
        scores = (f"{each.score.after:.1f}", f"{each.score.change:+.1f}")
        rows.append([name, *scores, _interval(each), each.verdict, *shares])
    header = ("system", "score", "change", "95% interval", "verdict", *sample.dimensions)
    rows.sort(key=lambda row: -float(row[1]))
    return markdown.table([header, *rows]) + "\n" if form == "markdown" else text_table(header, rows, terminal)


def _headline(comparison: Comparison) -> str:
    score = comparison.score
    return f"{comparison.verdict.capitalize()}: {score.before:.1f} → {score.after:.1f} ({score.change:+.1f})"


def _notes(comparison: Comparison) -> Iterator[str]:
    if comparison.interval:
        documents = counted(comparison.documents, "document")
        yield f"The 95% interval of the change is {_interval(comparison)}, over {documents}."
    else:
        yield "One document is too few to tell a change from chance."
    critical = sum(flip.lost and flip.critical for flip in comparison.flips)
    of_which = f" ({critical} critical)" if critical else ""
    yield f"{counted(len(comparison.lost), 'check')} lost{of_which}, {len(comparison.gained)} gained."
    if comparison.unscored:
        yield f"{counted(comparison.unscored, 'unscored check')} left out."
    if "scorer" in comparison.differs:
        yield SCORER_CHANGED.format(*comparison.differs["scorer"])
    elif comparison.differs:
        yield f"The reports also differ in: {', '.join(comparison.differs)}."


def _interval(comparison: Comparison) -> str:
    return "{:+.1f} to {:+.1f}".format(*comparison.interval) if comparison.interval else ""


def _name(flip: Flip) -> str:
    return f"{flip.check.document} {flip.check.id} ({flip.check.type}{', critical' if flip.critical else ''})"
