"""Look up what claim nodes say, to tell which claims a result of a shape is about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Protocol, cast

from propcache import cached_property
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Store

from kgeval.graph.iris import RdfTerm, iri, readable
from kgeval.graph.trig import Property

# For any blank node, since its label changes from run to run.
BLANK = "[]"


class ClaimNodes(Protocol):
    """Properties have names such as `kg:file`. Terms are Oxigraph's or rdflib's, as the results are."""

    def values(self, node: Any, name: str) -> list[Any]: ...

    def having(self, name: str, value: Any) -> list[Any]: ...

    def readable(self, term: Any) -> str:
        """Return an IRI with its prefix, a literal's text, or BLANK."""


class RecordNodes:
    """The records of one document, which need no graph."""

    def __init__(self, nodes: Iterable[tuple[NamedNode, Sequence[Property]]]) -> None:
        self._properties = dict(nodes)

    def values(self, node: Any, name: str) -> list[RdfTerm]:
        return [value for key, value in self._properties.get(node, ()) if key == name]

    def having(self, name: str, value: RdfTerm) -> list[NamedNode]:
        return self._by_property.get((name, value), [])

    def readable(self, term: RdfTerm) -> str:
        if isinstance(term, BlankNode):
            return BLANK
        is_typed = isinstance(term, Literal) and term.datatype != iri("xsd:string")
        return _as_stored(term) if is_typed else readable(term)

    @cached_property
    def _by_property(self) -> dict[Property, list[NamedNode]]:
        found = defaultdict(list)
        for node, properties in self._properties.items():
            for each in properties:
                found[each].append(node)
        return found


@lru_cache(maxsize=4096)
def _as_stored(literal: Literal) -> str:
    """A store spells 1.50 as 1.5. So must a finding, or a baseline that was made from a store would not match it."""
    store = Store()
    store.add(Quad(iri("kg:Claim"), iri("rdf:object"), literal))
    return readable(cast(Literal, next(iter(store)).object))
