"""`kgeval validate`, as a function."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyoxigraph import Dataset, RdfFormat, Store
from rdflib import RDF, Graph, URIRef

from kgeval.checks.shape_findings import locate, unused_shapes
from kgeval.errors import KgevalError, require_one_of
from kgeval.graph.iris import KG, iri
from kgeval.graph.rdflib_graphs import parse_rdf, to_rdflib
from kgeval.graph.records import DEFAULT_GRAPH
from kgeval.graph.shacl.shapes import Shapes, bundled_shapes
from kgeval.graph.store.folder import is_store, with_store
from kgeval.graph.store.inputs import in_memory
from kgeval.io.in_memory import Documents, Input, as_file
from kgeval.io.rdf_files import rdf_format_of, read_rdf_text
from kgeval.io.text import members_of, optional_path
from kgeval.model.files import AnyPath, File, is_folder
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.report import Counts
from kgeval.model.output.results import Finding
from kgeval.model.output.validation import Validation
from kgeval.pipeline.assessed import assess_input
from kgeval.read.registry import documents_folder, input_file

_INFERENCES = ("rdfs", "owlrl")


@dataclass(frozen=True)
class _Data:
    graph: Graph
    counts: Counts
    findings: Sequence[Finding] = ()


def validate(
    input: Input,
    shapes: Input = (),
    *,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    inference: str | None = None,
    support: bool = True,
) -> Validation:
    """Run the bundled shapes, or these, on claims, a wiki, a store or RDF. Each may be a path or a value."""
    if inference is not None:
        require_one_of(inference, _INFERENCES, "kind of inference")
    path = input_file(input)
    sources = _shape_files(shapes)
    data = _read(path, documents_folder(docs), optional_path(doc), from_format, support)
    has_pages = (None, RDF.type, URIRef(KG + "Page")) in data.graph
    bundled = ["claims", "anchors", "support"] * (not data.counts.pages) + ["wiki"] * has_pages
    chosen = Shapes(sources) if sources else bundled_shapes(*bundled)
    conformance = chosen.validate(data.graph, inference)
    examined = chosen.examined(data.graph)
    findings = [*data.findings, *(locate(result, data.graph, path.name).finding for result in conformance.results)]
    if sources:
        findings += unused_shapes(examined, None)
    if not any(examined.values()) and not (sources and examined):
        message = "No shape examined any node, so nothing could fail. Give shapes with targets in this data: --shapes."
        findings.append(Finding(rule="shape_unused", severity="warning", file=path.name, message=message))
    return Validation(
        conforms=not conformance.results,
        counts=data.counts,
        shapes=examined,
        findings=tuple(sorted(findings, key=lambda finding: finding.order)),
        graph=conformance.report,
    )


def _shape_files(shapes: Input) -> list[SourceFile]:
    given: list[Input] = [shapes]
    if isinstance(shapes, Iterable) and not isinstance(shapes, str | Graph | Store | Dataset):
        given = list(shapes)
    paths: list[File] = []
    for each in given:
        file = as_file(each, "shapes")
        paths += members_of(file, (".ttl",)) if file.is_dir() else [file]
    if given and not paths:
        raise KgevalError("holds no .ttl file", "Give a file of shapes.", given[0])
    return [_source(path, rdf_format_of(path) or RdfFormat.TURTLE) for path in paths]


def _source(path: File, form: RdfFormat) -> SourceFile:
    return SourceFile(path, read_rdf_text(path, form), form.media_type)


def _read(path: File, docs: File | None, doc: File | None, kind: str | None, support: bool) -> _Data:
    if is_folder(path) and is_store(path):
        graph = with_store(path, _open_records)
    elif form := rdf_format_of(path):
        # Not through Oxigraph, which would rewrite literals: 01 as 1, xsd:int as xsd:integer.
        graph = parse_rdf(_source(path, form))
    else:
        inputs = assess_input(path, docs, doc, kind, support)
        return _Data(_open_records(in_memory(inputs)), inputs.counts, inputs.findings)
    claims = set(graph.subjects(RDF.type, URIRef(KG + "Claim")))
    documents = set(graph.objects(None, URIRef(iri("prov:wasDerivedFrom").value))) if claims else ()
    return _Data(graph, Counts(documents=len(documents), claims=len(claims)))


def _open_records(store: Store) -> Graph:
    """What was superseded or retracted can no longer be mended, so it is not held against the store."""
    closed = {quad.subject for quad in store.quads_for_pattern(None, iri("kg:knownUntil"), None, DEFAULT_GRAPH)}
    return to_rdflib(
        quad for quad in store.quads_for_pattern(None, None, None, DEFAULT_GRAPH) if quad.subject not in closed
    )
