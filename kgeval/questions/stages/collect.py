"""Fill the store, from Wikidata or from a snapshot."""

import shlex
from collections.abc import Mapping, Sequence

from kgeval.errors import KgevalError
from kgeval.model.output.changes import Change
from kgeval.questions.folder.files import write_csv, write_lines
from kgeval.questions.folder.journal import open_journal
from kgeval.questions.folder.records import NAMES_SUFFIX
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.knowledge import Knowledge
from kgeval.questions.sources.snapshot import read_snapshot, write_snapshot
from kgeval.questions.sources.wikidata import Wikidata
from kgeval.questions.sources.wikidata_rows import Entity
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

_NO_STATEMENTS = "no statement whose value is of `answer_kinds`; a scholarly article is at another endpoint"


def collect(workspace: Workspace, limit: int | None) -> Summary:
    titles = [article.title for article in workspace.corpus[:limit]]
    if "triples" in workspace.snapshot:
        if limit is not None:
            raise KgevalError("--limit does not apply to a snapshot", "Leave it out, or remove `triples`.")
        known = workspace.read_snapshot()
        unresolved = {title: _why_absent(title, known) for title in titles if title not in known.subjects}
        return _report(workspace, known, workspace.keep(known), unresolved)
    with open_journal(workspace.folder / "cache" / "collect.sqlite") as journal:
        known, unresolved = _fetch(Wikidata(workspace.config, journal), titles)
        if not any(known.statements.values()):
            _write_unresolved(workspace, unresolved)
            journal.clear()
            remedy = f"See {workspace.folder / 'unresolved.csv'}, and check `endpoint`."
            raise KgevalError("no title of the corpus gave a statement", remedy)
        changes = workspace.keep(read_snapshot(workspace.snapshot, known), None if limit is None else set(titles))
        write_snapshot(known, workspace.folder, workspace.snapshot)
        # The next collect asks afresh, to see what changed.
        journal.clear()
    return _report(workspace, known, changes, unresolved)


def _fetch(wikidata: Wikidata, titles: Sequence[str]) -> tuple[Knowledge, dict[str, str]]:
    resolutions = wikidata.resolve(titles)
    qids = {title: found.qid for title, found in resolutions.items() if found.qid}
    subjects = wikidata.subjects(qids.values())
    known = Knowledge(qids, {qid: subject.statements for qid, subject in subjects.items()})
    entities = wikidata.entities(known.entities())
    for qid, subject in subjects.items():
        merged = (each._replace(object=_survivor(each.object, entities)) for each in subject.statements)
        known.statements[qid] = list(dict.fromkeys(merged))
        if subject.revision is not None:
            known.revisions[qid] = subject.revision
        if subject.sitelinks is not None:
            known.sitelinks[qid] = subject.sitelinks
    known.names = {entity: entities[entity].names for entity in known.entities()}
    empty = {title: _NO_STATEMENTS for title, qid in qids.items() if not known.statements[qid]}
    return known, {title: found.reason for title, found in resolutions.items() if not found.qid} | empty


def _survivor(entity: str, entities: Mapping[str, Entity]) -> str:
    seen = {entity}
    while entity in entities and (target := entities[entity].merged_into) and target not in seen:
        entity = target
        seen.add(entity)
    return entity


def _why_absent(title: str, known: Knowledge) -> str:
    # Lists of articles often show "Surname, Given name" in place of the title.
    turned = " ".join(reversed(title.split(", ", 1)))
    close = next((each for each in (turned, title.replace("_", " ")) if each in known.subjects), None)
    return "not a subject of the snapshot" + (f"; did you mean '{close}'?" if close else "")


def _write_unresolved(workspace: Workspace, unresolved: Mapping[str, str]) -> None:
    write_csv(workspace.folder / "unresolved.csv", ("title", "reason"), unresolved.items())


def _report(workspace: Workspace, known: Knowledge, changes: list[Change], unresolved: Mapping[str, str]) -> Summary:
    write_lines(workspace.folder / "corpus.jsonl", workspace.corpus)
    _write_unresolved(workspace, unresolved)
    added, closed, unchanged = (sum(getattr(each, key) for each in changes) for key in ("added", "closed", "unchanged"))
    statements = sum(map(len, known.statements.values()))
    changed = [
        {
            "document": each.document,
            "name": known.named(each.document.removesuffix(NAMES_SUFFIX)).shown or "",
            "added": each.added,
            "closed": each.closed,
        }
        for each in changes
        if (each.added or each.closed) and (closed or unchanged)
    ]
    message = (
        f"{counted(len(known.statements), 'subject')} and {counted(statements, 'statement')}; "
        f"{counted(len(unresolved), 'title')} unresolved. "
        f"Records in {workspace.store}: {added:,} added, {closed:,} closed, {unchanged:,} unchanged."
    )
    if changed:
        message += f"\n`kgeval query changes --store {shlex.quote(str(workspace.store))}` lists each change."
    counts = {"subjects": len(known.statements), "statements": statements, "unresolved": len(unresolved)}
    return Summary(
        message,
        {**counts, "added": added, "closed": closed, "unchanged": unchanged},
        {"unresolved": [{"title": title, "reason": why} for title, why in unresolved.items()], "changed": changed},
    )
