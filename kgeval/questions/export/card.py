"""The card of an export: where the benchmark came from, and what would make its scores mislead."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
import msgspec

from kgeval.io.syntax.json_text import first_keys
from kgeval.io.syntax.table import read_table
from kgeval.questions.folder import store
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.stages.audit import GUESSABLE_FROM, audit_of
from kgeval.questions.stages.build import Item
from kgeval.reports.plain_text import one_line
from kgeval.version import __version__

TEMPLATES = Path(__file__).parent / "templates"
# By this line, a later export knows that it may replace the folder's files.
MARK = "<!-- Written by `kgeval questions export --to {}`, which replaces this file. -->"

# For each table of the audit: what it counts, and how one of its rows reads.
_WARNINGS = {
    "visible_answers": ("Answers that can be read off their question", "{question} ({as})"),
    "guessable_pairs": (
        f"Pairs of a domain and a relation where one answer fits {GUESSABLE_FROM:.0%} of the questions or more",
        "{category}, {relation}: {answer} fits {baseline:.0%}",
    ),
    "shared_aliases": ("Names that several answers share", "{alias}: {answers}"),
    "short_aliases": ("Aliases of one or two characters", "{alias}, for {name}"),
    "ended_answers": ("Answers that have ended, or lost their rank", "{question} ({answer})"),
}
_FILTERS = {"common_filters.csv": "Before saliency:", "funnel.csv": "In selecting the items:"}


def card(workspace: Workspace, items: Sequence[Item], source: Path, to: str, name: str, commands: list[str]) -> str:
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters |= {"cell": _cell, "number": "{:,}".format}
    audit, is_augmented = audit_of(items, GUESSABLE_FROM), "augmented_gt" in first_keys(source)
    return environment.from_string((TEMPLATES / "card.md").read_text(encoding="utf-8")).render(
        to=to,
        name=name,
        mark=MARK.format(to),
        version=__version__,
        commands=commands,
        items=len(items),
        subjects=len({item.subject for item in items}),
        domains=sorted(Counter(item.category for item in items).items()),
        relations=sorted(Counter(item.relation for item in items).items()),
        sources=_sources(workspace, is_augmented),
        has_snapshot="triples" in workspace.snapshot,
        is_augmented=is_augmented,
        date=store.last_change(workspace.store).date(),
        filters=_filters(workspace.folder),
        settings=_settings(workspace),
        baseline=audit.baseline,
        warnings=[
            (what, len(rows), example.format_map(rows[0]) if rows else "")
            for rows, (what, example) in ((audit.tables[table], words) for table, words in _WARNINGS.items())
        ],
    )


def _sources(workspace: Workspace, is_augmented: bool) -> Iterator[tuple[str, str]]:
    """Yield each source. Files go by their names and hashes: a card is published, and its author's paths are not."""
    config = workspace.config
    yield (
        "Titles and domains",
        f"{len(workspace.corpus):,} titles" + (f" in {Path(config.corpus).name}" if config.corpus else ""),
    )
    if "triples" not in workspace.snapshot:
        yield "Statements and names", f"Wikidata, through {config.endpoint}"
    for key, path in workspace.snapshot.items():
        yield f"Snapshot: {key}", f"{path.name}, SHA-256 {workspace.snapshot_digests[key]}"
    if is_augmented:
        yield "Further answers", f"The articles at {config.wikipedia}, as a language model read them"


def _filters(folder: Path) -> Iterator[tuple[str, list[dict[str, str]]]]:
    for file, title in _FILTERS.items():
        if (folder / file).exists():
            yield title, [dict(cells) for _, cells in read_table(folder / file).rows]


def _settings(workspace: Workspace) -> dict[str, Any]:
    config = workspace.config
    settings: dict[str, Any] = {"answer_kinds": ", ".join(config.answer_kinds)}
    for section, own in (("saliency", config.saliency), ("select", config.select)):
        settings |= {f"{section}.{key}": value for key, value in msgspec.structs.asdict(own).items()}
    blocklist = config.saliency.generic_relations
    settings["saliency.generic_relations"] = blocklist and Path(blocklist).name
    settings |= {"build.n_icl": config.build.n_icl, "build.seed": config.build.seed}
    return {
        key: each if isinstance(each, str) else msgspec.json.encode(each).decode() for key, each in settings.items()
    }


def _cell(value: object) -> str:
    """Return a value as the text of a table's cell, in which no character is markup."""
    return re.sub(r"([\\|`*\[\]<>&~]|\b_|_\b)", r"\\\1", one_line(str(value), 300))
