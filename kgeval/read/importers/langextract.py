"""LangExtract's annotated documents. An extraction is a triple if its attributes name the three parts."""

from itertools import product
from typing import Any

from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.read.importers.json_file import json_file, object_at, objects_in, records_in
from kgeval.read.importers.property_graph import GraphBuilder, Node, part_named


def recognises(path: File) -> bool:
    records = [each for each in records_in(path, "extractions", "text", "document_id") if "extractions" in each]
    extractions = [one for each in records for one in objects_in(each["extractions"])]
    return any("extraction_text" in each for each in extractions) or (bool(records) and not extractions)


def read(path: File) -> Imported:
    file = json_file(path)
    graph, things = GraphBuilder(file.name, file.findings), 0
    for record in file.records:
        text = record.value.get("text")
        slug = graph.document(text, record.value.get("document_id"))
        for place, extraction in enumerate(objects_in(record.value.get("extractions"))):
            line, attributes = file.line(record, "extractions", place), object_at(extraction, "attributes")
            quote, names = _quote(extraction, text), [part_named(key, attributes) for key in "spo"]
            if None in names:
                things += 1
                if isinstance(text, str) and " ".join(quote.casefold().split()) not in " ".join(
                    text.casefold().split()
                ):
                    message = f'"{quote}" is not in the text. It may be copied from an example in the prompt.'
                    graph.lose(message, line, "anchor_not_found", slug)
                continue
            others = {name: value for name, value in attributes.items() if name not in names} | {"quote": quote}
            for subject, predicate, value in product(*(_listed(attributes[str(name)]) for name in names)):
                graph.edge((Node(subject), Node(value)), predicate, others, line, slug)
    imported = graph.imported()
    imported.other_records = things
    return imported


def _quote(extraction: dict[str, Any], text: object) -> str:
    """Return the stretch of the text that LangExtract aligned it with, or else its own words."""
    start, end = (str(object_at(extraction, "char_interval").get(key)) for key in ("start_pos", "end_pos"))
    is_aligned = isinstance(text, str) and all(each.isdecimal() and len(each) < 12 for each in (start, end))
    return (is_aligned and str(text)[int(start) : int(end)]) or str(extraction.get("extraction_text") or "")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
