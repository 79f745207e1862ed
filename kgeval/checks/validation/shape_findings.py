"""Turn SHACL results into findings that point at the claims behind them."""

import dataclasses
from typing import NamedTuple

from msgspec import UNSET, structs
from rdflib import RDF, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from kgeval.graph.iris import KG, PREFIXES, shorten
from kgeval.graph.shacl.results import ShapeResult
from kgeval.model.output.results import Finding
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.model.support import Evidence, as_a_sentence

_KG = Namespace(KG)
_DERIVED_FROM = URIRef(PREFIXES["prov"] + "wasDerivedFrom")


class Located(NamedTuple):
    finding: Finding
    # The IRIs of the claim nodes that the result is about.
    claims: list[str]


def locate(result: ShapeResult, data: Graph, file: str | None = None) -> Located:
    """Return a SHACL result as a finding, with the claims behind it. `file` is its place if there are none."""
    if claim := data.value(result.focus, _KG.verdictOf):
        return _of_a_verdict(result, claim, data)
    claims = sorted(_claims_behind(result, data), key=lambda claim: (*_place(claim, data), str(claim)))
    name, line = _place(claims[0], data) if claims else (file, 0)
    document = data.value(claims[0], _DERIVED_FROM) if claims else None
    others = [str(_place(claim, data)[1]) for claim in claims[1:] if _place(claim, data)[0] == name]
    also = f" Also on {'line' if len(others) == 1 else 'lines'} {', '.join(others[:8])}." if others else ""
    shown: Node | None = result.focus if result.value is None else result.value
    if claims == [result.focus]:
        # A claim is shown by what it says, or by its quote, since the value of one of its fields names nothing.
        shown = data.value(result.focus, _KG.quote) if result.path == _KG.anchorStatus else None
    finding = Finding(
        rule=result.rule,
        severity=result.severity,
        document=shorten(str(document)).removeprefix("doc:") if document else None,
        file=name,
        line=line or None,
        value=_statement(result.focus, data) if shown is None else _readable(shown),
        message=f"{result.message.removesuffix('.')}.{also}" if also else result.message,
        focus=_readable(result.focus),
        path=_readable(result.path) if isinstance(result.path, URIRef) else UNSET,
        constraint=result.constraint or UNSET,
    )
    return Located(finding, [str(claim) for claim in claims])


def _of_a_verdict(result: ShapeResult, claim: Node, data: Graph) -> Located:
    """Return a result on a verdict of support as a finding on its claim, with the verdict's reason and evidence."""
    located = locate(dataclasses.replace(result, focus=claim, path=None, value=None), data)
    finding = structs.replace(located.finding, value=_statement(claim, data))
    if result.rule in SUPPORT_RULES.values():
        finding = structs.replace(finding, message=as_a_sentence(str(data.value(result.focus, _KG.reason))))
    document, start, end, text = (
        str(data.value(result.focus, _KG[name]) or "")
        for name in ("evidenceDocument", "evidenceStart", "evidenceEnd", "evidence")
    )
    if text and end.isdigit():
        evidence = Evidence(
            shorten(document).removeprefix("doc:"), int(start) if start.isdigit() else 0, int(end), text
        )
        finding = structs.replace(finding, evidence=evidence)
    return located._replace(finding=finding)


def _claims_behind(result: ShapeResult, data: Graph) -> list[Node]:
    if (result.focus, RDF.subject, None) in data or (result.focus, _KG.file, None) in data:
        return [result.focus]
    about = list(data.subjects(RDF.subject, result.focus))
    on_path = [claim for claim in about if result.path and (claim, RDF.predicate, result.path) in data]
    with_value = [claim for claim in on_path if result.value is not None and (claim, RDF.object, result.value) in data]
    mentions = (list(data.subjects(role, result.focus)) for role in (RDF.predicate, RDF.object, _KG.confidence))
    return with_value or on_path or about or next(filter(None, mentions), [])


def _place(claim: Node, data: Graph) -> tuple[str, int]:
    line = data.value(claim, _KG.line)
    return str(data.value(claim, _KG.file) or ""), int(str(line)) if str(line).isdigit() else 0


def _statement(claim: Node, data: Graph) -> str:
    if name := data.value(claim, _KG.text) or data.value(claim, _KG.title) or data.value(claim, _KG.linkText):
        return str(name)
    roles = (RDF.subject, RDF.predicate, RDF.object)
    subject, predicate, value = (_readable(data.value(claim, role)) for role in roles)
    return f"{subject} {predicate.removeprefix('ex:')} {value}"


def _readable(term: Node | None) -> str:
    if isinstance(term, URIRef):
        return shorten(str(term))
    # A blank node's label changes from run to run.
    return str(term) if isinstance(term, Literal) else "[]"
