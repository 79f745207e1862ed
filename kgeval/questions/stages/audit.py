"""What would make a benchmark's scores mislead, found before any model runs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from kgeval.model.grouping import grouped
from kgeval.questions.folder.files import write_json
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.name_keys import name_key
from kgeval.questions.stages.build import Item, read_items
from kgeval.questions.summary import Summary
from kgeval.questions.values import NO_VALUE, kind_of, value_of
from kgeval.reports.plain_text import counted

GUESSABLE_FROM = 0.5

_SHORT = 2

Row = dict[str, Any]


class Audit(NamedTuple):
    tables: dict[str, list[Row]]
    # The commonest answer of each category and relation, and the share of all items that those fit.
    baselines: list[Row]
    baseline: float


def audit_of(items: Sequence[Item], guessable_from: float) -> Audit:
    forms = {qid: names for item in items for qid, names in (item.ended_answers | item.ground_truth).items()}
    entities = {qid: names for qid, names in forms.items() if kind_of(qid) == "entity"}
    baselines = _baselines(items, forms | {NO_VALUE: [value_of(NO_VALUE).text]})
    baselines.sort(key=lambda row: -row["baseline"])
    tables = {
        "visible_answers": list(_visible(items)),
        "guessable_pairs": [row for row in baselines if row["baseline"] >= guessable_from],
        "shared_aliases": list(_shared(entities)),
        "short_aliases": [
            {"answer": qid, "name": names[-1], "alias": name}
            for qid, names in sorted(entities.items())
            for name in dict.fromkeys(names)
            if len(name_key(name)) <= _SHORT and (name.isascii() or not name_key(name))
        ],
        "ended_answers": [row for item in items for row in _ended(item)],
    }
    return Audit(tables, baselines, round(sum(row["hits"] for row in baselines) / len(items), 4))


def audit(workspace: Workspace, guessable_from: float) -> Summary:
    items = read_items(workspace)
    tables, baselines, baseline = audit_of(items, guessable_from)
    counts = {name: len(rows) for name, rows in tables.items()}
    path = workspace.folder / "audit.json"
    write_json(path, {**tables, "baselines": baselines})
    found = ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts.items())
    message = (
        f"{counted(len(items), 'item')}: {found}.\n"
        f"Each pair's commonest answer is among the gold of {baseline:.1%} of them. All rows are in {path}."
    )
    return Summary(message, {"items": len(items), **counts, "baseline": baseline}, tables)


def _id(item: Item) -> str:
    return item.id or f"{item.subject}-{item.relation}"


def _shown(qid: str, names: Sequence[str]) -> str:
    return names[-1] if names else qid


def _ended(item: Item) -> Iterator[Row]:
    for qid, names in item.ended_answers.items():
        in_gold = qid in item.ground_truth
        yield {"item": _id(item), "question": item.question, "answer": _shown(qid, names), "in_gold": in_gold}


def _visible(items: Sequence[Item]) -> Iterator[Row]:
    for item in items:
        question, written = f" {name_key(item.question)} ", item.question.replace("?", " ").split()
        for qid, names in item.ground_truth.items():
            for name in reversed(names):
                key = name_key(name)
                # A code such as IN or IS would match a word of any question, so it must keep its capitals.
                is_distinct = len(key) > _SHORT + 1 or not key.isascii() or (name in written and not name.islower())
                if key and f" {key} " in question and is_distinct:
                    yield {"item": _id(item), "question": item.question, "answer": qid, "as": name}
                    break


def _baselines(items: Sequence[Item], forms: dict[str, list[str]]) -> list[Row]:
    rows = []
    for (category, relation), members in sorted(grouped(items, lambda item: (item.category, item.relation)).items()):
        qid, hits = Counter(qid for item in members for qid in item.ground_truth or [NO_VALUE]).most_common(1)[0]
        row = {"category": category, "relation": relation, "items": len(members)}
        rows.append({**row, "answer": _shown(qid, forms[qid]), "hits": hits, "baseline": round(hits / len(members), 4)})
    return rows


def _shared(forms: dict[str, list[str]]) -> Iterator[Row]:
    owners = defaultdict(set)
    for qid, names in forms.items():
        for key in filter(None, map(name_key, names)):
            owners[key].add(qid)
    for key, qids in sorted(owners.items()):
        if len(qids) > 1:
            yield {"alias": key, "answers": "; ".join(f"{forms[qid][-1]} ({qid})" for qid in sorted(qids))}
