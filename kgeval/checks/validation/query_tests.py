"""Queries as tests: an ASK must be true, and each row that a SELECT returns is a finding."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal

from kgeval.errors import KgevalError
from kgeval.graph.iris import RdfTerm, readable
from kgeval.graph.rdflib_graphs import rdflib_term
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.sparql.engine import QueryEngine, Request
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.templates import QueryTemplate
from kgeval.graph.worker import Worker
from kgeval.io.text import read_text
from kgeval.model.output.results import Finding, Severity
from kgeval.read.rdf_sources import each_once, files_below

# SHACL's names and ROBOT's.
_SEVERITIES: dict[str, Severity] = {
    "error": "error",
    "violation": "error",
    "warning": "warning",
    "warn": "warning",
    "info": "info",
}
_FOCUS, _PATH = ("entity", "this", "focus"), ("property", "path")


class QueryTest(NamedTuple):
    path: Path
    template: QueryTemplate
    severity: Severity
    expects: bool

    def message(self, row: dict[str, RdfTerm]) -> str:
        """Return the header's message, with the row's terms for `{?name}`."""
        header = next(iter(self.template.settings("message")), self.template.description.replace("**", ""))
        text = " ".join(header.split()) or f"The query {self.template.name} does not allow this."
        return re.sub(r"\{[?$]?(\w+)\}", lambda found: _shown(row[found[1]]) if found[1] in row else found[0], text)


def read_query_tests(paths: Sequence[Path]) -> list[QueryTest]:
    files: list[Path] = []
    for path in paths:
        found = files_below(path, (".rq", ".sparql")) if path.is_dir() else [path]
        if not found:
            raise KgevalError("holds no .rq or .sparql file", "Give a file or a folder of queries.", path)
        files += found
    unique = [each for each in each_once(files) if isinstance(each, Path)]
    stems = [each.stem for each in unique]
    return [_test(each, each.stem if stems.count(each.stem) == 1 else each.as_posix()) for each in unique]


def _test(path: Path, name: str) -> QueryTest:
    template = QueryTemplate(name, read_text(path))
    severity = next(iter(template.settings("severity")), "error").strip().lower().removeprefix("sh:")
    expects = next(iter(template.settings("expect")), "true").strip().lower()
    if severity not in _SEVERITIES:
        raise KgevalError(f"has the severity '{severity}'", "Give error, warning or info.", path)
    if expects not in ("true", "false"):
        raise KgevalError(f"expects '{expects}'", "Give true or false.", path)
    return QueryTest(path, template, _SEVERITIES[severity], expects == "true")


def run_query_tests(
    tests: Sequence[QueryTest], nquads: bytes, timeout: float
) -> tuple[list[ShapeResult], list[Finding]]:
    """Return the rows that are about a node, and a finding at the query's own file for each other failure."""
    results, findings = [], []
    with Worker(QueryEngine, timeout) as worker:
        worker.prepare(QueryEngine.hold, nquads)
        for test in tests:
            for each in _failures(test, _answer(test, worker)):
                if isinstance(each, Finding):
                    findings.append(each)
                else:
                    results.append(each)
    return results, findings


def _answer(test: QueryTest, worker: Worker[QueryEngine]) -> QueryResult:
    try:
        answer = worker.call(QueryEngine.run, Request(test.template.text, test.template.text))
    except KgevalError as error:
        raise KgevalError(error.problem, error.remedy, test.path) from None
    if answer.form == "graph":
        raise KgevalError("is neither an ASK nor a SELECT, so it can't fail", "Write it as one of those.", test.path)
    return answer


def _failures(test: QueryTest, answer: QueryResult) -> Iterator[ShapeResult | Finding]:
    name, file = test.template.name, str(test.path)
    if answer.form == "ask" and answer.boolean != test.expects:
        yield Finding(rule=name, severity=test.severity, file=file, message=test.message({}))
    for row in answer.records():
        terms = {key: term for key, term in row.items() if hasattr(term, "value")}
        nodes = (key for key, term in terms.items() if not isinstance(term, Literal))
        focus = next((key for key in (*_FOCUS, *nodes) if key in terms), None)
        path = next((key for key in _PATH if key in terms), None)
        rest = [key for key in row if key not in (focus, path)]
        shown = ", ".join(f"{key}: {_shown(row[key])}" for key in rest)
        if focus is None:
            yield Finding(rule=name, severity=test.severity, file=file, value=shown, message=test.message(row))
            continue
        value: RdfTerm | None = None
        if len(rest) == 1 and rest[0] in terms:
            value = terms[rest[0]]
        elif rest:
            value = Literal(shown)
        yield ShapeResult(
            rule=name,
            severity=test.severity,
            message=test.message(row),
            focus=rdflib_term(terms[focus]),
            path=rdflib_term(terms[path]) if path else None,
            value=None if value is None else rdflib_term(value),
            constraint="query",
        )


def _shown(term: RdfTerm) -> str:
    """A blank node's label changes from run to run."""
    return "[]" if str(term).startswith("_:") else readable(term)
