"""A suite's own asks and queries."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.errors import KgevalError, choose_from
from kgeval.graph.iris import readable
from kgeval.graph.sparql.engine import QueryEngine, Request
from kgeval.graph.sparql.guard import PROLOGUE
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.templates import QueryTemplate, declare_prefixes
from kgeval.graph.worker import Worker
from kgeval.model.files import File
from kgeval.model.gold.claims import ClaimDimension
from kgeval.model.gold.suite import SourceFile, Suite
from kgeval.model.output.results import AskRow


@dataclass(frozen=True)
class SuiteQuery:
    id: str
    type: str
    text: str
    # None leaves it to the form: an ASK should be true, and a SELECT should find no row.
    expect: bool | None
    dimension: str | None
    file: File
    purpose: str = ""


def queries_by_document(suite: Suite) -> dict[str, list[SuiteQuery]]:
    queries = defaultdict(list)
    for slug, gold in suite.gold.documents.items():
        for ask in gold.asks:
            query = SuiteQuery(ask.id, "ask", ask.query, ask.expect, ask.dimension, suite.gold_file, ask.notes)
            queries[slug].append(query)
    for source in suite.extensions.queries:
        for slug, query in _file_queries(source, list(suite.gold.documents)):
            queries[slug].append(query)
    return queries


def _file_queries(source: SourceFile, slugs: list[str]) -> Iterator[tuple[str, SuiteQuery]]:
    template = QueryTemplate(source.path.stem, source.text)
    # One with parameters is for `kgeval query`.
    if template.settings("param"):
        return
    valid = {"expect": ["true", "false"], "dimension": list(get_args(ClaimDimension)), "documents": slugs}
    given = {key: [word for line in template.settings(key) for word in re.split(r"\s*,\s*", line)] for key in valid}
    for key, values in given.items():
        for value in values:
            if value not in valid[key]:
                remedy = choose_from(value, valid[key], "values")
                raise KgevalError(f"'# {key}: {value}' is not understood", remedy, source.path)
    expect = given["expect"][0] == "true" if given["expect"] else None
    dimension = next(iter(given["dimension"]), None)
    query = SuiteQuery(template.name, "suite_query", source.text, expect, dimension, source.path, template.purpose)
    yield from ((slug, query) for slug in given["documents"] or slugs)


def check_queries(
    grading: Grading, queries: list[SuiteQuery], worker: Worker[QueryEngine], allow_network: bool
) -> None:
    if queries:
        worker.prepare(QueryEngine.hold, grading.graph.nquads())
    for query in queries:
        try:
            result = worker.call(QueryEngine.run, Request(query.text, query.text, allow_network, grading.graph.name))
            if result.form == "graph":
                raise KgevalError("this query gives a graph, not a verdict", "Write an ASK or a SELECT.")
        except KgevalError as error:
            where = f"documents.{grading.task.slug}.asks, {query.id}: " if query.type == "ask" else ""
            raise KgevalError(where + error.problem, error.remedy, query.file) from error
        _record_query(grading, query, result)


def _record_query(grading: Grading, query: SuiteQuery, result: QueryResult) -> None:
    expect = result.form == "ask" if query.expect is None else query.expect
    name = CheckName(query.id, query.type, query.dimension or ("coverage" if expect else "faithfulness"))
    text = query.text if result.form == "ask" else _as_ask(query.text)
    row = AskRow(grading.task.slug, name.id, name.type, declare_prefixes(text), expect, grading.graph.name.value)
    grading.asks.append(row)
    spoke = grading.ask(name, "says_something", {})
    if (result.boolean or bool(result.rows)) == expect:
        return grading.record(name, None if spoke else grading.no_claims_message)
    if result.rows:
        first = min(" ".join(readable(term) for term in row if term is not None) for row in result.rows)
        outcome = f"The query finds {len(result.rows)} rows, such as: {first}."
    else:
        mismatch = f"The query gives {str(not expect).lower()}, where {str(expect).lower()} is expected."
        outcome = grading.absence or mismatch
    return grading.record(name, f"{query.purpose} {outcome}".strip())


def _as_ask(select: str) -> str:
    prologue = re.match(PROLOGUE, select, re.IGNORECASE)
    assert prologue
    return f"{prologue[0]}ASK {{ {{ {select[prologue.end() :]}\n}} }}"
