"""What a query returns."""

import re
import typing
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, cast

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples, RdfFormat, Triple

from kgeval.graph.iris import RdfTerm, iri
from kgeval.model.output.notebook import dataframe

Row = tuple[RdfTerm | None, ...]


@dataclass(frozen=True)
class QueryResult:
    """Rows for SELECT, `boolean` for ASK, and triples as rows of three for CONSTRUCT and DESCRIBE."""

    form: typing.Literal["select", "ask", "graph"]
    variables: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    boolean: bool = False

    def records(self) -> list[dict[str, RdfTerm]]:
        pairs = (zip(self.variables, row, strict=True) for row in self.rows)
        return [{name: term for name, term in row if term is not None} for row in pairs]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as SPARQL 1.1 results JSON."""
        if self.form == "ask":
            return {"head": {}, "boolean": self.boolean}
        bindings = [{name: _binding(term) for name, term in record.items()} for record in self.records()]
        return {"head": {"vars": list(self.variables)}, "results": {"bindings": bindings}}

    def to_dataframe(self) -> Any:
        """Return a pandas DataFrame of each term's text, with a column for each variable. An ASK has `boolean`."""
        if self.form == "ask":
            return dataframe([[self.boolean]], ["boolean"])
        rows = [[None if term is None else _binding(term)["value"] for term in row] for row in self.rows]
        return dataframe(rows, self.variables)


def result_from(results: QueryBoolean | QuerySolutions | QueryTriples) -> QueryResult:
    if isinstance(results, QueryBoolean):
        return QueryResult("ask", boolean=bool(results))
    if isinstance(results, QuerySolutions):
        variables = tuple(variable.value for variable in results.variables)
        return QueryResult("select", variables, tuple(cast(Row, tuple(row)) for row in results))
    return _graph(results)


def result_from_json(results: dict[str, Any]) -> QueryResult:
    if "boolean" in results:
        return QueryResult("ask", boolean=bool(results["boolean"]))
    variables = tuple(results["head"]["vars"])
    rows = (tuple(_term(row.get(name)) for name in variables) for row in results["results"]["bindings"])
    return QueryResult("select", variables, tuple(rows))


def result_from_turtle(turtle: bytes) -> QueryResult:
    return _graph(quad.triple for quad in pyoxigraph.parse(turtle, RdfFormat.TURTLE, lenient=True))


def _graph(triples: Iterable[Triple]) -> QueryResult:
    distinct = dict.fromkeys(cast(Row, tuple(triple)) for triple in triples)
    return QueryResult("graph", ("subject", "predicate", "object"), tuple(distinct))


def _term(binding: dict[str, str] | None) -> RdfTerm | None:
    if binding is None:
        return None
    if binding["type"] == "uri":
        return NamedNode(binding["value"])
    if binding["type"] == "bnode":
        return BlankNode(re.sub(r"\W", "_", binding["value"]))
    datatype = NamedNode(binding["datatype"]) if "datatype" in binding and "xml:lang" not in binding else None
    return Literal(binding["value"], language=binding.get("xml:lang"), datatype=datatype)


def _binding(term: RdfTerm) -> dict[str, str]:
    if not isinstance(term, Literal):
        kind = {NamedNode: "uri", BlankNode: "bnode"}.get(type(term))
        return {"type": kind, "value": term.value} if kind else {"type": "literal", "value": str(term)}
    if term.language:
        return {"type": "literal", "value": term.value, "xml:lang": term.language}
    datatype = {} if term.datatype == iri("xsd:string") else {"datatype": term.datatype.value}
    return {"type": "literal", "value": term.value, **datatype}
