"""Tell an RDF file from others, and read it without fetching anything."""

import mmap
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyoxigraph import Quad, RdfFormat, parse

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_ld import with_local_contexts
from kgeval.io.syntax.xml_text import read_xml_text
from kgeval.io.text import opening_of, read_text, unreadable
from kgeval.limits import MAX_NESTING, MEGABYTE, TOO_DEEP
from kgeval.model.files import File

RDF_SUFFIXES = {
    ".ttl": RdfFormat.TURTLE,
    ".turtle": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".nquads": RdfFormat.N_QUADS,
    ".n3": RdfFormat.N3,
    ".jsonld": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
}
_OPENINGS = {
    RdfFormat.JSON_LD: r'\s*\[?\s*\{\s*"@(?:context|graph|id)"',
    RdfFormat.RDF_XML: r"\s*(?:<[?!][^>]*>\s*)*<rdf:RDF",
    RdfFormat.TRIG: r"(?:\s|#.*\n)*(?:@prefix|@base|PREFIX|BASE) ",
    RdfFormat.N_QUADS: r"<\w+:[^\s>]*> <\w+:[^\s>]*> ",
}
# Oxigraph overflows its stack on triple terms that nest very deeply.
_DEEP_TRIPLE_TERM = re.compile(rb"\)>>(?:\s*+\)>>){%d}" % MAX_NESTING)
_STREAMED_FROM = 50 * MEGABYTE
# The others are looked over before they are parsed.
_STREAMED_FORMATS = (RdfFormat.TURTLE, RdfFormat.TRIG, RdfFormat.N_TRIPLES, RdfFormat.N_QUADS, RdfFormat.N3)


def rdf_format_of(path: File) -> RdfFormat | None:
    if not path.is_file():
        return None
    opening = opening_of(path)
    by_content = next((form for form, pattern in _OPENINGS.items() if re.match(pattern, opening)), None)
    by_name = RDF_SUFFIXES.get(path.suffix.lower())
    # Ontologies are called .owl in any syntax.
    if path.suffix.lower() == ".owl":
        return by_content or by_name
    return by_name or by_content


def read_rdf_text(path: File, form: RdfFormat) -> str:
    text = read_xml_text(path) if form == RdfFormat.RDF_XML else read_text(path)
    return with_local_contexts(text, path) if form == RdfFormat.JSON_LD else text


def read_quads(path: File, form: RdfFormat) -> Iterator[Quad]:
    try:
        yield from parse(**_source(path, form), format=form, base_iri="http://example.org/")
    except OSError as error:
        raise unreadable(path, error) from error
    except SyntaxError as error:
        cause = re.sub(r"^Parser error (?:at|between) line .*?: ", "", error.msg)
        raise KgevalError(f"is not valid {form.name}: {cause}", "Mend the syntax there.", path, error.lineno) from None


def _source(path: File, form: RdfFormat) -> dict[str, Any]:
    if form in _STREAMED_FORMATS and isinstance(path, Path) and path.stat().st_size > _STREAMED_FROM:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            # Oxigraph reads only UTF-8 that has no byte-order mark.
            if content[:2].isascii() and b"\0" not in content[:2]:
                refuse_deep_triple_terms(content, path)
                return {"path": path}
    data = read_rdf_text(path, form).encode()
    refuse_deep_triple_terms(data, path)
    return {"input": data}


def refuse_deep_triple_terms(content: bytes | mmap.mmap, path: File) -> None:
    if _DEEP_TRIPLE_TERM.search(content):
        raise KgevalError(f"has a triple term that {TOO_DEEP}", "Flatten it.", path)
