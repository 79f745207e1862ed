"""Turn SHACL results into findings that point at the claims behind them."""

import dataclasses
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from kgeval.graph.shacl.claim_nodes import BLANK, ClaimNodes
from kgeval.graph.shacl.results import ShapeResult
from kgeval.model.output.results import Finding
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.model.support import Evidence, as_a_sentence


class Located(NamedTuple):
    finding: Finding
    # The claim nodes that the result is about.
    claims: list[Any]


def locate(result: ShapeResult, data: ClaimNodes, file: str | None = None) -> Located:
    """Return a SHACL result as a finding, with the claims behind it. `file` is its place if there are none."""
    if verdict_of := data.values(result.focus, "kg:verdictOf"):
        return _of_a_verdict(result, verdict_of[0], data)
    places = {claim: _place(claim, data) for claim in _claims_behind(result, data)}
    claims = sorted(places, key=lambda claim: (*places[claim], str(claim)))
    name, line = places[claims[0]] if claims else (file, 0)
    document = _text(claims[0], "prov:wasDerivedFrom", data) if claims else ""
    others = [str(places[claim][1]) for claim in claims[1:] if places[claim][0] == name]
    also = f" Also on {'line' if len(others) == 1 else 'lines'} {', '.join(others[:8])}." if others else ""
    path = BLANK if result.path is None else data.readable(result.path)
    value = data.readable(result.focus if result.value is None else result.value)
    if claims == [result.focus]:
        # A claim is shown by what it says, or by its quote, since the value of one of its fields names nothing.
        quote = _text(result.focus, "kg:quote", data) if path == "kg:anchorStatus" else ""
        value = quote or _statement(result.focus, data)
    finding = Finding(
        rule=result.rule,
        severity=result.severity,
        document=document.removeprefix("doc:") or None,
        file=name,
        line=line or None,
        value=value,
        message=f"{result.message.removesuffix('.')}.{also}" if also else result.message,
        focus=data.readable(result.focus),
        path=UNSET if path == BLANK else path,
        constraint=result.constraint or UNSET,
    )
    return Located(finding, claims)


def _of_a_verdict(result: ShapeResult, claim: Any, data: ClaimNodes) -> Located:
    """Return a result on a verdict of support as a finding on its claim, with the verdict's reason and evidence."""
    located = locate(dataclasses.replace(result, focus=claim, path=None, value=None), data)
    finding = replace(located.finding, value=_statement(claim, data))
    if result.rule in SUPPORT_RULES.values():
        finding = replace(finding, message=as_a_sentence(_text(result.focus, "kg:reason", data)))
    document, start, end, text = (
        _text(result.focus, name, data)
        for name in ("kg:evidenceDocument", "kg:evidenceStart", "kg:evidenceEnd", "kg:evidence")
    )
    if text and end.isdigit():
        evidence = Evidence(document.removeprefix("doc:"), int(start) if start.isdigit() else 0, int(end), text)
        finding = replace(finding, evidence=evidence)
    return located._replace(finding=finding)


def _claims_behind(result: ShapeResult, data: ClaimNodes) -> list[Any]:
    if data.values(result.focus, "rdf:subject") or data.values(result.focus, "kg:file"):
        return [result.focus]
    about = data.having("rdf:subject", result.focus)
    on_path = [claim for claim in about if result.path in data.values(claim, "rdf:predicate")]
    with_value = [claim for claim in on_path if result.value in data.values(claim, "rdf:object")]
    mentions = (data.having(role, result.focus) for role in ("rdf:predicate", "rdf:object", "kg:confidence"))
    return with_value or on_path or about or next(filter(None, mentions), [])


def _place(claim: Any, data: ClaimNodes) -> tuple[str, int]:
    line = _text(claim, "kg:line", data)
    return _text(claim, "kg:file", data), int(line) if line.isdigit() else 0


def _statement(claim: Any, data: ClaimNodes) -> str:
    for name in ("kg:text", "kg:title", "kg:linkText"):
        if text := _text(claim, name, data):
            return text
    subject, predicate, value = (
        _text(claim, role, data, BLANK) for role in ("rdf:subject", "rdf:predicate", "rdf:object")
    )
    return f"{subject} {predicate.removeprefix('ex:')} {value}"


def _text(node: Any, name: str, data: ClaimNodes, default: str = "") -> str:
    values = data.values(node, name)
    return data.readable(values[0]) if values else default
