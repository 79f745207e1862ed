"""Lint gold, and give its JSON Schema."""

from pathlib import Path
from typing import Any

import msgspec

from kgeval.curation.faults import Fault, claim_gold_faults, wiki_gold_faults
from kgeval.curation.question_faults import question_findings
from kgeval.errors import KgevalError
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.text import optional_path
from kgeval.language.predicates.matcher import predicate_matcher
from kgeval.model.answers import QuestionSet
from kgeval.model.files import AnyPath
from kgeval.model.gold.claims import Gold
from kgeval.model.gold.wiki import CHECK_TYPES, ItemFields, WikiSuite
from kgeval.model.output.results import Finding
from kgeval.read.documents import read_documents, read_sources
from kgeval.read.gold.wiki import SECTIONS
from kgeval.read.registry import is_table_gold, read_gold


def lint_gold(gold: AnyPath, *, docs: AnyPath | None = None) -> list[Finding]:
    suite = read_gold(Path(gold))
    if isinstance(suite, QuestionSet):
        if docs is not None:
            raise KgevalError("--docs does not apply to a set of questions", "Leave it out.")
        return question_findings(suite)
    read = read_sources if isinstance(suite, WikiSuite) else read_documents
    documents = read(optional_path(docs) or suite.corpus)
    lines = {} if is_table_gold(suite.gold_file) else _lines(StructuredFile(suite.gold_file))
    faults: list[tuple[str | None, Fault]] = []
    if isinstance(suite, WikiSuite):
        faults += ((None, fault) for fault in wiki_gold_faults(suite, documents))
    else:
        predicates = predicate_matcher(suite.extensions)
        for slug, each in suite.gold.documents.items():
            faults += ((slug, fault) for fault in claim_gold_faults(each, documents.get(slug), predicates))
            if documents and slug not in documents:
                faults.append((slug, Fault("gold_unsupported", "", "The corpus has no such document.")))
    findings = [
        Finding(
            rule=fault.rule,
            severity="error",
            document=slug,
            file=suite.gold_file.name,
            line=lines.get((slug, fault.id)),
            value=f"{slug or ''} {fault.id}".strip(),
            message=fault.message,
        )
        for slug, fault in dict.fromkeys(faults)
    ]
    if not documents:
        message = "There is no corpus to hold the gold against. Pass --docs."
        findings.append(Finding(rule="corpus_missing", severity="warning", message=message))
    return findings


def _lines(file: StructuredFile) -> dict[tuple[str | None, str], int]:
    """Return the line of each item, by its document and id."""
    found: dict[tuple[str | None, str], int] = {}
    for location, line in file.lines.items():
        slug = str(location[1]) if location[:1] == ("documents",) and len(location) > 1 else None
        if len(location) == 2 and slug:
            found[slug, ""] = line
        elif location[-1:] == ("id",):
            value = file.data
            for step in location:
                value = value[step]
            found[slug, str(value)] = line
    return found


def gold_schema(kind: str = "claims") -> dict[str, Any]:
    schema = _wiki_schema() if kind == "wiki" else _claims_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_loosened(schema)}


def _claims_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(Gold)
    schema["$defs"]["GoldClaim"]["oneOf"] = [{"required": ["s", "p", "o"]}, {"required": ["text"]}]
    return schema


def _wiki_schema() -> dict[str, Any]:
    (item, *_), definitions = msgspec.json.schema_components([ItemFields, *CHECK_TYPES.values()])
    checks = []
    for name, struct in CHECK_TYPES.items():
        # Parameters may stand inline, under `params`, or be left to the item.
        parameters = {key: value for key, value in definitions[struct.__name__].items() if key != "required"}
        properties = {**parameters["properties"], "type": {"const": name}, "params": parameters}
        checks.append({**parameters, "properties": properties, "required": ["type"]})
    check = {"$ref": "#/$defs/Check"}
    definitions["ItemFields"]["properties"] |= {"check": check, "checks": {"type": "array", "items": check}}
    properties = {section: {"type": "array", "items": item} for section in SECTIONS} | {"idempotence": item}
    return {"type": "object", "properties": properties, "$defs": {**definitions, "Check": {"anyOf": checks}}}


def _loosened(schema: Any) -> Any:
    """Return a schema that takes any scalar for text, as kgeval does, so that an editor accepts `o: 1868`."""
    if isinstance(schema, list):
        return list(map(_loosened, schema))
    if not isinstance(schema, dict):
        return schema
    scalars = {"type": ["string", "number", "boolean"]} if schema.get("type") == "string" else {}
    return {key: _loosened(value) for key, value in schema.items()} | scalars
