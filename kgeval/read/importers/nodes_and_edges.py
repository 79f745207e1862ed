"""A list of edges beside a list of nodes, as networkx, graph viewers and many a prompt have them."""

from typing import Any

from kgeval.model.claims import Capability
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node, document_name, part_named

_NODES = ("nodes", "vertices", "entities")
_EDGES = ("edges", "links", "relationships", "relations")
_OTHER_NAMES = {"s": ("from", "source_id", "from_id", "src", "start"), "o": ("to", "target_id", "to_id", "dst", "end")}


def recognises(path: File) -> bool:
    for each in records_in(path):
        edges = objects_in(each.get(_key_of(each, _EDGES)))
        has_ids = any("id" in node for node in objects_in(each.get(_key_of(each, _NODES))))
        if "nodes" in each and _key_of(each, _EDGES) and not edges:
            return True
        # Without ids to look up, plain subjects and objects are a list of triples.
        names = [part_named(key, edge, *_OTHER_NAMES[key]) for edge in edges[:1] for key in "so"]
        if names and all(names) and (has_ids or "nodes" in each or names[0] in _OTHER_NAMES["s"]):
            return True
    return False


def read(path: File) -> Imported:
    file = json_file(path)
    graph, lacks = GraphBuilder(file.name, file.findings), set[Capability]()
    for record in file.records:
        data, key = record.value, _key_of(record.value, _EDGES)
        nodes = {str(each.get("id")): node_of(each) for each in objects_in(data.get(_key_of(data, _NODES)))}
        slug = graph.document(data.get("text"), document_name(object_at(data, "graph")))
        lacks |= {"direction"} if data.get("directed") is False else set()
        for place, edge in enumerate(data.get(key) or ()):
            add_edge(graph, edge, nodes, file.line(record, key, place), slug)
    return graph.imported(frozenset(lacks))


def node_of(node: dict[str, Any]) -> Node:
    given = object_at(node, "properties") | node
    names = [key for key in ("name", "label", "id") if given.get(key) not in (None, "")]
    is_a_type = names[:2] == ["name", "label"]
    return Node(given[names[0]] if names else None, given.get("type") or (given["label"] if is_a_type else None))


def add_edge(graph: GraphBuilder, edge: object, nodes: dict[str, Node], line: int | None, slug: str | None) -> None:
    if not isinstance(edge, dict):
        return graph.lose("This is not an edge. Give an object with source, relation and target.", line)
    ends = [part_named(key, edge, *_OTHER_NAMES[key]) for key in "so"]
    own = {name: value for name, value in edge.items() if name not in (*ends, "properties", "attributes")}
    properties = object_at(edge, "properties") | object_at(edge, "attributes") | own
    predicate = properties.pop(part_named("p", properties, "relation_type", "relationship_type", "name") or "", None)
    source, target = (_end(edge.get(name), nodes) for name in ends)
    return graph.edge((source, target), predicate, properties, line, slug)


def _end(given: Any, nodes: dict[str, Node]) -> Node:
    if isinstance(given, dict):
        return nodes.get(str(given.get("id"))) or node_of(given)
    return Node(None) if given is None else nodes.get(str(given), Node(given))


def _key_of(data: dict[str, Any], names: tuple[str, ...]) -> str:
    return next((name for name in names if isinstance(data.get(name), list)), "")
