"""What Graphiti returns: episodes, nodes, and edges that name their ends by uuid."""

from collections.abc import Iterator
from typing import Any

from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import JsonFile, json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node

_KEYS = ("episode", "episodes", "episodic_edges", "nodes", "edges", "communities", "source_node_uuid", "uuid", "fact")


def recognises(path: File) -> bool:
    records = records_in(path, *_KEYS)
    edges = (edge for each in records for edge in (each, *objects_in(each.get("edges"))))
    return any("episodic_edges" in each for each in records) or any("source_node_uuid" in edge for edge in edges)


def read(path: File) -> Imported:
    file = json_file(path)
    graph, records = GraphBuilder(file.name, file.findings), [each.value for each in file.records]
    nodes = {str(node.get("uuid")): _node(node) for each in records for node in objects_in(each.get("nodes"))}
    listed = (one for each in records for one in objects_in([each.get("episode"), *objects_in(each.get("episodes"))]))
    episodes = {str(each.get("uuid")): each for each in listed}
    slugs = {key: graph.document(each.get("content"), each.get("name")) for key, each in episodes.items()}
    for edge, line in _edges(file):
        episode = next((str(each) for each in edge.get("episodes") or () if str(each) in episodes), "")
        # A fact in the present tense gets the time of its episode, which the text does not give.
        is_assumed = edge.get("valid_at") in (edge.get("reference_time"), object_at(episodes, episode).get("valid_at"))
        own = {"valid_at": None if is_assumed else edge.get("valid_at"), "invalid_at": edge.get("invalid_at")}
        own = {name: value for name, value in own.items() if value}
        source, target = (nodes.get(str(edge.get(f"{end}_node_uuid"))) for end in ("source", "target"))
        if source and target:
            properties = object_at(edge, "attributes") | own | {"fact": edge.get("fact")}
            graph.edge((source, target), edge.get("name"), properties, line, slugs.get(episode))
        elif isinstance(edge.get("fact"), str):
            graph.sentence(edge["fact"], own, line, slugs.get(episode))
        else:
            graph.lose("An end of this edge is not among the nodes, and it has no fact. Save the nodes too.", line)
    return graph.imported()


def _edges(file: JsonFile) -> Iterator[tuple[dict[str, Any], int | None]]:
    """A search returns edges alone, as a list."""
    for record in file.records:
        if "source_node_uuid" in record.value:
            yield record.value, file.line(record)
        for place, edge in enumerate(objects_in(record.value.get("edges"))):
            yield edge, file.line(record, "edges", place)


def _node(node: dict[str, Any]) -> Node:
    labels = node.get("labels") if isinstance(node.get("labels"), list) else []
    return Node(node.get("name"), next((each for each in labels or () if each != "Entity"), None))
