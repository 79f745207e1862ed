"""Tie a mention to an item, only through a link in the article that it came from."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from kgeval.questions.folder.journal import Journal
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge, Names
from kgeval.questions.sources.snapshot import read_aliases, read_title_index
from kgeval.questions.sources.wikidata import Wikidata

_SUBMENTION = "hyperlink_submention"


class Link(NamedTuple):
    qid: str
    title: str
    method: str


def possible_targets(mention: str, links: Mapping[str, str], submentions: bool) -> Iterator[tuple[str, list[str]]]:
    """Yield each linking rule, best first, with the titles that it points to."""
    wanted = _plain(mention)
    yield "hyperlink_exact", [links[mention]] if mention in links else []
    yield "hyperlink_normalized", [target for text, target in links.items() if _plain(text) == wanted][:1]
    yield "hyperlink_title", [target for target in links.values() if _plain(target) == wanted][:1]
    if submentions and len(wanted) >= 3:
        yield _SUBMENTION, [target for text, target in links.items() if f" {wanted} " in f" {_plain(text)} "]


def link(mention: str, links: Mapping[str, str], submentions: bool, items: Mapping[str, str]) -> Link | None:
    for method, targets in possible_targets(mention, links, submentions):
        # A target whose item is unknown could be the one that is meant.
        qids = {items.get(target) for target in targets}
        if len(qids) == 1 and (qid := qids.pop()):
            return Link(qid, targets[0], method)
    return None


def look_up(workspace: Workspace, titles: Collection[str], journal: Journal) -> Knowledge:
    """Return the items and names of link targets: from the store, then from the snapshot's index or from Wikidata."""
    known, files = workspace.knowledge, workspace.snapshot
    items = {names.title: qid for qid, names in known.names.items() if names.title} | known.subjects
    unknown, names = sorted(set(titles) - items.keys()), {}
    if unknown and "title2qid" in files:
        index = read_title_index(files["title2qid"])
        aliases = read_aliases(files["aliases"]) if "aliases" in files else {}
        for title in unknown:
            if qid := index.get(title):
                items[title] = qid
                names[qid] = Names((), aliases.get(qid, ()), title)
    elif unknown and "triples" not in files:
        wikidata = Wikidata(workspace.config, journal)
        resolved = {title: found.qid for title, found in wikidata.resolve(unknown).items() if found.qid}
        items |= resolved
        entities = wikidata.entities(set(resolved.values()) - known.names.keys())
        names = {qid: each.names for qid, each in entities.items()}
    return Knowledge(subjects=items, names=names | known.names)


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
