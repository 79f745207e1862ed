"""The output file of OpenAI's Batch API: a model's reply for each document, which its `custom_id` names."""

import re
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.io.syntax.replies import answer_in, text_of_message
from kgeval.model.files import File, InMemory
from kgeval.model.imports import Imported
from kgeval.model.output.results import Finding
from kgeval.read.importers.json_file import json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder

_FENCED = re.compile(r"(?s)```\w*\s*\n(.*?)\n\s*```")


def recognises(path: File) -> bool:
    return any("response" in each or "error" in each for each in records_in(path, "custom_id")[:1])


def read(path: File, read_reply: Callable[[File], Imported]) -> Imported:
    """`read_reply` reads one reply, in whatever form the prompt asked for."""
    file, parts = json_file(path), []
    graph = GraphBuilder(file.name, file.findings)
    for record in sorted(file.records, key=lambda each: str(each.value.get("custom_id"))):
        slug, line = str(graph.document(None, record.value.get("custom_id") or "unnamed")), file.line(record)
        try:
            part = read_reply(InMemory(file.name, slug, ".json", _reply_in(record.value)))
        except KgevalError as error:
            graph.lose(f"The reply for {slug} {error.advice}", line, "document_unreadable", slug)
            continue
        part.claims = [(replace(claim, line=line), slug) for claim, _ in part.claims]
        part.findings = [_at(each, slug, line) for each in part.findings]
        parts.append(part)
    imported = graph.imported()
    if with_claims := [each.lacks for each in parts if each.claims]:
        imported.lacks = frozenset.intersection(*with_claims)
    imported.claims = [claim for each in parts for claim in each.claims]
    found = (finding for each in parts for finding in each.findings)
    # A field that is dropped is named once, and not for each reply.
    imported.findings += {each.value if each.rule == "fields_dropped" else each: each for each in found}.values()
    return imported


def _reply_in(row: dict[str, Any]) -> str:
    body = object_at(row, "response", "body")
    choice = next(iter(objects_in(body.get("choices"))), {})
    # The Responses API has a list of items in place of choices.
    message = object_at(choice, "message") or next(
        (each for each in objects_in(body.get("output")) if "content" in each), {}
    )
    text = text_of_message(message)
    if not text:
        failure = object_at(row, "error").get("message") or object_at(body, "error").get("message")
        cause = failure or message.get("refusal") or "it has no text"
        raise KgevalError(f"is missing: {str(cause)[:200].rstrip('.')}", "Run that request again.")
    if choice.get("finish_reason") in ("length", "content_filter"):
        raise KgevalError(f"was cut short ({choice['finish_reason']})", "Run that request again.")
    fenced = _FENCED.findall(answer_in(text))
    return str(fenced[0]) if len(fenced) == 1 else answer_in(text)


def _at(finding: Finding, slug: str, line: int | None) -> Finding:
    return replace(finding, document=slug, line=line)
