"""Turn a record of plain names into a claim, as if its extractor had followed kgeval's conventions."""

import re
from typing import Any

from msgspec.structs import replace

from kgeval.io.text import composed
from kgeval.language.values.dates import is_ambiguous_date, parse_period
from kgeval.model.claims import Capability, Claim
from kgeval.model.imports import Imported
from kgeval.model.output.results import Finding
from kgeval.model.terms import Term, names_a_node
from kgeval.read.claims.model_reply import Fault, Record
from kgeval.read.claims.record import RecordReader

_AMOUNT = re.compile(
    r"\W{0,3}\d[\d.,]*(?:[\s'’]\d{3}(?:[.,]\d+)?)*(?:\s?(?i:mio\.?|[mb]n|[mb]illion))?"
    r"\s?(?:[%€$£¥]|EUR|USD|GBP|CHF|[a-zµ°][\w/²°]*(?: [a-z]+)?)?"
)


def read_record(fields: dict[str, Any], file: str, line: int | None) -> tuple[Claim | None, str | None, list[Fault]]:
    """Return the claim as it is written, its document, and what could not be used. Flags and numbers may be text."""
    read = RecordReader(Record(fields, line or 0), file)
    return read.claim, read.slug, [fault for fault in read.faults if fault.rule != "field_repaired"]


def add_record(
    imported: Imported,
    fields: dict[str, Any],
    file: str,
    line: int | None,
    lacks: frozenset[Capability] | None = None,
    description: str = "",
) -> None:
    """Add the claim that has these fields, or a finding if they can't be one."""
    claim, slug, faults = read_record(fields, file, line)
    for fault in faults:
        value = fault.lost[:200] if fault.lost else None
        finding = Finding(rule=fault.rule, severity="error", file=file, line=line, value=value, message=fault.message)
        imported.findings.append(finding)
    if claim and claim.text:
        imported.claims.append((replace(claim, lacks=imported.lacks, line=line), slug))
    elif claim:
        text = claim.object.text
        reads_as_value = parse_period(text) or is_ambiguous_date(text) or _AMOUNT.fullmatch(text)
        converted = replace(
            claim,
            subject=node_named(claim.subject.text),
            predicate=camel_case(claim.predicate),
            object=claim.object if claim.object.kind != "text" or reads_as_value else node_named(text),
            lacks=imported.lacks if lacks is None else lacks,
            description=composed(description),
            line=line,
        )
        imported.claims.append((converted, slug))


def triple_fields(row: object) -> dict[str, Any]:
    """Return [subject, predicate, object] as the fields of a claim. `add_record` reports anything else."""
    return dict(zip("spo", row, strict=False)) if isinstance(row, list) and len(row) <= 3 else {"s": row}


def node_named(name: str) -> Term:
    return Term(name if names_a_node(name) else "ex:" + "-".join(name.lower().split()), "node")


def camel_case(predicate: str) -> str:
    words: list[str] = re.findall(r"[^\W_]+", predicate.lower() if predicate.isupper() else predicate)
    if names_a_node(predicate) or not words:
        return predicate
    return words[0][0].lower() + words[0][1:] + "".join(word[0].upper() + word[1:] for word in words[1:])
