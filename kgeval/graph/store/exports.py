"""Tell a store's export from other RDF, and a whole one from one that was cut."""

from collections.abc import Iterable

from pyoxigraph import NamedNode, Quad

from kgeval.errors import KgevalError
from kgeval.graph.iris import iri
from kgeval.graph.records import METADATA_GRAPH
from kgeval.graph.store.batches import STORE
from kgeval.graph.store.folder import refuse_newer
from kgeval.model.files import File


def claims_in_export(quads: Iterable[Quad], path: File) -> int | None:
    """Return how many claims the export holds; None for other RDF."""
    version: int | str | None = None
    claims = in_view = in_graphs = 0
    graphs, described = set(), set()
    for quad in quads:
        if quad.subject == STORE and quad.predicate == iri("kg:formatVersion"):
            text = getattr(quad.object, "value", "")
            version = int(text) if text.isdigit() else text
        if quad.graph_name == METADATA_GRAPH:
            described.add(quad.subject)
        elif isinstance(quad.subject, NamedNode) and quad.subject.value.startswith("urn:kgeval:"):
            if isinstance(quad.graph_name, NamedNode):
                in_graphs += 1
                if quad.object == iri("kg:Claim"):
                    claims += 1
                graphs.add(quad.graph_name)
            else:
                in_view += 1
    if version is not None:
        refuse_newer(version, path)
    elif not (in_view or in_graphs):
        return None
    # N-Quads that are cut at the end of a line still parse, but each record stands in the view and in its graph.
    if version is None or in_view != in_graphs or not graphs <= described:
        raise KgevalError("holds kgeval's records, but is not the whole export of a store", "Export it again.", path)
    return claims
