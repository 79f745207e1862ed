"""The asserted view at other times. It is built in memory, from whatever can answer a CONSTRUCT."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from pyoxigraph import Quad, Store

from kgeval.graph.iris import RdfTerm, iri
from kgeval.graph.records import date_time
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.scope import Scope
from kgeval.graph.sparql.templates import bundled_query
from kgeval.model.periods import END_OF_TIME, START_OF_TIME, Period


@dataclass(frozen=True)
class Times:
    """A claim is in view if it holds at some time in `valid`, and was known at `known`."""

    valid: Period | None = None
    known: datetime | None = None

    def __bool__(self) -> bool:
        return self.valid is not None or self.known is not None


def view_at(construct: Callable[[str], QueryResult], times: Times, scope: Scope | None) -> Store:
    """Build the view at these times, of the claims in the scope or else of every record."""
    terms: dict[str, RdfTerm] = {
        "known": date_time(times.known or END_OF_TIME),
        "from": date_time(times.valid.start if times.valid else START_OF_TIME),
        "to": date_time(times.valid.end if times.valid else END_OF_TIME),
    }
    queries = [bundled_query("store/records_at").bind(terms)]
    if scope is not None:
        scoped = bundled_query("store/records_about_at")
        queries = [
            scoped.bind({**terms, "about": about, "role": iri(role)} | ({"predicate": predicate} if predicate else {}))
            for role, about, predicate in scope
        ]
    view = Store()
    for query in queries:
        view.extend(Quad(*cast(Any, row)) for row in construct(query).rows)
    view.update(bundled_query("store/assert_triples").text)
    return view
