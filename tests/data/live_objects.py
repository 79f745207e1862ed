"""Check two facts, one true and one false, as each library's own objects. Prints the verdicts."""

import json
from datetime import UTC, datetime

import networkx
from graphiti_core.edges import EntityEdge
from graphiti_core.graphiti import AddEpisodeResults
from graphiti_core.nodes import EntityNode, EpisodeType, EpisodicNode
from langchain_core.documents import Document
from langchain_neo4j.graphs.graph_document import GraphDocument, Node, Relationship
from langextract.data import AnnotatedDocument, Extraction
from llama_index.core.graph_stores import SimplePropertyGraphStore
from llama_index.core.graph_stores.types import ChunkNode, Relation
from llama_index.core.graph_stores.types import EntityNode as Entity

import kgeval

TEXT = "Ana owns Kiln. Bo does not own Tove."
FACTS = [("Ana", "owns", "Kiln"), ("Bo", "owns", "Tove")]
NAMES = ["Ana", "Kiln", "Bo", "Tove"]


def langchain():
    edges = [Relationship(source=Node(id=s), type=p.upper(), target=Node(id=o)) for s, p, o in FACTS]
    return [GraphDocument(nodes=[], relationships=edges, source=Document(page_content=TEXT))]


def llamaindex():
    store, chunk = SimplePropertyGraphStore(), ChunkNode(text=TEXT, id_="chunk")
    store.upsert_nodes([chunk, *(Entity(name=name) for name in NAMES)])
    origin = {"triplet_source_id": chunk.id}
    store.upsert_relations([Relation(source_id=s, label=p, target_id=o, properties=origin) for s, p, o in FACTS])
    return store


def langextract():
    extractions = [
        Extraction("fact", quote, attributes={"subject": s, "relation": p, "object": o})
        for (s, p, o), quote in zip(FACTS, TEXT.split(". "), strict=True)
    ]
    return AnnotatedDocument(text=TEXT, extractions=extractions)


def graphiti():
    now = datetime(2026, 1, 5, tzinfo=UTC)
    common = {"group_id": "g", "created_at": now}
    nodes = {name: EntityNode(name=name, **common) for name in NAMES}
    episode = EpisodicNode(
        name="memo", source=EpisodeType.text, source_description="", content=TEXT, valid_at=now, **common
    )
    common["episodes"] = [episode.uuid]
    edges = [
        EntityEdge(source_node_uuid=nodes[s].uuid, name=p, target_node_uuid=nodes[o].uuid, fact="", **common)
        for s, p, o in FACTS
    ]
    unused = {"episodic_edges": [], "communities": [], "community_edges": []}
    return AddEpisodeResults(episode=episode, nodes=list(nodes.values()), edges=edges, **unused)


reports = {make.__name__: kgeval.check(make()) for make in (langchain, llamaindex, langextract, graphiti)}
graph = networkx.MultiDiGraph([(s, o, {"relation": p}) for s, p, o in FACTS])
reports["networkx"] = kgeval.check(graph, docs={"memo": TEXT})
verdicts = ("supported", "contradicted")
print(json.dumps({name: {key: each.metrics["support"][key] for key in verdicts} for name, each in reports.items()}))
