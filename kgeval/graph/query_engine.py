"""Runs users' queries. It lives in a worker, never in kgeval's own process."""

from pyoxigraph import NamedNode, RdfFormat, Store

from kgeval.errors import KgevalError
from kgeval.graph.answers import Answer, answer_from
from kgeval.graph.iris import PREFIXES
from kgeval.graph.query_guard import refuse_unsafe, syntax_error, uses_keyword


class QueryEngine:
    def __init__(self) -> None:
        self._store = Store()

    def hold(self, nquads: bytes) -> None:
        self._store = Store()
        self._store.load(nquads, RdfFormat.N_QUADS)

    def run(self, query: str, graph: NamedNode | None = None, allow_network: bool = False) -> Answer:
        """Answer a query, with `graph` as its default graph."""
        refuse_unsafe(query, allow_network)
        if uses_keyword(query, "from"):
            raise KgevalError("FROM is not followed", "Remove it: the query runs on the claims themselves.")
        try:
            return answer_from(self._store.query(query, prefixes=PREFIXES, default_graph=graph))
        except SyntaxError as error:
            raise syntax_error(query, error) from None
        except (OSError, RuntimeError) as error:
            raise KgevalError(f"the query failed: {error}", "Check its functions and services.") from None
