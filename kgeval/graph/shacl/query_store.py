"""The rdflib store on which shapes run their SPARQL: each query is parsed once, and none can call out."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from rdflib import Graph, Variable
from rdflib.plugins.stores.memory import Memory
from rdflib.query import Result

from kgeval.errors import KgevalError
from kgeval.graph.sparql.scope import parts_of
from kgeval.model.grouping import grouped

_THIS = Variable("this")
# A query that has been asked about this many nodes is answered for all the others at once.
_MANY_NODES = 100


def refuse_calls(parsed: Any, place: object = None) -> None:
    """Raise if a parsed query has SERVICE or FROM, which rdflib would follow."""
    if {part.name for part in parts_of(parsed)} & {"ServiceGraphPattern", "DatasetClause"}:
        raise KgevalError("a shape's SPARQL would make a network call", "Remove SERVICE or FROM.", place and str(place))


class QueryStore(Memory):
    def __init__(self) -> None:
        super().__init__()
        self._prepared: dict[str, Any] = {}
        self._asked: Counter[tuple[str, int]] = Counter()
        self._rows_by_node: dict[tuple[str, int], Mapping[Any, list[Any]]] = {}

    def query(self, query: Any, prefixes: Any, bindings: Any, name: Any, **_: Any) -> Result:  # type: ignore[override]
        from rdflib.plugins.sparql.algebra import translateQuery
        from rdflib.plugins.sparql.evaluate import evalQuery
        from rdflib.plugins.sparql.parser import parseQuery
        from rdflib.plugins.sparql.processor import SPARQLResult

        if query not in self._prepared:
            # This is the text that will run, with whatever a shape's prefixes and parameters put into it.
            parsed = parseQuery(query)
            refuse_calls(parsed)
            self._prepared[query] = translateQuery(parsed, initNs=prefixes)
        prepared, graph = self._prepared[query], Graph(self, name)
        # A rule adds triples, after which earlier rows no longer hold.
        key = (query, len(graph))
        self._asked[key] += 1
        if self._asked[key] == _MANY_NODES and set(bindings) == {"this"} and _is_plain(prepared.algebra):
            self._rows_by_node[key] = grouped(evalQuery(graph, prepared)["bindings"], lambda row: row[_THIS])
        if key not in self._rows_by_node:
            return SPARQLResult(evalQuery(graph, prepared, bindings))
        rows = self._rows_by_node[key].get(bindings["this"], [])
        return SPARQLResult({"type_": "SELECT", "vars_": prepared.algebra.PV, "bindings": rows})


def _is_plain(algebra: Any) -> bool:
    """Return whether binding $this only picks rows: the query filters one pattern, which is about $this."""
    node = algebra.p if algebra.name == "SelectQuery" and _THIS in algebra.PV else None
    while node is not None and node.name in ("Distinct", "Project", "Filter"):
        node = node.p
    return node is not None and node.name == "BGP" and any(triple[0] == _THIS for triple in node.triples)
