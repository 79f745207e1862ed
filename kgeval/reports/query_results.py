"""The result of a query, in each format."""

import csv
import io
from collections.abc import Mapping
from typing import Any, cast

from pyoxigraph import BlankNode, Literal, RdfFormat, Triple, serialize

from kgeval.errors import KgevalError
from kgeval.graph.iris import PREFIXES, RdfTerm, iri, readable
from kgeval.graph.sparql.parameters import declared_parameters
from kgeval.graph.sparql.results import QueryResult
from kgeval.graph.sparql.templates import QueryTemplate
from kgeval.model.output.report import to_json
from kgeval.reports.plain_text import counted, printable, spreadsheet_text
from kgeval.reports.terminal.text_table import text_table


def render_result(result: QueryResult, form: str | None, terminal: bool = False) -> str:
    """Return a result in a format. With none given, a graph is Turtle and anything else a table."""
    if form == "json":
        return to_json(result.to_dict())
    if form == "turtle" or (form is None and result.form == "graph"):
        return _turtle(result)
    if result.form == "ask":
        return "true\n" if result.boolean else "false\n"
    if form == "tsv":
        rows = [[f"?{name}" for name in result.variables], *([_tsv_cell(term) for term in row] for row in result.rows)]
        return "".join("\t".join(row) + "\n" for row in rows)
    if form == "csv":
        buffer = io.StringIO()
        cells = ([_csv_cell(term, terminal) for term in row] for row in result.rows)
        csv.writer(buffer).writerows([result.variables, *cells])
        return buffer.getvalue()
    table = text_table(result.variables, [[_table_cell(term) for term in row] for row in result.rows], terminal)
    return f"{table}{counted(len(result.rows), 'row')}\n"


def render_query_list(queries: Mapping[str, QueryTemplate], form: str | None, terminal: bool = False) -> str:
    listed = [(name, query.purpose, declared_parameters(query)) for name, query in queries.items()]
    if form == "json":
        return to_json([{"name": name, "purpose": purpose, "parameters": each} for name, purpose, each in listed])
    rows = [(name, " ".join(map(str, parameters)), purpose) for name, purpose, parameters in listed]
    return text_table(("name", "parameters", "purpose"), rows, terminal)


def _turtle(result: QueryResult) -> str:
    if result.form != "graph":
        raise KgevalError("only CONSTRUCT and DESCRIBE give Turtle", "Choose table, csv, tsv or json.")
    triples = sorted((Triple(*cast(Any, row)) for row in result.rows), key=str)
    written = "".join(map(str, triples))
    used = {prefix: namespace for prefix, namespace in PREFIXES.items() if namespace in written}
    return (serialize(triples, format=RdfFormat.TURTLE, prefixes=used) or b"").decode()


def _table_cell(term: RdfTerm | None) -> str:
    if isinstance(term, Literal) and term.datatype == iri("xsd:dateTime"):
        return term.value.removesuffix("T00:00:00Z")
    return "" if term is None else readable(term)


def _tsv_cell(term: RdfTerm | None) -> str:
    """Return a term for TSV. A space before "=…" keeps a spreadsheet from running it, and RDF tools ignore it."""
    if isinstance(term, Literal) and spreadsheet_text(term.value) != term.value:
        return f" {term}"
    return "" if term is None else str(term)


def _csv_cell(term: RdfTerm | None, terminal: bool) -> str:
    if term is None or isinstance(term, BlankNode):
        return str(term or "")
    text = spreadsheet_text(getattr(term, "value", str(term)))
    return printable(text) if terminal else text
