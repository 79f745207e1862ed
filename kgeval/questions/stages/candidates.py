"""The table of candidate items, one for each subject and property, and the filters that all stages share."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from sys import intern
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import read_table
from kgeval.io.text import read_text
from kgeval.questions.config import BUNDLED, DATA
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge, Statement
from kgeval.questions.name_keys import tidy
from kgeval.questions.values import NO_VALUE
from kgeval.reports.plain_text import counted

_log = logging.getLogger(__name__)


class Candidate(NamedTuple):
    subject: str
    pid: str
    objects: tuple[str, ...]
    category: str
    relation: str
    # Answers that have ended or are outranked. One that has only ended is among the objects too.
    ended: tuple[str, ...] = ()


class Funnel:
    """The candidates that are left, and a row of counts for each filter."""

    def __init__(self, items: list[Candidate], stage: str = "input") -> None:
        self.items = items
        self.rows: list[dict[str, str | int]] = []
        self.keep(stage, items, "")

    def keep(self, stage: str, kept: Iterable[Candidate], remedy: str) -> None:
        items, before = list(kept), len(self.items)
        if not items:
            raise KgevalError(f"the filter '{stage}' dropped all of the {before:,} items that reached it", remedy)
        self.items = items
        self.rows.append(
            {
                "stage": stage,
                "items": len(items),
                "dropped": before - len(items),
                "subjects": len({item.subject for item in items}),
                "relations": len({item.relation for item in items}),
                "categories": len({item.category for item in items}),
                "triples": sum(len(item.objects) for item in items),
            }
        )

    def keep_frequent(self, stage: str, field: str, least: int, setting: str) -> None:
        column = Candidate._fields.index(field)
        counts = Counter(item[column] for item in self.items)
        remedy = f"Lower `{setting}`: it is {least}, and the largest {field} has {max(counts.values())} items."
        self.keep(stage, (item for item in self.items if counts[item[column]] >= least), remedy)


def common_filters(workspace: Workspace) -> Funnel:
    known, settings = workspace.knowledge, workspace.config.saliency
    categories = {
        known.subjects[each.title]: each.category for each in workspace.corpus if each.title in known.subjects
    }
    if absent := [each.title for each in workspace.corpus if each.title not in known.subjects]:
        if not categories:
            problem = f"no title of the corpus, such as '{absent[0]}', is a subject in the store"
            remedy = "Titles must be exact. Run collect, or check `title2qid`."
            raise KgevalError(problem, remedy, workspace.config.corpus)
        count = counted(len(absent), "title")
        _log.warning("The store lacks %s of the corpus, such as '%s'; collect says why.", count, absent[0])
    items = [
        item
        for subject in sorted(categories)
        for item in _candidates(subject, categories[subject], known.statements[subject], known)
    ]
    if not items:
        raise KgevalError("no subject of the corpus has a statement", "Check the corpus, and run collect.")
    funnel = Funnel(items, "subjects of the corpus")
    funnel.keep("unlabelled properties", (item for item in items if item.relation), "Check `pid2label`.")
    if "none" in workspace.config.answer_kinds:
        answered = {item.pid for item in funnel.items if item.objects != (NO_VALUE,)}
        kept = (item for item in funnel.items if item.pid in answered)
        funnel.keep("relations with only empty answers", kept, "Add to `answer_kinds`, and run collect.")
    least = settings.min_category_items
    funnel.keep_frequent(f"categories with < {least} items", "category", least, "saliency.min_category_items")
    least = settings.min_relation_items
    funnel.keep_frequent(f"relations with < {least} items", "relation", least, "saliency.min_relation_items")
    blocked = _blocklist(settings.generic_relations, known)
    kept = (item for item in funnel.items if item.relation not in blocked and item.pid not in blocked)
    funnel.keep("generic relations", kept, "Shorten `saliency.generic_relations`, or lower `min_relation_items`.")
    return funnel


def _candidates(subject: str, category: str, statements: list[Statement], known: Knowledge) -> Iterator[Candidate]:
    for pid, group in groupby(statements, lambda statement: statement.pid):
        said = _consistent(list(group))
        current = {each.object for each in said if each.best and not each.ended}
        if objects := tuple(dict.fromkeys(each.object for each in said if each.best)):
            ended = tuple(dict.fromkeys(each.object for each in said if each.object not in current))
            # Interned, since every filter groups by these.
            yield Candidate(subject, intern(pid), objects, intern(category), known.named(pid).shown or "", ended)


def _consistent(said: list[Statement]) -> list[Statement]:
    """Return the statements with "no value" only if it holds now and no value does. No value is then among the best."""
    valued = [each for each in said if each.object != NO_VALUE]
    if len(valued) == len(said):
        return said
    if {each.object for each in said if each.best and not each.ended} != {NO_VALUE}:
        return valued
    return [Statement(said[0].pid, NO_VALUE), *(each._replace(best=False) for each in valued)]


def _blocklist(path: str | None, known: Knowledge) -> set[str]:
    """Return the labels and property ids that are too generic to ask about."""
    if path is None:
        return set()
    if path != BUNDLED:
        return _own_blocklist(Path(path), known)
    rows = read_table(DATA / "generic_relations.csv", "pid", "label").rows
    labels = {cells["pid"]: cells["label"] for _, cells in rows}
    if known.revisions:
        return {*labels, *labels.values()}
    # A snapshot has to give MUSART's funnel, and MUSART blocks by label alone.
    for pid, label in labels.items():
        if (now := known.named(pid).shown) and now not in labels.values():
            advice = "To block it, list its id in a file named by `saliency.generic_relations`."
            _log.warning("%s is '%s' here, so the blocklist's '%s' misses it. %s", pid, now, label, advice)
    return set(labels.values())


def _own_blocklist(path: Path, known: Knowledge) -> set[str]:
    blocked = {line for line in map(tidy, read_text(path).split("\n")) if line and not line.startswith("#")}
    pids = {statement.pid for each in known.statements.values() for statement in each}
    if idle := sorted(blocked - pids - {known.named(pid).shown for pid in pids}):
        lines = counted(len(idle), "line")
        _log.warning("%s: no relation here has the label or id on %s: %s.", path, lines, "; ".join(idle[:5]))
    return blocked
