"""Load into a store, retract from it, and export it."""

from collections.abc import Collection
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import NamedNode, RdfFormat, Store

from kgeval.errors import KgevalError, require_one_of
from kgeval.graph.iris import PREFIXES, minted, shorten
from kgeval.graph.sparql.parameters import term_for
from kgeval.graph.store.exports import claims_in_export
from kgeval.graph.store.folder import with_store
from kgeval.graph.store.ledger import SUPERSEDED, Ledger
from kgeval.io.in_memory import Documents, Input
from kgeval.io.output import replacing
from kgeval.io.syntax.rdf_files import rdf_format_of, read_quads
from kgeval.io.text import optional_path
from kgeval.language.values.dates import instant
from kgeval.model.files import AnyPath, File
from kgeval.model.output.changes import Loaded
from kgeval.model.runs import DEFAULT_SOURCE
from kgeval.pipeline.assessed import assess_input
from kgeval.pipeline.loading import Destination, load_assessed, load_claims
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.read.registry import documents_folder, input_file, kind_of

EXPORT_FORMATS = {"nquads": RdfFormat.N_QUADS, "trig": RdfFormat.TRIG, "jsonld": RdfFormat.JSON_LD}


def load(
    input: Input,
    store: AnyPath,
    *,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    source: str = DEFAULT_SOURCE,
    at: str | datetime | None = None,
    support: bool = True,
) -> Loaded:
    """Keep claims in a store, in place of what the same source said of the same documents; or restore an export."""
    path = input_file(input)
    form = rdf_format_of(path)
    if form and (claims := claims_in_export(read_quads(path, form), path)) is not None:
        if at is not None or source != DEFAULT_SOURCE:
            raise KgevalError("is an export, with its own sources and times", "Leave out --source and --at.", path)
        return with_store(Path(store), lambda opened: _restore(opened, path, form, claims), write=True, create=True)
    documents, destination = documents_folder(docs), Destination(Path(store), source, at)
    kind = kind_of(path, from_format)
    if kind == "wiki":
        return load_assessed(assess_input(path, documents, optional_path(doc), kind, support), destination)
    inputs = read_claim_inputs(path, docs=documents, doc=optional_path(doc), kind=kind)
    return load_claims(inputs, support, destination)


def retract(
    store: AnyPath,
    claims: Collection[str] = (),
    *,
    reason: str,
    source: str | None = None,
    document: str | None = None,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | float | None = None,
    at: str | datetime | None = None,
) -> list[str]:
    """Close the open claims that have these ids and fit all that else is given. Returns their ids."""
    given = {"source": source, "document": document, "subject": subject, "predicate": predicate, "object": object}
    kinds = {"subject": "node", "predicate": "node", "object": "term"}
    terms = {name: term_for(value, kinds.get(name, name)) for name, value in given.items() if value is not None}
    ids = [claims] if isinstance(claims, str) else claims
    wanted = {minted("claim", each.strip("<>").rpartition(":")[2]) for each in ids}
    if not wanted and not terms:
        raise KgevalError("nothing was named to retract", "Give a claim's id, --source, --document or --subject.")
    if reason.strip() in ("", SUPERSEDED):
        raise KgevalError("a retraction needs a reason of its own", "Say why, with --reason.")
    when = None if at is None else instant(at)

    def close(opened: Store) -> list[NamedNode]:
        ledger = Ledger(opened)
        selections = [{**terms, "claim": claim} for claim in sorted(wanted, key=str)] or [terms]
        found = [record for selection in selections for record in ledger.open_records(selection)]
        missing = sorted(each.value for each in wanted.difference(found))
        if missing or not found:
            problem = f"has no open claim {shorten(missing[0]) if missing else 'that fits'}"
            raise KgevalError(problem, "`kgeval history SUBJECT` lists claims, with their ids and sources.", store)
        ledger.retract(found, reason, when)
        return found

    return [shorten(each.value) for each in with_store(Path(store), close, write=True)]


def export(store: AnyPath, output: AnyPath | BinaryIO, *, format: str | None = None) -> None:
    """Write the whole store, history included. The format defaults to the file's suffix, else to N-Quads."""
    path = Path(output) if isinstance(output, str | PathLike) else None
    suffix = {".trig": "trig", ".jsonld": "jsonld", ".json": "jsonld"}.get(path.suffix.lower() if path else "")
    name = {"json": "jsonld", "json-ld": "jsonld", "nq": "nquads"}.get(format or "", format) or suffix or "nquads"
    require_one_of(name, EXPORT_FORMATS, "export format")
    prefixes = PREFIXES if name == "trig" else None

    def dump(file: BinaryIO) -> None:
        with_store(Path(store), lambda opened: opened.dump(file, EXPORT_FORMATS[name], prefixes=prefixes))

    if path is None:
        return dump(cast(BinaryIO, output))
    with replacing(path) as file:
        return dump(file)


def _restore(store: Store, path: File, form: RdfFormat, claims: int) -> Loaded:
    if next(iter(store), None) is None:
        store.bulk_extend(read_quads(path, form))
        return Loaded(claims, 0, 0, ())
    if all(quad in store for quad in read_quads(path, form)):
        return Loaded(0, 0, claims, ())
    raise KgevalError("is an export, and this store has a history of its own", "Load it into a new store.", path)
