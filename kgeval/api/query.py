"""Run queries on a file, a store or an endpoint."""

import logging
from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from typing import Any, Self

from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from kgeval.errors import KgevalError
from kgeval.graph.iris import readable
from kgeval.graph.sparql.endpoint import EndpointEngine
from kgeval.graph.sparql.engine import Request
from kgeval.graph.sparql.parameters import bind_parameters, parameter_terms
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.saved import find_query
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.sparql.views import Times
from kgeval.graph.store.folder import LOCK_WAIT_SECONDS, check_format
from kgeval.graph.store.inputs import in_memory
from kgeval.graph.worker import Worker
from kgeval.io.http.contact import USER_AGENT, is_wikimedias, user_agent
from kgeval.io.in_memory import Documents, Input
from kgeval.io.syntax.rdf_files import rdf_format_of, read_quads
from kgeval.io.text import optional_path
from kgeval.language.values.dates import instant, required_period
from kgeval.model.evaluation import Keep
from kgeval.model.files import AnyPath, File
from kgeval.model.periods import timestamp
from kgeval.model.runs import DEFAULT_TIME_LIMIT
from kgeval.read.registry import documents_folder, input_file

Time = str | datetime | None

_log = logging.getLogger(__name__)


class QuerySession:
    """Many queries on one source. A store is held only while a query runs, so a loader can get in between."""

    def __init__(
        self,
        *,
        data: Input | None = None,
        store: Input | None = None,
        endpoint: str | None = None,
        docs: Documents | None = None,
        doc: AnyPath | None = None,
        from_format: str | None = None,
        gold: Input | None = None,
        queries: AnyPath | None = None,
        timeout: float = DEFAULT_TIME_LIMIT,
        allow_network: bool = False,
        contact: str | None = None,
    ) -> None:
        if sum(each is not None for each in (data, store, endpoint)) != 1:
            raise KgevalError("a query needs one source", "Give one of --data, --store and --endpoint.")
        if store is not None and not isinstance(store, str | PathLike):
            data, store = store, None
        self.folder = optional_path(queries)
        self._store, self._endpoint, self._allow_network = optional_path(store), endpoint, allow_network
        needs_contact = contact is not None or is_wikimedias(endpoint or "")
        self._user_agent = user_agent(contact, "--contact") if needs_contact else USER_AGENT
        if self._store:
            check_format(self._store)
        if gold is not None and data is None:
            raise KgevalError("--gold aligns the claims of --data", "Give --data too.")
        self._nquads = b""
        if data is not None and gold is not None:
            self._nquads = _checked(data, gold, docs=docs, doc=doc, from_format=from_format)
        elif data is not None:
            self._nquads = _read_data(input_file(data, "data"), documents_folder(docs), optional_path(doc), from_format)
        self._worker = Worker(EndpointEngine, timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the process in which its queries run."""
        self._worker.stop()

    def run(
        self, query: AnyPath, params: Mapping[str, object] | None = None, valid_at: Time = None, known_at: Time = None
    ) -> QueryResult:
        template = find_query(str(query), self.folder)
        terms = parameter_terms(template, params or {})
        names = next(iter(template.settings("about")), "").split()
        about, predicate, *_ = [*map(terms.get, names), None, None]
        bound = bind_parameters(template, terms)
        times = times_for(valid_at, known_at)
        result = self._send(Request(template.text, bound, self._allow_network, None, times, about, predicate))
        if not result.rows and isinstance(about, NamedNode) and " " in readable(about):
            _log.warning("Nothing is said of %s. Write a node as the claims do, like ex:ana-ruiz.", readable(about))
        return result

    def _send(self, request: Request) -> QueryResult:
        if self._endpoint is not None:
            address = (self._endpoint, self._user_agent)
            return self._worker.call(EndpointEngine.run_on_endpoint, *address, self._worker.time_limit, request)
        if self._store is not None:
            wait = min(LOCK_WAIT_SECONDS, self._worker.time_limit / 2)
            return self._worker.call(EndpointEngine.run_on_disk, self._store, wait, request)
        if not self._worker.running:
            self._worker.prepare(EndpointEngine.hold, self._nquads)
        return self._worker.call(EndpointEngine.run, request)

    def predicates(self) -> list[str]:
        rows = self.run(bundled_query("store/names_in_use").text).records()
        return sorted(readable(row["name"]) for row in rows)


def query(
    query: AnyPath,
    *,
    params: Mapping[str, object] | None = None,
    valid_at: Time = None,
    known_at: Time = None,
    **source: Any,
) -> QueryResult:
    """Run a saved query, a query file or SPARQL text. The other arguments are those of QuerySession."""
    with QuerySession(**source) as session:
        return session.run(query, params, valid_at, known_at)


def times_for(valid_at: Time, known_at: Time) -> Times:
    valid = timestamp(instant(valid_at)) if isinstance(valid_at, datetime) else valid_at
    return Times(required_period(str(valid)) if valid else None, instant(known_at) if known_at else None)


def _read_data(path: File, docs: File | None, doc: File | None, kind: str | None) -> bytes:
    if kind is None and (form := rdf_format_of(path)):
        return _with_default_view(list(read_quads(path, form)))
    from kgeval.pipeline.assessed import assess_input

    assessed = assess_input(path, docs, doc, kind)
    for finding in assessed.findings:
        if finding.severity == "error":
            _log.warning("%s:%s: %s", finding.file, finding.line or 1, finding.message)
    return in_memory(assessed).dump(format=RdfFormat.N_QUADS) or b""


def _checked(data: Input, gold: Input, **options: Any) -> bytes:
    from kgeval.api.check import evaluate

    evaluation = evaluate(data, gold, keep=Keep.GRAPH, **options)
    if not evaluation.nquads:
        raise KgevalError("--gold has no graph to query for this kind of input", "Give claims or a wiki.")
    return _with_default_view(list(parse(b"".join(evaluation.nquads), RdfFormat.N_QUADS)))


def _with_default_view(quads: list[Quad]) -> bytes:
    """A file's named graphs are part of its default view, but kgeval's gold and metadata are not."""
    merged = [Quad(*quad.triple) for quad in quads if _is_in_view(quad)]
    return serialize([*quads, *merged], format=RdfFormat.N_QUADS) or b""


def _is_in_view(quad: Quad) -> bool:
    name = quad.graph_name.value if isinstance(quad.graph_name, NamedNode) else ""
    return name.startswith(("urn:kgeval:graph:", "urn:kgeval:support:")) or not name.startswith("urn:kgeval:")
