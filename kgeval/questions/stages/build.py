"""Turn the selected items into questions, with their gold and exemplars."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import read_table
from kgeval.model.grouping import grouped
from kgeval.questions.folder.files import read_lines, write_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.stages.candidates import common_filters
from kgeval.questions.stages.exemplars import Exemplars, shown_answers
from kgeval.questions.stages.saliency import saliency
from kgeval.questions.stages.selection import CARDINALITY_COLUMNS, CARDINALITY_FILE, Selected, select
from kgeval.questions.stages.templates import SUBJECT, Relation, templates_for
from kgeval.questions.summary import Summary, combined
from kgeval.questions.values import NO_VALUE
from kgeval.reports.plain_text import counted, spreadsheet_text

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Item(Struct, omit_defaults=True, gc=False):
    subject: str
    object: tuple[str, ...]
    subject_title: str
    category: str
    relation: str
    question: str
    icl_examples: str
    ground_truth: dict[str, list[str]]
    # MUSART's own files have none of these.
    id: str = ""
    pid: str = ""
    ended_answers: dict[str, list[str]] = {}
    popularity: float | None = None


def run(workspace: Workspace) -> Summary:
    common = common_filters(workspace)
    return combined(saliency(workspace, common), select(workspace, common), build(workspace))


def build(workspace: Workspace) -> Summary:
    selected = _read_result(workspace, "select", Selected)
    templates = templates_for(_relations(selected), workspace.config.build, workspace.templates)

    def question(item: Selected) -> str:
        return templates[item.relation].replace(SUBJECT, item.subject_title)

    exemplars, known = _exemplars(workspace, selected, question), workspace.knowledge
    popularity = _popularity(workspace)
    items = (
        _item(item, question(item), exemplars[item.category, item.relation_label].block_for(item), known, popularity)
        for item in selected
    )
    with workspace.writing("build") as path:
        write_lines(path, items)
    message = f"{counted(len(selected), 'question')} on {counted(len(templates), 'relation')}: {path}"
    return Summary(message, {"items": len(selected), "relations": len(templates)})


def read_items(workspace: Workspace) -> list[Item]:
    return _read_result(workspace, "build", Item)


def _read_result(workspace: Workspace, stage: str, schema: type[T]) -> list[T]:
    path, remedy = workspace.result_of(stage), f"Run {stage} again."
    if rows := list(read_lines(path, schema, remedy)):
        return rows
    raise KgevalError("holds no item", remedy, path)


def _relations(selected: Sequence[Selected]) -> list[Relation]:
    relations: dict[str, Relation] = {}
    for item in selected:
        examples = relations.setdefault(item.relation, Relation(item.relation, item.relation_label, [])).examples
        if len(examples) < 3:
            examples.append(f"{item.subject_title}: {'; '.join(shown_answers(item)[:3])}")
    return list(relations.values())


def _exemplars(
    workspace: Workspace, selected: Sequence[Selected], question: Callable[[Selected], str]
) -> dict[tuple[str, str], Exemplars]:
    settings, by_share = workspace.config.build, workspace.config.select.cardinality == "share"
    single, several = _cardinalities(workspace.folder / CARDINALITY_FILE, {item.relation_label for item in selected})
    exemplars = {}
    for (category, label), items in grouped(selected, lambda item: (item.category, item.relation_label)).items():
        pool = items if by_share or label in single or label in several else []
        several_only = not by_share and label in several and label not in single
        exemplars[category, label] = Exemplars(pool, question, settings, several_only)
    if short := sorted(pair for pair, each in exemplars.items() if len(each.chosen) < settings.n_icl):
        listed = ", ".join(" / ".join(pair) for pair in short[:3]) + (" and more" if len(short) > 3 else "")
        pairs = counted(len(short), "pair")
        _log.warning("Fewer than %d exemplars were found for %s: %s.", settings.n_icl, pairs, listed)
    return exemplars


def _cardinalities(path: Path, labels: set[str]) -> tuple[set[str], set[str]]:
    """Return the relations that are single-valued, and those with enough items that are not."""
    remedy = "Run select again."
    try:
        table = read_table(path, *CARDINALITY_COLUMNS)
    except KgevalError as error:
        raise KgevalError(error.problem, remedy, path, error.line) from None
    rows = {spreadsheet_text(cells["relation_label"]): cells for _, cells in table.rows}
    single, several = set[str](), set[str]()
    for label in sorted(labels):
        for column, found in zip(CARDINALITY_COLUMNS[1:], (single, several), strict=True):
            flag = rows.get(spreadsheet_text(label), {}).get(column)
            if flag not in ("0", "1"):
                raise KgevalError(f"has no {column} for '{label}'", remedy, path)
            if flag == "1":
                found.add(label)
    return single, several


def _popularity(workspace: Workspace) -> Mapping[str, float]:
    """Return each subject's popularity: the corpus's figures if it has any, and else the numbers of sitelinks."""
    known = workspace.knowledge
    listed = (each for each in workspace.corpus if each.title in known.subjects)
    own = {known.subjects[each.title]: each.popularity for each in listed if each.popularity is not None}
    return own or known.sitelinks


def _item(item: Selected, question: str, examples: str, known: Knowledge, popularity: Mapping[str, float]) -> Item:
    objects = tuple(key for key in item.object if key != NO_VALUE)
    return Item(
        item.subject,
        objects,
        item.subject_title,
        item.category,
        item.relation_label,
        question,
        examples,
        {qid: known.named(qid).forms for qid in objects},
        f"{item.subject}-{item.relation}",
        item.relation,
        {qid: forms for qid in item.ended_objects if (forms := known.named(qid).forms)},
        popularity.get(item.subject),
    )
