"""LangChain's graph documents: one for each chunk, with its relationships and its source."""

from typing import Any

from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node, document_name


def recognises(path: File) -> bool:
    records = [each for each in records_in(path, "nodes", "relationships", "source") if "relationships" in each]
    ends = [edge.get("source") for each in records for edge in objects_in(each["relationships"])]
    has_a_source = any("page_content" in object_at(each, "source") for each in records)
    return has_a_source or any(isinstance(end, dict) and "id" in end for end in ends)


def read(path: File) -> Imported:
    file = json_file(path)
    graph = GraphBuilder(file.name, file.findings)
    for record in file.records:
        source = object_at(record.value, "source")
        slug = graph.document(source.get("page_content"), document_name(object_at(source, "metadata")))
        for place, edge in enumerate(record.value.get("relationships") or ()):
            line = file.line(record, "relationships", place)
            if isinstance(edge, dict):
                ends = (_node(edge.get("source")), _node(edge.get("target")))
                graph.edge(ends, edge.get("type"), object_at(edge, "properties"), line, slug)
            else:
                graph.lose("This is not a relationship. Give an object with source, type and target.", line)
    return graph.imported()


def _node(end: Any) -> Node:
    return Node(end.get("id"), end.get("type")) if isinstance(end, dict) else Node(end)
