"""Runs users' queries on a remote endpoint, in the same worker and under the same rules as local ones."""

import re

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES
from kgeval.graph.sparql.engine import QueryEngine, Request, run_at_its_times
from kgeval.graph.sparql.guard import PROLOGUE, refuse_unsafe, refuse_updates, uses_keyword
from kgeval.graph.sparql.results import QueryResult, result_from_json, result_from_turtle
from kgeval.graph.sparql.templates import declare_prefixes
from kgeval.io.http.contact import is_wikimedias

_WIKIDATAS_PREFIXES = {**PREFIXES, "schema": "http://schema.org/"}
_GIVES_A_GRAPH = re.compile(PROLOGUE + "(?:CONSTRUCT|DESCRIBE)", re.IGNORECASE)


class EndpointEngine(QueryEngine):
    def run_on_endpoint(self, url: str, user_agent: str, seconds: float, request: Request) -> QueryResult:
        from kgeval.io.http.sparql import Endpoint

        endpoint = Endpoint(url, seconds + 1, user_agent)

        def send(query: str) -> QueryResult:
            try:
                if _GIVES_A_GRAPH.match(query):
                    return result_from_turtle(endpoint.turtle(query))
                return result_from_json(endpoint.results(query))
            except (SyntaxError, ValueError, KeyError) as error:
                raise KgevalError(
                    f"sent results that can't be read ({error})", "Check the address.", endpoint.url
                ) from None

        if request.times:
            if not send(declare_prefixes("ASK { ?record kg:knownFrom ?time }")).boolean:
                remedy = "They work on an endpoint that holds the export of a kgeval store."
                raise KgevalError("has no claims for --valid-at or --known-at to move", remedy, endpoint.url)
            return run_at_its_times(send, request)
        refuse_updates(request.bound)
        # With the network allowed, a query may use the endpoint's own extensions, which we can't parse.
        if not request.allow_network:
            for query in (request.written, request.bound):
                refuse_unsafe(query, allow_network=False)
                if uses_keyword(query, "from"):
                    remedy = "Remove it, or pass --allow-network."
                    raise KgevalError("FROM could make the endpoint fetch a graph", remedy)
        is_wikidata = is_wikimedias(url) or "wikidata" in endpoint.url.lower()
        return send(declare_prefixes(request.bound, _WIKIDATAS_PREFIXES if is_wikidata else PREFIXES))
