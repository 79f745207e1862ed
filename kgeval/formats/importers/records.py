"""Turn a record of plain names into a claim, as if its extractor had followed kgeval's conventions."""

import re
from typing import Any

from msgspec.structs import replace

from kgeval.formats.claim_record import RecordReader
from kgeval.formats.model_reply import Record
from kgeval.model.claims import Capability
from kgeval.model.imports import Imported
from kgeval.model.periods import parse_period
from kgeval.model.results import Finding
from kgeval.model.terms import Term, names_a_node

_AMOUNT = re.compile(r"\W{0,3}\d[\d.,]*\s?(?:%|[a-zµ°][\w/²°]*(?: [a-z]+)?)?")


def add_record(
    imported: Imported,
    fields: dict[str, Any],
    file: str,
    line: int | None,
    lacks: frozenset[Capability] | None = None,
    description: str = "",
) -> None:
    """`fields` has the keys of a claim. A record that can't be one becomes a finding."""
    read = RecordReader(Record(fields, line or 0), file)
    for fault in (fault for fault in read.faults if fault.rule != "field_repaired"):
        value = fault.lost[:200] if fault.lost else None
        imported.findings.append(
            Finding(rule=fault.rule, severity="error", file=file, line=line, value=value, message=fault.message)
        )
    if claim := read.claim:
        is_value = (
            claim.object.kind != "text" or parse_period(claim.object.text) or _AMOUNT.fullmatch(claim.object.text)
        )
        converted = replace(
            claim,
            subject=node_named(claim.subject.text),
            predicate=camel_case(claim.predicate),
            object=claim.object if is_value else node_named(claim.object.text),
            lacks=imported.lacks if lacks is None else lacks,
            description=description,
            line=line,
        )
        imported.claims.append((converted, read.slug))


def node_named(name: str) -> Term:
    return Term(name if names_a_node(name) else "ex:" + "-".join(name.lower().split()), "node")


def camel_case(predicate: str) -> str:
    words = re.findall(r"[^\W_]+", predicate.lower() if predicate.isupper() else predicate)
    if names_a_node(predicate) or not words:
        return predicate
    return words[0][0].lower() + words[0][1:] + "".join(word[0].upper() + word[1:] for word in words[1:])
