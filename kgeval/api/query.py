"""Run queries on a file, a store or an endpoint."""

import logging
import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pyoxigraph import NamedNode, Quad, RdfFormat, serialize

from kgeval.errors import KgevalError
from kgeval.graph.iris import readable
from kgeval.graph.sparql.endpoint import EndpointEngine
from kgeval.graph.sparql.engine import Request
from kgeval.graph.sparql.parameters import bind_parameters, parameter_terms
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.saved import find_query
from kgeval.graph.sparql.templates import bundled_query
from kgeval.graph.sparql.views import Times
from kgeval.graph.sparql.worker import Worker
from kgeval.graph.store.folder import LOCK_WAIT_SECONDS, check_format
from kgeval.io.rdf_files import rdf_format_of, read_quads
from kgeval.io.text import AnyPath, optional_path
from kgeval.language.values.dates import instant, required_period
from kgeval.model.periods import timestamp
from kgeval.model.runs import DEFAULT_TIME_LIMIT

Time = str | datetime | None

_log = logging.getLogger(__name__)


class QuerySession:
    """Many queries on one source. A store is held only while a query runs, so a loader can get in between."""

    def __init__(
        self,
        *,
        data: AnyPath | None = None,
        store: AnyPath | None = None,
        endpoint: str | None = None,
        docs: AnyPath | None = None,
        doc: AnyPath | None = None,
        from_format: str | None = None,
        gold: AnyPath | None = None,
        queries: AnyPath | None = None,
        timeout: float = DEFAULT_TIME_LIMIT,
        allow_network: bool = False,
    ) -> None:
        if sum(each is not None for each in (data, store, endpoint)) != 1:
            raise KgevalError("a query needs one source", "Give one of --data, --store and --endpoint.")
        self.folder = optional_path(queries)
        self._store, self._endpoint, self._allow_network = optional_path(store), endpoint, allow_network
        if self._store:
            check_format(self._store)
        if gold is not None and data is None:
            raise KgevalError("--gold aligns the claims of --data", "Give --data too.")
        self._nquads = b""
        if data is not None:
            given = (Path(data), optional_path(docs), optional_path(doc))
            self._nquads = (
                _read_checked(*given, from_format, gold) if gold is not None else _read_data(*given, from_format)
            )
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
        about = next((terms.get(name) for name in template.settings("about")), None)
        bound = bind_parameters(template, terms)
        request = Request(template.text, bound, self._allow_network, times=times_for(valid_at, known_at), about=about)
        result = self._send(request)
        if not result.rows and isinstance(about, NamedNode) and " " in readable(about):
            _log.warning("Nothing is said of %s. Write a node as the claims do, like ex:ana-ruiz.", readable(about))
        return result

    def _send(self, request: Request) -> QueryResult:
        if self._endpoint is not None:
            return self._worker.call(EndpointEngine.run_on_endpoint, self._endpoint, self._worker.time_limit, request)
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


def _read_data(path: Path, docs: Path | None, doc: Path | None, kind: str | None = None) -> bytes:
    if kind is None and (form := rdf_format_of(path)):
        quads = list(read_quads(path, form))
        # A file's named graphs are part of its default view, but kgeval's gold and metadata are not.
        merged = [Quad(*quad.triple) for quad in quads if _is_in_view(quad)]
        return serialize([*quads, *merged], format=RdfFormat.N_QUADS) or b""
    from kgeval.pipeline.records import read_records

    inputs = read_records(path, docs, doc, kind)
    for finding in (finding for finding in inputs.findings if finding.severity == "error"):
        _log.warning("%s:%s: %s", finding.file, finding.line or 1, finding.message)
    return inputs.in_memory().dump(format=RdfFormat.N_QUADS) or b""


def _read_checked(path: Path, docs: Path | None, doc: Path | None, kind: str | None, gold: AnyPath) -> bytes:
    from kgeval.api.check import check

    with tempfile.TemporaryDirectory() as folder:
        check(path, gold, docs=docs, doc=doc, from_format=kind, export=folder)
        return _read_data(Path(folder) / "dataset.nq", None, None)


def _is_in_view(quad: Quad) -> bool:
    name = quad.graph_name.value if isinstance(quad.graph_name, NamedNode) else ""
    return name.startswith("urn:kgeval:graph:") or not name.startswith("urn:kgeval:")
