"""Which claims a query could read, so that a view at another time need hold no others."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from kgeval.graph.iris import KG, PREFIXES, RdfTerm, iri


class Claims(NamedTuple):
    """Those that have this term in this role (rdf:subject, rdf:predicate or rdf:object), and the predicate if given."""

    role: str
    term: RdfTerm
    predicate: RdfTerm | None = None


Scope = set[Claims]

_SEES_MORE_THAN_ITS_PATTERNS = {"Base", "DatasetClause", "DescribeQuery", "GraphGraphPattern", "ServiceGraphPattern"}
_RECORD_VOCABULARIES = (KG, PREFIXES["prov"], PREFIXES["rdf"])


class _UnboundedError(Exception):
    pass


def scope_of(query: str, about: RdfTerm | None, predicate: RdfTerm | None = None) -> Scope | None:
    """Return the claims that a query could read, or None for any record. Its `about` is taken at its word."""
    if about is not None:
        return {Claims("rdf:subject", about, predicate), Claims("rdf:object", about, predicate)}
    from pyparsing import ParseBaseException
    from rdflib.plugins.sparql.parser import parseQuery

    # rdflib and Oxigraph read escapes in names differently.
    if "\\" in query:
        return None
    try:
        parts = list(parts_of(parseQuery(query)))
        if any(part.name in _SEES_MORE_THAN_ITS_PATTERNS for part in parts):
            return None
        prefixes = PREFIXES | {part.prefix or "": str(part.iri) for part in parts if part.name == "PrefixDecl"}
        terms = [term for part in parts if part.name == "TriplesBlock" for run in part.triples for term in run]
        nodes = [_node(term, prefixes) for term in terms]
        return {_narrowest(*pattern) for pattern in zip(nodes[::3], nodes[1::3], nodes[2::3], strict=True)}
    except (_UnboundedError, ParseBaseException, RecursionError, KeyError, ValueError):
        return None


def parts_of(tree: Any) -> Iterator[Any]:
    """Yield every named part of a query that rdflib has parsed."""
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if not isinstance(tree, str) and hasattr(tree, "__iter__"):
        for child in tree:
            yield from parts_of(child)


def _node(term: Any, prefixes: Mapping[str, str]) -> NamedNode | None:
    """Return a parsed term's IRI, or None for a variable, a blank node or a literal."""
    from rdflib import URIRef

    match getattr(term, "name", None):
        case "pname":
            return NamedNode(prefixes[term.prefix or ""] + (term.localname or ""))
        case "PathAlternative" | "PathSequence" if len(term.part) == 1:
            return _node(term.part[0], prefixes)
        case "PathElt" if not term.mod:
            return _node(term.part, prefixes)
        case None | "literal":
            return NamedNode(str(term)) if isinstance(term, URIRef) else None
    raise _UnboundedError


def _narrowest(subject: NamedNode | None, predicate: NamedNode | None, value: NamedNode | None) -> Claims:
    """Return the fewest claims that hold a pattern's matches. Raises unless only plain triples can match it."""
    if subject and not subject.value.startswith("urn:kgeval:"):
        return Claims("rdf:subject", subject, predicate)
    if predicate == iri("rdf:type") and value and not value.value.startswith(KG):
        return Claims("rdf:object", value, predicate)
    if predicate and not predicate.value.startswith(_RECORD_VOCABULARIES):
        return Claims("rdf:object", value, predicate) if value else Claims("rdf:predicate", predicate)
    raise _UnboundedError
