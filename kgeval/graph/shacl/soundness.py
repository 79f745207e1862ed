"""Check a user's shapes before they run. A faulty shape would pass bad data, or blame good data."""

import difflib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import pyshacl
from pyshacl.constraints import ALL_CONSTRAINT_PARAMETERS
from rdflib import SH, BNode, Graph, URIRef
from rdflib.term import Node

from kgeval.errors import KgevalError
from kgeval.graph.iris import shorten
from kgeval.graph.shacl.messages import constraint_of
from kgeval.graph.shacl.query_store import refuse_calls
from kgeval.graph.statements import Statements
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.results import Finding

_NEARLY_SHACL = re.compile(r"(?i)https?://(?:www\.)?w3\.org/ns/shacl(?:[#/]|(?!-))")


def check_terms(shapes: Graph, source: SourceFile) -> Iterator[Finding]:
    """Raise for a term that was meant to be SHACL's, or that calls out. Yield a warning for one that does nothing."""
    _refuse_network(shapes, source)
    terms = {str(term) for triple in shapes for term in triple if isinstance(term, URIRef)}
    for term in sorted(each for each in terms if _NEARLY_SHACL.match(each) and each != str(SH)):
        name = term.removeprefix(str(SH))
        if not term.startswith(str(SH)):
            if (None, URIRef(term), None) in shapes:
                problem = f"uses <{term}>, which is not in SHACL's namespace"
                raise KgevalError(problem, f"Declare the prefix as <{SH}>.", source.path, _line(source, "/ns/shacl"))
        elif name.startswith(("js", "JS")) and (None, URIRef(term), None) in shapes:
            raise KgevalError(f"uses sh:{name}, and no JavaScript is run", "Write it in SPARQL.", source.path)
        elif name not in _vocabulary().values():
            line = _line(source, rf"[:#]{re.escape(name)}\b")
            if meant := difflib.get_close_matches(name.lower(), _vocabulary(), n=1, cutoff=0.85):
                remedy = f"Did you mean sh:{_vocabulary()[meant[0]]}?"
                raise KgevalError(f"uses sh:{name}, which SHACL does not have", remedy, source.path, line)
            message = f"The validator does not know sh:{name}, so it checks nothing."
            yield Finding(
                rule="shape_term_unknown", severity="warning", file=str(source.path), line=line, message=message
            )


def refuse_ill_formed(shapes: Graph, sources: Sequence[SourceFile]) -> None:
    """Raise for the first thing that SHACL's own shapes find wrong with these."""
    _, report, _ = pyshacl.validate(shapes, shacl_graph=_shapes_for_shapes(), inference=None)
    results = list(report.subjects(SH.focusNode))
    if not results:
        return
    own = {URIRef(f"{SH}{name}") for name in _vocabulary().values()}
    # One fault gives several results. That on one of SHACL's own properties says most.
    result = min(results, key=lambda each: (report.value(each, SH.resultPath) not in own, _fault(report, each)))
    problem = _fault(report, result)
    focus, path, value = (report.value(result, each) for each in (SH.focusNode, SH.resultPath, SH.value))
    above = [pair for pair in shapes.subject_predicates(focus) if pair[1] in own]
    if path not in own and above:
        # The result is on the value alone, so the property is looked up.
        value, (focus, path) = focus, min(above, key=str)
        problem = f"{_shown(path)} can't be {_shown(value)}; it takes a well-formed list, shape or path"
    place = Statements(sources).locator([focus], shapes).place(focus, path, value)
    remedy = "Mend that shape. The data was not looked at."
    raise KgevalError(f"is not usable as SHACL: {problem}", remedy, place.source.path, place.line)


def _fault(report: Graph, result: Node) -> str:
    path, value = (report.value(result, each) for each in (SH.resultPath, SH.value))
    constraint = constraint_of(report.value(result, SH.sourceConstraintComponent))
    if not isinstance(path, URIRef):
        return f"{_shown(value)} is not a well-formed shape, path or list"
    if value is None:
        return f"a shape has too {'few' if constraint == 'minCount' else 'many'} values of {_shown(path)}"
    allowed = _shapes_for_shapes().value(report.value(result, SH.sourceShape), URIRef(f"{SH}{constraint}"))
    wanted = {
        "nodeKind": f"a term of the kind {_shown(allowed)}",
        "datatype": f"an {_shown(allowed)}",
        "in": f"one of {', '.join(map(_shown, _shapes_for_shapes().items(allowed))) if allowed else ''}",
        "node": "a list in round brackets" if str(allowed).endswith("ListShape") else "a shape or a path of that kind",
    }
    return f"{_shown(path)} can't be {_shown(value)}; it takes {wanted.get(constraint, 'another value')}"


def _shown(term: Node | None) -> str:
    if isinstance(term, BNode) or term is None:
        return "[ … ]"
    return shorten(str(term).replace(str(SH), "sh:")) if isinstance(term, URIRef) else f'"{term}"'


def _line(source: SourceFile, pattern: str) -> int | None:
    found = re.search(pattern, source.text)
    return source.text.count("\n", 0, found.start()) + 1 if found else None


@cache
def _vocabulary() -> dict[str, str]:
    """SHACL's terms by their lower-case names. A property comes after the class that has the same name."""
    names = sorted({str(each).removeprefix(str(SH)) for each in (*dir(SH), *ALL_CONSTRAINT_PARAMETERS)})
    return {name: name for name in names} | {name.lower(): name for name in names}


@cache
def _shapes_for_shapes() -> Graph:
    return Graph().parse(data=files("pyshacl.assets").joinpath("shacl-shacl.ttl").read_bytes(), format="turtle")


def _refuse_network(shapes: Graph, source: SourceFile) -> None:
    """The store refuses such a query too, but only if some node makes it run."""
    for query in (each for kind in (SH.select, SH.ask, SH.construct) for each in shapes.objects(None, kind)):
        from pyparsing import ParseBaseException
        from rdflib.plugins.sparql.parser import parseQuery

        try:
            refuse_calls(parseQuery(str(query)), source.path)
        except (ParseBaseException, RecursionError) as error:
            problem = f"a shape's SPARQL does not parse: {str(error).splitlines()[0]}"
            raise KgevalError(problem, "Mend the query.", source.path) from error
