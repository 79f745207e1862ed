"""A comparison, for people: in a terminal, or as a pull-request comment."""

from collections.abc import Mapping

from kgeval.model.output.comparison import Comparison, Flip
from kgeval.reports.ci import markdown
from kgeval.reports.plain_text import counted, one_line
from kgeval.reports.terminal.report import SHOWN
from kgeval.reports.terminal.text_table import text_table


def render_comparison(comparison: Comparison, form: str, terminal: bool = False, everything: bool = False) -> str:
    changed = [
        (name, f"{each.before:.1f}", f"{each.after:.1f}", f"{each.change:+.1f}")
        for name, each in comparison.dimensions.items()
    ]
    header = ("dimension", "before", "after", "change")
    groups = {word: [flip for flip in comparison.flips if flip.lost == (word == "Lost")] for word in ("Lost", "Gained")}
    if form == "markdown":
        parts = [
            f"## kgeval: {_headline(comparison)}",
            " ".join(_notes(comparison)),
            markdown.table([header, *changed]),
        ]
        for word, flips in (pair for pair in groups.items() if pair[1]):
            rows = [
                (_name(flip), flip.wanted or "", flip.quote or "", flip.message if flip.lost else "") for flip in flips
            ]
            columns = 4 if word == "Lost" else 3
            table = [row[:columns] for row in (("check", "fact", "source", "now"), *rows)]
            parts += [f"### {word} ({len(flips)})", markdown.table(table)]
        return "\n\n".join(parts) + "\n"
    lines = [_headline(comparison), *_notes(comparison), "", text_table(header, changed, terminal).rstrip("\n")]
    for word, flips in (pair for pair in groups.items() if pair[1]):
        lines += ["", f"{word} ({len(flips)})"]
        for flip in flips[: None if everything else SHOWN]:
            lines.append(f"  {one_line(_name(flip))}  {one_line(flip.wanted or '')}")
            lines += [f'    source: "{one_line(flip.quote, 300)}"'] if flip.quote else []
            lines += [f"    now: {one_line(flip.message, 400)}"] if flip.lost else []
        lines += (
            [f"  … and {len(flips) - SHOWN} more. --all shows them."] if len(flips) > SHOWN and not everything else []
        )
    return "\n".join(lines) + "\n"


def render_systems(first: str, others: Mapping[str, Comparison], form: str, terminal: bool = False) -> str:
    """Each system against the first, best first."""
    sample = next(iter(others.values()))
    shares = [f"{each.before:.1f}" for each in sample.dimensions.values()]
    rows = [[first, f"{sample.score.before:.1f}", "", "", "the reference", *shares]]
    for name, each in others.items():
        shares = [f"{each.dimensions[key].after:.1f}" if key in each.dimensions else "" for key in sample.dimensions]
        rows.append(
            [name, f"{each.score.after:.1f}", f"{each.score.change:+.1f}", _interval(each), each.verdict, *shares]
        )
    header = ("system", "score", "change", "95% interval", "verdict", *sample.dimensions)
    rows.sort(key=lambda row: -float(row[1]))
    return markdown.table([header, *rows]) + "\n" if form == "markdown" else text_table(header, rows, terminal)


def _headline(comparison: Comparison) -> str:
    score = comparison.score
    return f"{comparison.verdict.capitalize()}: {score.before:.1f} → {score.after:.1f} ({score.change:+.1f})"


def _notes(comparison: Comparison) -> list[str]:
    spread = (
        f"The 95% interval of the change is {_interval(comparison)}, over {counted(comparison.documents, 'document')}."
    )
    critical = sum(flip.lost and flip.critical for flip in comparison.flips)
    lost = counted(len(comparison.lost), "check") + " lost" + f" ({critical} critical)" * bool(critical)
    notes = [
        spread if comparison.interval else "One document is too few to tell a change from chance.",
        f"{lost}, {len(comparison.gained)} gained.",
        f"{counted(comparison.unscored, 'unscored check')} left out." * bool(comparison.unscored),
        f"The reports also differ in: {', '.join(comparison.differs)}." * bool(comparison.differs),
    ]
    return list(filter(None, notes))


def _interval(comparison: Comparison) -> str:
    return "{:+.1f} to {:+.1f}".format(*comparison.interval) if comparison.interval else ""


def _name(flip: Flip) -> str:
    return f"{flip.check.document} {flip.check.id} ({flip.check.type}{', critical' * flip.critical})"
