"""LlamaIndex's stores: the property graph, and the older graph of plain triples."""

from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.text import child_named
from kgeval.model.files import File, is_folder
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import JsonFile, JsonRecord, json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node, document_name
from kgeval.read.importers.records import triple_fields


def recognises(path: File) -> bool:
    if is_folder(path):
        return _store_in(path) is not None
    records = records_in(path, "graph_dict", "nodes", "relations", "triplets")
    return any("graph_dict" in each or isinstance(each.get("relations"), dict) for each in records)


def read(path: File) -> Imported:
    store = _store_in(path) if is_folder(path) else path
    if store is None:
        raise KgevalError("has no graph store", "Give the folder that storage_context.persist() wrote.", path)
    file = json_file(store)
    graph = GraphBuilder(file.name, file.findings)
    for record in file.records:
        _add_triples(graph, file, record)
        _add_relations(graph, file, record)
    return graph.imported()


def _store_in(folder: Path) -> Path | None:
    """A property graph's folder has an empty store of the older kind too."""
    found = (child_named(folder, name) for name in ("property_graph_store.json", "graph_store.json"))
    return next((each for each in found if each and recognises(each)), None)


def _add_triples(graph: GraphBuilder, file: JsonFile, record: JsonRecord) -> None:
    for subject, pairs in object_at(record.value, "graph_dict").items():
        for place, pair in enumerate(pairs if isinstance(pairs, list) else [pairs]):
            triple = [subject, *pair] if isinstance(pair, list) else pair
            graph.row(triple_fields(triple), file.line(record, "graph_dict", subject, place))


def _add_relations(graph: GraphBuilder, file: JsonFile, record: JsonRecord) -> None:
    nodes = object_at(record.value, "nodes")
    chunks = {key: each for key, each in nodes.items() if object_at(each).get("label") == "text_chunk"}
    slugs = {key: graph.document(each.get("text"), _document_of(each)) for key, each in chunks.items()}
    for key, edge in object_at(record.value, "relations").items():
        line, ends = (
            file.line(record, "relations", key),
            [str(object_at(edge).get(f"{end}_id")) for end in ("source", "target")],
        )
        if not objects_in([edge]) or None in (edge.get("source_id"), edge.get("target_id")):
            graph.lose("This relation lacks its source_id or its target_id.", line)
        elif chunks.keys().isdisjoint(ends):
            chunk = str(object_at(edge, "properties").get("triplet_source_id"))
            # The document's metadata is copied into every relation.
            copied = object_at(chunks, chunk, "properties")
            own = {name: value for name, value in object_at(edge, "properties").items() if name not in copied}
            source, target = (
                Node(object_at(nodes, end).get("name", end), object_at(nodes, end).get("label")) for end in ends
            )
            graph.edge((source, target), edge.get("label"), own, line, slugs.get(chunk))


def _document_of(chunk: dict[str, Any]) -> Any:
    properties = object_at(chunk, "properties")
    return document_name(properties) or properties.get("ref_doc_id")
