"""Add to each item the answers that its subject's article gives."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.http.chat import missing_credentials
from kgeval.questions.config import AugmentSettings
from kgeval.questions.folder.files import write_csv, write_lines
from kgeval.questions.folder.journal import open_journal
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.name_keys import name_key
from kgeval.questions.providers import extraction_model
from kgeval.questions.sources.article_text import ArticleText
from kgeval.questions.stages.articles import fetched_articles
from kgeval.questions.stages.build import Item, read_items
from kgeval.questions.stages.extraction import REPLIES, Call, chunks, estimate, make_calls, mentions_in, span_of
from kgeval.questions.stages.linking import Link, link, look_up, possible_targets
from kgeval.questions.summary import Summary
from kgeval.questions.values import kind_of

_COLUMNS = (
    *("source_file", "entity", "property", "tier", "extraction_text", "char_interval", "extraction_class"),
    *("alignment_status", "tier_description", "wikidata_qid", "wikipedia_title", "linking_method"),
)

_log = logging.getLogger(__name__)


@dataclass
class _Reading:
    """What one article says of one item."""

    item: Item
    article: ArticleText
    calls: dict[str, Call]
    # A mention that is not verbatim has no span.
    spans: dict[str, tuple[int, int] | None] = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)
    links: dict[str, Link] = field(default_factory=dict)
    failure: str | None = None


def augment(
    workspace: Workspace,
    limit: int | None,
    *,
    extract_only: bool,
    dry_run: bool,
    retry_unreadable: bool,
    approve: Callable[[Summary], bool] | None,
) -> Summary:
    """Add the articles' answers to the items. `approve` is asked once the cost is logged, and before any call."""
    settings, items = workspace.config.augment, read_items(workspace)
    name = re.sub(r"[^\w.-]", "_", settings.model_id)
    folder, output = workspace.folder / f"extractions_{name}", workspace.folder / f"items_augmented_{name}.jsonl"
    readings, unfetched = _plan(workspace, [item for item in items if _asks_for_entities(item)][:limit])
    with open_journal(folder / "replies.sqlite") as journal:
        replies = journal.read(REPLIES, str)
        due = {
            key: call
            for reading in readings
            for key, call in reading.calls.items()
            if key not in replies or (retry_unreadable and mentions_in(replies[key]) is None)
        }
        cost, errors = estimate(list(due.values()), settings), {}
        if dry_run:
            return cost
        if due:
            model = extraction_model(settings)
            _log.info("%s", cost.message)
            if error := missing_credentials(model):
                raise error
            if approve and not approve(cost):
                raise KgevalError("no call was made", "Run it again, with --limit if you want fewer.")
            errors = make_calls(list(due.values()), model, journal)
            replies = journal.read(REPLIES, str)
        for reading in readings:
            _read_replies(reading, replies, errors, settings)
        if not extract_only:
            known = look_up(workspace, set(_targets(readings, settings)), journal)
            for reading in readings:
                for mention in reading.kept:
                    if found := link(mention, reading.article.links, settings.submention_pass, known.subjects):
                        reading.links[mention] = found
            by_item = {id(reading.item): reading for reading in readings}
            write_lines(output, (_merged(item, by_item.get(id(item)), known) for item in items))
    write_csv(folder / "linked_results.csv", _COLUMNS, (row for reading in readings for row in _rows(reading)))
    failed = [(each.item, each.failure) for each in readings if each.failure]
    failed += [(item, "its article has not been fetched") for item in unfetched]
    counts = {
        "calls": len(due),
        "mentions": sum(len(each.kept) for each in readings),
        "linked": sum(len(each.links) for each in readings),
        "not_verbatim": sum(span is None for each in readings for span in each.spans.values()),
        "failed": len(failed),
    }
    message = ", ".join(f"{what.replace('_', ' ')} {count:,}" for what, count in counts.items()).capitalize()
    table = [{"subject": item.subject_title, "relation": item.relation, "reason": reason} for item, reason in failed]
    return Summary(f"{message}: {folder if extract_only else output}", {**counts}, {"failed": table}, not failed)


def _asks_for_entities(item: Item) -> bool:
    """Return whether every answer is an entity. A date or an amount in other words would become a second answer."""
    return {kind_of(key) for key in item.object} == {"entity"}


def _plan(workspace: Workspace, items: Sequence[Item]) -> tuple[list[_Reading], list[Item]]:
    settings, subjects = workspace.config.augment, workspace.knowledge.subjects
    wanted = {item.subject for item in items}
    fetched = fetched_articles(workspace, (title for title, qid in subjects.items() if qid in wanted))
    articles = {
        subjects[title]: each for title, each in fetched.items() if subjects.get(title) in wanted and each.content
    }
    if not articles:
        raise KgevalError("holds none of these items' articles", "Run fetch-articles first.", workspace.folder / "html")
    readings, unfetched = [], []
    for item in items:
        if article := articles.get(item.subject):
            calls = (Call(item, text) for text in chunks(article.content, settings.max_char_buffer))
            readings.append(_Reading(item, article, {call.key(settings.model_id): call for call in calls}))
        else:
            unfetched.append(item)
    return readings, unfetched


def _read_replies(
    reading: _Reading, replies: Mapping[str, str], errors: Mapping[str, str], settings: AugmentSettings
) -> None:
    for key in reading.calls:
        mentions = mentions_in(replies.get(key, ""))
        if mentions is None:
            reading.failure = errors.get(key, "the reply is not a list of values; --retry-unreadable asks again")
        reading.spans |= {mention: span_of(mention, reading.article.content) for mention in mentions or ()}
    reading.kept = [mention for mention, span in reading.spans.items() if span or not settings.tier1_only]


def _targets(readings: Sequence[_Reading], settings: AugmentSettings) -> Iterator[str]:
    for reading in readings:
        for mention in reading.kept:
            for _, titles in possible_targets(mention, reading.article.links, settings.submention_pass):
                yield from titles


def _merged(item: Item, reading: _Reading | None, known: Knowledge) -> dict[str, Any]:
    links = reading.links if reading else {}
    unlinked = [mention for mention in reading.kept if mention not in links] if reading else []
    qids = list(dict.fromkeys(each.qid for each in links.values()))
    gold = {qid: list(dict.fromkeys(known.named(qid).forms or [qid])) for qid in qids}
    gold |= {qid: list(forms) for qid, forms in item.ground_truth.items() if qid not in gold}
    owners = {name_key(form): key for key, forms in gold.items() for form in forms}
    for mention in unlinked:
        # Spellings of one name are one answer, or recall would ask for each.
        key = owners.setdefault(name_key(mention), f"TEXT:{mention}")
        if key.startswith("TEXT:"):
            gold.setdefault(key, []).append(mention)
    extra = [qid for qid in qids if qid not in item.ground_truth]
    added = {"wp_qids": qids, "extra_surface_forms": unlinked, "extra_objects": extra, "augmented_gt": gold}
    return {**msgspec.to_builtins(item), **added}


def _rows(reading: _Reading) -> Iterator[tuple[object, ...]]:
    item = reading.item
    for mention, span in reading.spans.items():
        tier, status, description = (1, "match_exact", "grounded") if span else (2, "", "inferred")
        interval = f"{span[0]}-{span[1]}" if span else ""
        found = (item.subject_title, item.relation, tier, mention, interval, item.relation, status, description)
        yield ("replies.sqlite", *found, *reading.links.get(mention, ("", "", "")))
