"""What a query returns."""

from dataclasses import dataclass
from typing import Literal, cast

from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples

from kgeval.graph.iris import RdfTerm

Row = tuple[RdfTerm | None, ...]


@dataclass(frozen=True)
class Answer:
    """Rows for SELECT, `boolean` for ASK, and triples as rows of three for CONSTRUCT and DESCRIBE."""

    form: Literal["select", "ask", "graph"]
    variables: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    boolean: bool = False

    def records(self) -> list[dict[str, RdfTerm]]:
        pairs = (zip(self.variables, row, strict=True) for row in self.rows)
        return [{name: term for name, term in row if term is not None} for row in pairs]


def answer_from(results: QueryBoolean | QuerySolutions | QueryTriples) -> Answer:
    if isinstance(results, QueryBoolean):
        return Answer("ask", boolean=bool(results))
    if isinstance(results, QuerySolutions):
        variables = tuple(variable.value for variable in results.variables)
        return Answer("select", variables, tuple(cast(Row, tuple(row)) for row in results))
    triples = dict.fromkeys(cast(Row, tuple(triple)) for triple in results)
    return Answer("graph", ("subject", "predicate", "object"), tuple(triples))
