"""Neo4j's exports by APOC, as JSON or as CSV: nodes, and relationships between their ids."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import read_rows
from kgeval.io.text import name_as_text, opening_of
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node, document_name

_TEXTS = {"Document", "Chunk"}


class _Node(NamedTuple):
    labels: list[Any]
    properties: dict[str, Any]

    @property
    def is_a_text(self) -> bool:
        return any(each in self.labels for each in _TEXTS) and "text" in self.properties


class _Relationship(NamedTuple):
    ends: tuple[str, str]
    label: Any
    properties: dict[str, Any]
    line: int | None


def recognises(path: File) -> bool:
    if _delimiter(path):
        return True
    records = records_in(path, "type", "nodes", "rels")
    items = (
        item for each in records[:1] for item in (each, *objects_in(each.get("nodes")), *objects_in(each.get("rels")))
    )
    return any(
        (each.get("type") == "relationship" and "start" in each) or (each.get("type") == "node" and "labels" in each)
        for each in items
    )


def read(path: File) -> Imported:
    nodes: dict[str, _Node] = {}
    if delimiter := _delimiter(path):
        graph, relationships = GraphBuilder(name_as_text(path.name)), list(_from_csv(path, delimiter, nodes))
    else:
        graph, relationships = (
            GraphBuilder(json_file(path).name, json_file(path).findings),
            list(_from_json(path, nodes)),
        )
    texts = {key: each.properties for key, each in nodes.items() if each.is_a_text}
    slugs = {key: graph.document(each["text"], document_name(each)) for key, each in texts.items()}
    mentions = defaultdict(set)
    for text, mentioned in (each.ends for each in relationships if each.ends[0] in texts):
        mentions[mentioned].add(slugs[text])
    for each in relationships:
        start, end = (nodes.get(key) for key in each.ends)
        if start is None or end is None:
            graph.lose("An end of this relationship is not among the nodes. Export the nodes too.", each.line)
        elif not (start.is_a_text or end.is_a_text or ("Document" in start.labels and each.label == "MENTIONS")):
            # It is of a document only if no other mentions both of its ends.
            both = mentions[each.ends[0]] & mentions[each.ends[1]]
            graph.edge(
                (_named(start), _named(end)),
                each.label,
                each.properties,
                each.line,
                both.pop() if len(both) == 1 else None,
            )
    return graph.imported()


def _named(node: _Node) -> Node:
    name = next((node.properties[key] for key in ("name", "id", "title") if node.properties.get(key)), None)
    return Node(name, next((each for each in node.labels if not str(each).startswith("__")), None))


def _delimiter(path: File) -> str | None:
    header = opening_of(path, 100_000).partition("\n")[0].replace('"', "") if path.is_file() else ""
    return next((each for each in ",;\t" if each.join(("_start", "_end", "_type")) in header), None)


def _from_json(path: File, nodes: dict[str, _Node]) -> Iterator[_Relationship]:
    def add(node: dict[str, Any]) -> None:
        known = nodes.get(str(node.get("id")))
        if known is None or not known.properties:
            labels = node.get("labels")
            nodes[str(node.get("id"))] = _Node(
                labels if isinstance(labels, list) else [], object_at(node, "properties")
            )

    file = json_file(path)
    for record in file.records:
        inner: list[tuple[dict[str, Any], tuple[str | int, ...]]] = [
            (each, (key, place))
            for key in ("nodes", "rels")
            for place, each in enumerate(objects_in(record.value.get(key)))
        ]
        for item, steps in inner or [(record.value, ())]:
            if item.get("type") == "node":
                add(item)
                continue
            start, end = (object_at(item, key) for key in ("start", "end"))
            for each in (node for node in (start, end) if "properties" in node):
                add(each)
            ends = (str(start.get("id")), str(end.get("id")))
            yield _Relationship(ends, item.get("label"), object_at(item, "properties"), file.line(record, *steps))


def _from_csv(path: File, delimiter: str, nodes: dict[str, _Node]) -> Iterator[_Relationship]:
    """Nodes' columns stand before `_start` and relationships' after `_type`, so a name may occur twice."""
    (_, header), *rows = read_rows(path, delimiter)
    at = header.index("_start")
    for line, cells in rows:
        if len(cells) > len(header):
            raise KgevalError(
                f"has {len(cells)} cells, and the header has {len(header)}", "Export it again.", path, line
            )
        own, rest = (
            {name: cell for name, cell in zip(header[part], cells[part], strict=False) if cell}
            for part in (slice(at), slice(at, None))
        )
        if "_start" in rest:
            yield _Relationship((rest.pop("_start"), rest.pop("_end", "")), rest.pop("_type", None), rest, line)
        else:
            nodes[own.pop("_id", "")] = _Node(own.pop("_labels", "").split(":")[1:], own)
