"""`kgeval validate`, as a function."""

import logging
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from urllib.parse import quote

from rdflib import RDF, RDFS, SH, BNode, Graph, Literal, URIRef

from kgeval.checks.baseline import known_from, read_validation
from kgeval.checks.validation.query_tests import read_query_tests, run_query_tests
from kgeval.checks.validation.shape_coverage import unused_shapes
from kgeval.errors import KgevalError, require_one_of
from kgeval.graph.iris import KG, shorten
from kgeval.graph.shacl.conformance import Conformance, add_result, empty_report
from kgeval.graph.shacl.native import UnsupportedError, native_conformance
from kgeval.graph.shacl.runner import ShapeRunner
from kgeval.graph.shacl.shapes import Shapes, bundled_shapes
from kgeval.io.in_memory import Documents, Input
from kgeval.io.text import optional_path
from kgeval.model.files import AnyPath, File
from kgeval.model.output.results import Finding
from kgeval.model.output.validation import Validation
from kgeval.pipeline.validation_data import ValidationData
from kgeval.read.rdf_sources import sources_of, with_imports
from kgeval.read.registry import documents_folder, input_file

_INFERENCES = ("rdfs", "owlrl")
_ENGINES = ("pyshacl", "native")

_log = logging.getLogger(__name__)


def validate(
    input: Input,
    shapes: Input = (),
    *,
    ontology: Input = (),
    queries: AnyPath | Iterable[AnyPath] = (),
    baseline: AnyPath | Validation | None = None,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    inference: str | None = None,
    support: bool = True,
    engine: str = "pyshacl",
    timeout: float = 30,
) -> Validation:
    """Run the bundled shapes, or these, and any queries on claims, a wiki, a store or RDF.

    The input, the shapes and the ontology may each be a path, a list of paths or a value.
    """
    if inference is not None:
        require_one_of(inference, _INFERENCES, "kind of inference")
    require_one_of(engine, _ENGINES, "engine")
    earlier = None if baseline is None else read_validation(baseline)
    tests = read_query_tests([Path(queries)] if isinstance(queries, str | PathLike) else list(map(Path, queries)))
    given_shapes, given_ontology = sources_of(shapes, "shapes"), sources_of(ontology, "ontology")
    shape_sources, findings = with_imports(given_shapes, given_ontology)
    ontology_sources, not_imported = with_imports(given_ontology)
    own = Shapes(shape_sources) if shape_sources else None
    if own and not own.targeted:
        remedy = "Give a shape an sh:targetClass, or another target."
        raise KgevalError("holds no shape with a target, so nothing would be validated", remedy, own.place)

    data = ValidationData(_inputs(input), [each.path for each in shape_sources], from_format)
    data.read_claims(documents_folder(docs), optional_path(doc), support)
    data.add_rdf(ontology_sources)
    native = _natively(own, data, inference) if engine == "native" else None
    conformance = native or _with_pyshacl(own, data, inference, timeout, has_queries=bool(tests))
    findings += [*not_imported, *data.findings, *data.located(conformance.results, of_statements=bool(native))]
    findings += _doubts(own, conformance, data) if own else ()
    if not (own or tests or any(conformance.examined.values())):
        message = "No shape examined any node, so nothing could fail. Give shapes with targets in this data: --shapes."
        findings.append(Finding(rule="shape_unused", severity="warning", file=data.name, message=message))

    rows, others = run_query_tests(tests, data.nquads(), timeout) if tests else ([], [])
    failures = [*data.located(rows), *others]
    for each in rows:
        add_result(
            conformance.report, each, URIRef(f"urn:kgeval:query:{quote(each.rule)}"), SH.SPARQLConstraintComponent
        )
    if failures:
        root = conformance.report.value(None, RDF.type, SH.ValidationReport) or BNode()
        conformance.report.set((root, SH.conforms, Literal(False)))
    findings = sorted((*findings, *failures), key=lambda finding: finding.order)
    return Validation(
        conforms=not (conformance.results or failures),
        counts=data.counts,
        shapes=conformance.examined,
        queries=tuple(each.template.name for each in tests),
        findings=tuple(known_from(earlier, findings) if earlier else findings),
        graph=conformance.report,
    )


def _inputs(given: Input) -> list[File]:
    """A list of paths or graphs is several inputs. Any other list is one, of claims."""
    is_several = isinstance(given, list | tuple) and all(isinstance(each, str | PathLike | Graph) for each in given)
    return [input_file(each) for each in given] if is_several and given else [input_file(given)]  # type: ignore[union-attr]


def _natively(shapes: Shapes | None, data: ValidationData, inference: str | None) -> Conformance | None:
    try:
        if shapes is None or inference or not data.is_plain_rdf:
            raise UnsupportedError("it runs only your own shapes, on RDF, with no inference")
        if not data.statements.are_whole:
            raise UnsupportedError("its parser refuses the data")
        return native_conformance(shapes, data.statements)
    except UnsupportedError as reason:
        _log.warning("pySHACL runs the shapes in place of the native engine: %s.", reason)
        return None


def _with_pyshacl(
    shapes: Shapes | None, data: ValidationData, inference: str | None, timeout: float, has_queries: bool
) -> Conformance:
    if shapes is not None:
        with ShapeRunner(timeout) as runner:
            return runner.validate(shapes, data.graph, inference, keep_conclusions=True)
    if has_queries and data.is_plain_rdf and not inference:
        return Conformance((), empty_report())
    has_pages = (None, RDF.type, URIRef(KG + "Page")) in data.graph
    bundled = bundled_shapes(*["claims", "anchors", "support"] * (not data.counts.pages), *["wiki"] * has_pages)
    return bundled.validate(data.graph, inference, keep_conclusions=True)


def _doubts(shapes: Shapes, conformance: Conformance, data: ValidationData) -> Iterator[Finding]:
    """Yield a warning for each way in which a user's shapes may have checked less than was meant."""
    yield from shapes.findings
    yield from unused_shapes(conformance.examined, None)
    targets = set(shapes.graph.objects(None, SH.targetClass))
    for narrow, broad in shapes.graph.subject_objects(RDFS.subClassOf):
        is_missed = broad in targets and narrow not in targets and (None, RDF.type, narrow) in data.graph
        if not is_missed or (narrow, RDFS.subClassOf, broad) in data.graph:
            continue
        message = f"Only the shapes say that this is a kind of {shorten(str(broad))}, which SHACL does not heed."
        yield Finding(
            rule="subclass_ignored",
            severity="warning",
            value=shorten(str(narrow)),
            message=f"{message} Give that file as --ontology too.",
        )
