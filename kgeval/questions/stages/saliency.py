"""Which relations are typical of each category."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from operator import itemgetter

from msgspec import Struct

from kgeval.questions.config import SaliencySettings
from kgeval.questions.folder.files import write_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.stages.candidates import Candidate, Funnel, common_filters
from kgeval.questions.stages.pagerank import category_scores, count_items, layer_mass
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

Scores = list[tuple[str, float]]

_log = logging.getLogger(__name__)


class CategoryRelations(Struct, omit_defaults=True):
    category: str
    relations: Scores | None = None
    relation_posterior: Scores | None = None
    salient_relations: list[str] | None = None
    relation_lift: Scores | None = None
    # In older files, in place of salient_relations.
    cat_wise_mapping: Scores | None = None


def saliency(workspace: Workspace, common: Funnel | None = None) -> Summary:
    rows = salient_relations((common or common_filters(workspace)).items, workspace.config.saliency)
    with workspace.writing("saliency") as path:
        write_lines(path, rows)
    if barren := [row.category for row in rows if not row.salient_relations]:
        _log.warning("Nothing is salient for %s. `saliency.measure: lift` allows for size.", ", ".join(barren))
    pairs = sum(len(row.salient_relations or ()) for row in rows)
    message = f"{counted(pairs, 'salient pair')} in {counted(len(rows) - len(barren), 'domain')}: {path}"
    return Summary(message, {"salient_pairs": pairs})


def salient_relations(items: Sequence[Candidate], settings: SaliencySettings) -> list[CategoryRelations]:
    counts, labels, sizes = count_items(items)
    rows = []
    for category, scores in sorted(_listed(items, counts, settings).items()):
        ranked = _descending(scores)
        shares = {pid: counts[pid].get(category, 0) / sizes[category] for pid, _ in ranked}
        weight = sum(score * shares[pid] for pid, score in ranked)
        posterior = [(pid, round(score * shares[pid] / weight, 4) if weight else 0.0) for pid, score in ranked]
        row = CategoryRelations(
            category,
            [(labels[pid], score) for pid, score in ranked],
            [(labels[pid], value) for pid, value in _descending(posterior)],
            [labels[pid] for pid, score in ranked if score > settings.threshold],
        )
        if settings.measure == "lift":
            lifts = {pid: share * len(items) / sum(counts[pid].values()) for pid, share in shares.items() if share}
            row.relation_lift = _descending([(labels[pid], round(lift, 4)) for pid, lift in lifts.items()])
            row.salient_relations = [label for label, lift in row.relation_lift if lift >= settings.min_lift]
        rows.append(row)
    return rows


def _listed(
    items: Sequence[Candidate], counts: dict[str, dict[str, int]], settings: SaliencySettings
) -> dict[str, Scores]:
    """Return, for each category, the properties that have it among their `top_k` nodes, of any kind."""
    mass, listed = layer_mass(settings), defaultdict(list)
    categories = {category for each in counts.values() for category in each}
    # A relation that reaches few nodes has its list filled with those that it does not reach, by name.
    small = {pid: {pid, *each} for pid, each in counts.items() if sum(each.values()) < settings.top_k}
    nodes = sorted({*counts, *categories, *(item.subject for item in items)}) if small else []
    for item in items:
        if item.pid in small:
            small[item.pid].add(item.subject)
    for pid, each in counts.items():
        subjects = sum(each.values())
        ranked = _descending(sorted(category_scores(each, mass).items()))
        for place, (category, score) in enumerate(ranked):
            ahead = place
            if mass.seed > score:
                ahead += 1
            if mass.subjects / subjects > score:
                ahead += subjects
            if ahead < settings.top_k or settings.measure == "lift":
                listed[category].append((pid, round(score, 4)))
        if pid in small:
            unreached = (name for name in nodes if name not in small[pid])
            for name in islice(unreached, max(0, settings.top_k - len(small[pid]))):
                if name in categories:
                    listed[name].append((pid, 0.0))
    return listed


def _descending(scores: Scores) -> Scores:
    return sorted(scores, key=itemgetter(1), reverse=True)
