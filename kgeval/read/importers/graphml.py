"""GraphML whose edges are labelled, as Neo4j and networkx write it."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from kgeval.errors import KgevalError
from kgeval.io.syntax.xml_text import read_xml_text
from kgeval.io.text import name_as_text, opening_of
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.fields import COLUMNS
from kgeval.read.importers.nodes_and_edges import add_edge, node_of
from kgeval.read.importers.property_graph import GraphBuilder


class GraphFile:
    def __init__(self, path: File) -> None:
        self._text = read_xml_text(path)
        try:
            self.root = ElementTree.fromstring(self._text)
        except ElementTree.ParseError as error:
            raise KgevalError(
                f"is not valid GraphML: {error.msg}", "Export it again.", path, error.position[0]
            ) from None
        self._keys = {key.get("id"): key.get("attr.name") or key.get("id") for key in self.root.iterfind("{*}key")}

    def data_of(self, element: ElementTree.Element) -> dict[str, str]:
        return {str(self._keys.get(each.get("key"), each.get("key"))): each.text or "" for each in element}

    def edges(self) -> Iterator[tuple[ElementTree.Element, int | None]]:
        """Yield each edge with its line."""
        lines = (number for number, line in enumerate(self._text.split("\n"), 1) for _ in re.finditer(r"<edge\s", line))
        return ((edge, next(lines, None)) for edge in self.root.iterfind(".//{*}edge"))


def recognises(path: File) -> bool:
    """LightRAG's edges have keywords or a description, and no label."""
    opening = opening_of(path, 100_000) if path.is_file() else ""
    if "<graphml" not in opening:
        return False
    keys = (each for each in re.findall(r"<key\s[^<>]*>", opening) if re.search("for=.(?:edge|all)", each))
    names = {name.lower() for each in keys for name in re.findall(r"attr.name=.(\w+)", each)}
    return "keywords" not in names and (
        not names.isdisjoint(COLUMNS["p"]) or bool(re.search(r"<edge [^<>]*label=", opening))
    )


def read(path: File) -> Imported:
    file, graph = GraphFile(path), GraphBuilder(name_as_text(path.name))
    nodes = {}
    for element in file.root.iterfind(".//{*}node"):
        data = file.data_of(element)
        labels = [each for each in data.pop("labels", "").split(":") if each and not each.startswith("__")]
        nodes[str(element.get("id"))] = node_of({"id": element.get("id"), "type": next(iter(labels), None), **data})
    for edge, line in file.edges():
        properties = {"label": edge.get("label"), **file.data_of(edge)}
        add_edge(
            graph,
            {"source": edge.get("source"), "target": edge.get("target"), "properties": properties},
            nodes,
            line,
            None,
        )
    is_undirected = any(each.get("edgedefault") == "undirected" for each in file.root.iterfind("{*}graph"))
    return graph.imported(frozenset({"direction"} if is_undirected else ()))
