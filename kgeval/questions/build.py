"""Turn the selected items into questions, with their gold and exemplars."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.formats.table import read_table
from kgeval.questions.candidates import common_filters
from kgeval.questions.exemplars import Exemplars, shown_answers
from kgeval.questions.files import read_lines, write_lines
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.project import Project
from kgeval.questions.saliency import saliency
from kgeval.questions.selection import CARDINALITY_COLUMNS, CARDINALITY_FILE, Selected, select
from kgeval.questions.summary import Summary
from kgeval.questions.templates import SUBJECT, Relation, templates_for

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


def run(project: Project) -> Summary:
    common = common_filters(project)
    return saliency(project, common) + select(project, common) + build(project)


def build(project: Project) -> Summary:
    selected = list(read_lines(project.result_of("select"), Selected, "Run select again."))
    if not selected:
        raise KgevalError("holds no item", "Run select again.", project.output("select"))
    templates = templates_for(_relations(selected), project.config.build, project.folder)

    def question(item: Selected) -> str:
        return templates[item.relation].replace(SUBJECT, item.subject_title)

    exemplars, known = _exemplars(project, selected, question), project.knowledge
    items = (
        _item(item, question(item), exemplars[item.category, item.relation_label].block_for(item), known)
        for item in selected
    )
    write_lines(project.output("build"), items)
    project.finished("build")
    message = f"{len(selected):,} questions on {len(templates):,} relations: {project.output('build')}"
    return Summary(message, {"items": len(selected), "relations": len(templates)})


def read_items(project: Project) -> list[Item]:
    return list(read_lines(project.result_of("build"), Item, "Run build again."))


def _relations(selected: Sequence[Selected]) -> list[Relation]:
    relations: dict[str, Relation] = {}
    for item in selected:
        examples = relations.setdefault(item.relation, Relation(item.relation, item.relation_label, [])).examples
        if len(examples) < 3:
            examples.append(f"{item.subject_title}: {'; '.join(shown_answers(item)[:3])}")
    return list(relations.values())


def _exemplars(
    project: Project, selected: Sequence[Selected], question: Callable[[Selected], str]
) -> dict[tuple[str, str], Exemplars]:
    settings, by_share = project.config.build, project.config.select.cardinality == "share"
    rows = [row.cells for row in read_table(project.folder / CARDINALITY_FILE, *CARDINALITY_COLUMNS).rows]
    single, several = ({row["relation_label"] for row in rows if row[flag] == "1"} for flag in CARDINALITY_COLUMNS[1:])
    pairs = defaultdict(list)
    for item in selected:
        pairs[item.category, item.relation_label].append(item)
    exemplars = {}
    for (category, label), items in pairs.items():
        pool = items if by_share or label in single or label in several else []
        several_only = not by_share and label in several and label not in single
        exemplars[category, label] = Exemplars(pool, question, settings, several_only)
    if short := sorted(pair for pair, each in exemplars.items() if len(each.chosen) < settings.n_icl):
        listed = ", ".join(" / ".join(pair) for pair in short[:3])
        _log.warning("%d pairs have fewer than %d exemplars, such as %s.", len(short), settings.n_icl, listed)
    return exemplars


def _item(item: Selected, question: str, examples: str, known: Knowledge) -> Item:
    return Item(
        item.subject,
        item.object,
        item.subject_title,
        item.category,
        item.relation_label,
        question,
        examples,
        {qid: known.named(qid).forms for qid in item.object},
        f"{item.subject}-{item.relation}",
        item.relation,
        {qid: forms for qid in item.ended_objects if (forms := known.named(qid).forms)},
    )
