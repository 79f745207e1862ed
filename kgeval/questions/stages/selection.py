"""Narrow the candidates down to the items that are asked."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from kgeval.errors import KgevalError, choose_from
from kgeval.model.grouping import grouped
from kgeval.questions.config import SelectSettings
from kgeval.questions.folder.files import read_lines, write_csv, write_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.stages.candidates import Candidate, Funnel, common_filters
from kgeval.questions.stages.saliency import CategoryRelations
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

CARDINALITY_FILE = "relation_cardinality.csv"
CARDINALITY_COLUMNS = ("relation_label", "single_valued", "enough_multi_valued")

_log = logging.getLogger(__name__)


class Selected(Struct, omit_defaults=True, gc=False):
    subject: str
    relation: str
    object: tuple[str, ...]
    category: str
    relation_label: str
    subject_title: str
    object_title: list[str | None]
    subject_label: tuple[str, ...]
    object_label: list[tuple[str, ...] | str]
    cardinality: int
    multi_valued: int
    ended_objects: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.object) == len(self.object_title) == len(self.object_label):
            raise ValueError("object, object_title and object_label differ in length")


def select(workspace: Workspace, common: Funnel | None = None) -> Summary:
    salient = _salient_pairs(workspace.result_of("saliency"))
    common = common or common_filters(workspace)
    known, settings, funnel = workspace.knowledge, workspace.config.select, Funnel(common.items)
    setting = "min_lift" if workspace.config.saliency.measure == "lift" else "threshold"
    kept = (item for item in funnel.items if _is_among(item, salient))
    funnel.keep("salient relations", kept, f"Lower `saliency.{setting}`.")
    if settings.categories:
        _keep_categories(funnel, settings.categories)
    if settings.drop_ended:
        funnel.keep("ended answers", _current(funnel.items), "Turn `select.drop_ended` off.")
    least = settings.min_relation_items_post
    funnel.keep_frequent(f"relations with < {least} items", "relation", least, "select.min_relation_items_post")
    _keep_clear_cardinality(funnel, settings)
    kept = (item for item in funnel.items if all(known.named(each).shown for each in item.objects))
    funnel.keep("unresolvable objects", kept, "Give the objects labels in `triples`, or titles in `title2qid`.")
    multi = _multi_valued(funnel.items)
    if settings.exclude_pairs:
        _exclude(funnel, set(settings.exclude_pairs), common.items)

    with workspace.writing("select") as path:
        write_lines(path, (_selected(item, known) for item in funnel.items))
        _write_tables(workspace.folder, common, funnel, multi, settings)
    message = f"{counted(len(funnel.items), 'item')} selected: {path}"
    return Summary(message, {"selected": len(funnel.items)}, {"common_filters": common.rows, "funnel": funnel.rows})


def _write_tables(
    folder: Path, common: Funnel, funnel: Funnel, multi: dict[str, int], settings: SelectSettings
) -> None:
    flags = ((label, int(not count), int(count >= settings.min_multi_valued)) for label, count in sorted(multi.items()))
    write_csv(folder / CARDINALITY_FILE, CARDINALITY_COLUMNS, flags)
    for name, rows in (("common_filters.csv", common.rows), ("funnel.csv", funnel.rows)):
        write_csv(folder / name, list(rows[0]), (list(row.values()) for row in rows))
    columns = ("category", "relation", "items", "distinct_objects", "top_objects")
    write_csv(folder / "cat_relation_range.csv", columns, _ranges(funnel.items))


def _salient_pairs(path: Path) -> set[tuple[str, str]]:
    pairs: set[tuple[str, str]] = set()
    rows = list(read_lines(path, CategoryRelations, "Run saliency again."))
    if not rows:
        raise KgevalError("holds no category", "Raise `saliency.top_k` if it is low, and run saliency again.", path)
    for row in rows:
        if row.salient_relations is not None:
            pairs.update((row.category, label) for label in row.salient_relations)
        elif row.cat_wise_mapping is not None:
            pairs.update((row.category, label) for label, _ in row.cat_wise_mapping)
        else:
            raise KgevalError(f"has no salient_relations for '{row.category}'", "Run saliency again.", path)
    return pairs


def _is_among(item: Candidate, pairs: set[tuple[str, str]]) -> bool:
    return (item.category, item.relation) in pairs or (item.category, item.pid) in pairs


def _keep_categories(funnel: Funnel, wanted: Sequence[str]) -> None:
    present = sorted({item.category for item in funnel.items})
    for name in wanted:
        if name not in present:
            _log.warning("select.categories: '%s' matches no item. %s", name, choose_from(name, present, "categories"))
    remedy = f"Set `select.categories` to some of: {', '.join(present)}."
    funnel.keep("category whitelist", (item for item in funnel.items if item.category in wanted), remedy)


def _current(items: Sequence[Candidate]) -> Iterator[Candidate]:
    for item in items:
        if objects := tuple(each for each in item.objects if each not in item.ended):
            yield item._replace(objects=objects)


def _multi_valued(items: Sequence[Candidate]) -> dict[str, int]:
    """Return how many items of each relation have several answers."""
    several = Counter(item.relation for item in items if len(item.objects) > 1)
    return {item.relation: several[item.relation] for item in items}


def _keep_clear_cardinality(funnel: Funnel, settings: SelectSettings) -> None:
    if settings.cardinality == "share":
        sizes = Counter((item.category, item.pid) for item in funnel.items)
        several = Counter((item.category, item.pid) for item in funnel.items if len(item.objects) > 1)
        odd = {pair for pair, count in several.items() if count / sizes[pair] <= settings.max_odd_share}
        kept = (item for item in funnel.items if len(item.objects) == 1 or (item.category, item.pid) not in odd)
        remedy = "Lower `select.max_odd_share`."
    else:
        multi, least = _multi_valued(funnel.items), settings.min_multi_valued
        kept = (item for item in funnel.items if not 0 < multi[item.relation] < least)
        remedy = f"Lower `select.min_multi_valued`: it is {least}, and no relation has over {max(multi.values())}."
    funnel.keep("ambiguous cardinality", kept, remedy)


def _exclude(funnel: Funnel, pairs: set[tuple[str, str]], candidates: Sequence[Candidate]) -> None:
    existing = {(item.category, name) for item in candidates for name in (item.relation, item.pid)}
    for category, relation in sorted(pairs - existing):
        _log.warning("select.exclude_pairs: [%s, %s] matches no item.", category, relation)
    kept = (item for item in funnel.items if not _is_among(item, pairs))
    funnel.keep("excluded pairs", kept, "Shorten `select.exclude_pairs`.")


def _ranges(items: Sequence[Candidate]) -> list[tuple[str, str, int, int, str]]:
    rows = []
    for pair, members in sorted(grouped(items, lambda item: (item.category, item.relation)).items()):
        counts = Counter(each for item in members for each in item.objects)
        top = "; ".join(f"{qid} ({count})" for qid, count in counts.most_common(5))
        rows.append((*pair, len(members), len(counts), top))
    return sorted(rows, key=lambda row: row[3])


def _selected(item: Candidate, known: Knowledge) -> Selected:
    subject, objects = known.named(item.subject), [known.named(each) for each in item.objects]
    return Selected(
        item.subject,
        item.pid,
        item.objects,
        item.category,
        item.relation,
        subject.shown or next(title for title, qid in known.subjects.items() if qid == item.subject),
        [each.title for each in objects],
        subject.labels,
        [each.labels or each.title or "" for each in objects],
        len(objects),
        int(len(objects) > 1),
        item.ended,
    )
