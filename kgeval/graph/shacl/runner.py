"""Run shapes within a time limit. A pattern can backtrack, and a shape's SPARQL can join, for ever."""

import copyreg
import io
import pickle
from functools import cache
from typing import Any, Self, cast

from rdflib import Graph, Literal

from kgeval.graph.rdflib_graphs import new_graph
from kgeval.graph.shacl.conformance import Conformance
from kgeval.graph.shacl.shapes import Shapes
from kgeval.graph.worker import TimeLimitError, Worker
from kgeval.io.time_limits import OutOfTime, alarm_after, has_an_alarm
from kgeval.limits import TRIPLES_PER_TIME_LIMIT
from kgeval.model.gold.suite import SourceFile

# For the worker to start and read the shapes. After that it is killed, and can't tell which shape it was at.
_GRACE_SECONDS = 15


class ShapeRunner:
    """An alarm stops the shapes. A thread has none, as in the server or on Dask, so from there they run in a worker."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._worker = Worker(_ShapesInWorker, seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stop()

    def validate(
        self, shapes: Shapes, data: Graph, inference: str | None = None, keep_conclusions: bool = False
    ) -> Conformance:
        """As `Shapes.validate`. Raises TimeLimitError, with the name of the shape that was running."""
        seconds = self._seconds * (1 + len(data) // TRIPLES_PER_TIME_LIMIT)
        if has_an_alarm():
            return _within(seconds, shapes, data, inference, keep_conclusions)
        self._worker.time_limit = seconds + _GRACE_SECONDS
        self._worker.prepare(_ShapesInWorker.hold, _pickled((list(data), list(data.namespaces()))))
        try:
            answer = self._worker.call(_ShapesInWorker.run, seconds, shapes.sources, inference, keep_conclusions)
        except TimeLimitError as error:
            raise error if error.file else _too_slow(shapes, None, seconds) from None
        conformance, concluded = cast(tuple[Conformance, list[Any]], pickle.loads(answer))
        if keep_conclusions:
            data.remove((None, None, None))
            data += concluded
        return conformance


class _ShapesInWorker:
    def __init__(self) -> None:
        self._data = new_graph()
        self._shapes_of = cache(Shapes)

    def hold(self, graph: bytes) -> None:
        triples, namespaces = pickle.loads(graph)
        self._data = new_graph()
        self._data += triples
        for prefix, namespace in namespaces:
            self._data.bind(prefix, namespace)

    def run(self, seconds: float, sources: tuple[SourceFile, ...], inference: str | None, keep: bool) -> bytes:
        shapes = self._shapes_of(sources)
        validate = _within if has_an_alarm() else _with_no_alarm
        return _pickled((validate(seconds, shapes, self._data, inference, keep), list(self._data) if keep else []))


def _with_no_alarm(_: float, shapes: Shapes, data: Graph, inference: str | None, keep: bool) -> Conformance:
    return shapes.validate(data, inference, keep)


def _within(seconds: float, shapes: Shapes, data: Graph, inference: str | None, keep: bool) -> Conformance:
    try:
        with alarm_after(seconds):
            return shapes.validate(data, inference, keep)
    except OutOfTime as interruption:
        raise _too_slow(shapes, shapes.rule_under_way(interruption), seconds) from None


def _too_slow(shapes: Shapes, rule: str | None, seconds: float) -> TimeLimitError:
    what = f"the shape {rule} was" if rule else "the shapes were"
    remedy = "Look for a pattern that backtracks or a query that joins too much, or raise --timeout."
    return TimeLimitError(f"{what} stopped after {seconds:g} s", remedy, shapes.place)


def _pickled(value: object) -> bytes:
    """rdflib's own pickle of a literal rewrites it: 01 as 1."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer)
    pickler.dispatch_table = {**copyreg.dispatch_table, Literal: _as_written}
    pickler.dump(value)
    return buffer.getvalue()


def _as_written(literal: Literal) -> Any:
    return Literal, (str(literal), literal.language, literal.datatype, False)
