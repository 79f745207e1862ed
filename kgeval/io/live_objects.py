"""Other libraries' objects as the plain values that their files would hold. None of those libraries is imported."""

import dataclasses
from collections.abc import Iterator
from typing import Any


def as_plain_value(given: Any) -> Any:
    """Return a graph, a store, an index or a model, or a list of such, as dicts and lists. Anything else stays."""
    if isinstance(given, list | tuple | Iterator):
        return [_one(each) for each in given]
    return _one(given)


def _one(given: Any) -> Any:
    library = type(given).__module__.partition(".")[0]
    bases = {each.__module__.partition(".")[0] for each in type(given).__mro__}
    if "networkx" in bases:
        nodes = [{**data, "id": str(node)} for node, data in given.nodes(data=True)]
        edges = [
            {"source": str(one), "target": str(other), "properties": data}
            for one, other, data in given.edges(data=True)
        ]
        return {"directed": given.is_directed(), "graph": given.graph, "nodes": nodes, "edges": edges}
    if library == "llama_index":
        store = getattr(given, "property_graph_store", None) or getattr(given, "graph_store", None) or given
        if hasattr(store, "to_dict"):
            return store.to_dict()
    if library == "langextract" and dataclasses.is_dataclass(given):
        return {"document_id": getattr(given, "document_id", None), **_public_fields(given)}
    return given.model_dump(mode="json") if "pydantic" in bases else given


def _public_fields(given: Any) -> dict[str, Any]:
    fields = {
        each.name: getattr(given, each.name) for each in dataclasses.fields(given) if not each.name.startswith("_")
    }
    inner = [_public_fields(each) for each in fields.get("extractions") or ()]
    return fields | ({"extractions": inner} if "extractions" in fields else {})
