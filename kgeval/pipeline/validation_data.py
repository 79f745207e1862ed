"""What a validation looks at: RDF files, claims, wikis and stores, as one graph, with a place for each result."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec.structs import replace
from propcache import cached_property
from pyoxigraph import Store
from rdflib import RDF, BNode, Graph, URIRef

from kgeval.checks.validation.shape_findings import locate
from kgeval.graph.iris import KG, iri
from kgeval.graph.rdflib_graphs import GraphNodes, add_all, new_graph, parse_rdf, to_rdflib
from kgeval.graph.records import DEFAULT_GRAPH
from kgeval.graph.shacl.results import ShapeResult
from kgeval.graph.statements import Statements
from kgeval.graph.store.folder import is_store, with_store
from kgeval.graph.store.inputs import in_memory
from kgeval.io.syntax.rdf_files import RDF_SUFFIXES, rdf_format_of
from kgeval.model.files import File, is_folder
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.report import Counts
from kgeval.model.output.results import Finding
from kgeval.pipeline.assessed import assess_input
from kgeval.read.claims.files import claim_files
from kgeval.read.rdf_sources import dropped_data, each_once, files_below, source_of
from kgeval.read.registry import kind_of


class ValidationData:
    def __init__(self, paths: Sequence[File], leave_out: Collection[File], kind: str | None) -> None:
        """`leave_out` are the files of shapes, which may lie in a folder of data."""
        self.sources: list[SourceFile] = []
        self.findings: list[Finding] = []
        self._paths, self._kind = each_once(paths), kind
        self._others: list[File] = []
        self._records: list[Graph] = []
        self._counts: list[Counts] = []
        self._names: dict[str, str] = {}
        shapes = {each.resolve() for each in leave_out if isinstance(each, Path)}
        files: list[File] = []
        for path in self._paths:
            inside = [each for each in self._rdf_in(path) if each.resolve() not in shapes]
            files += inside or ([path] if rdf_format_of(path) else [])
            self._others += [] if inside or rdf_format_of(path) else [path]
            if len(self._paths) == 1:
                self._names = {str(each): each.relative_to(str(path)).as_posix() for each in inside}
                self._names[str(path)] = path.name
        self.add_rdf([source_of(each) for each in sorted(each_once(files), key=str)])

    def add_rdf(self, sources: Sequence[SourceFile]) -> None:
        known = {each.path.resolve() for each in self.sources if isinstance(each.path, Path)}
        for source in (each for each in sources if not isinstance(each.path, Path) or each.path.resolve() not in known):
            self.sources.append(source)
            self.findings += dropped_data(source, self._name_of(source.path))

    def read_claims(self, docs: File | None, doc: File | None, support: bool) -> None:
        """Read the inputs that are not RDF."""
        for path in self._others:
            if is_folder(path) and is_store(path):
                self._records.append(with_store(path, _open_records))
                self._counts.append(_counts_in(self._records[-1]))
            else:
                inputs = assess_input(path, docs, doc, self._kind, support)
                self._records.append(_open_records(in_memory(inputs)))
                self._counts.append(inputs.counts)
                self.findings += inputs.findings

    @property
    def name(self) -> str:
        return self._name_of(self._paths[0])

    @cached_property
    def is_plain_rdf(self) -> bool:
        return not self._others and not any(KG in each.text for each in self.sources)

    @cached_property
    def graph(self) -> Graph:
        # Not through Oxigraph's store, which would rewrite literals: 01 as 1, xsd:int as xsd:integer.
        first, *others = [*self._records, *map(parse_rdf, self.sources)]
        for each in others:
            add_all(first, each)
        return first

    @cached_property
    def statements(self) -> Statements:
        return Statements(self.sources)

    @property
    def counts(self) -> Counts:
        if len(self._counts) == 1:
            return self._counts[0]
        return Counts(documents=0, claims=0) if self.is_plain_rdf else _counts_in(self.graph)

    def nquads(self) -> bytes:
        """Return all that the shapes saw, for queries. The triples of a named graph are also in that graph."""
        named = "".join(f"{each} .\n" for each in self.statements.in_named_graphs)
        if "graph" in vars(self) or not (self.is_plain_rdf and self.statements.are_whole):
            return self.graph.serialize(format="nt", encoding="utf-8") + named.encode()
        return (" .\n".join([*self.statements.triples, ""]) + named).encode()

    def located(self, results: Sequence[ShapeResult], of_statements: bool = False) -> list[Finding]:
        """Return results as findings. With `of_statements`, their blank nodes are those of `statements`."""
        claims_in = GraphNodes(new_graph() if self.is_plain_rdf else self.graph)
        found = [locate(each, claims_in, self.name) for each in results]
        unplaced = [result for result, each in zip(results, found, strict=True) if not each.claims]
        if not (unplaced and self.sources):
            return [each.finding for each in found]
        nodes = [
            *(each.focus for each in unplaced),
            *(each.value for each in unplaced if isinstance(each.value, BNode)),
        ]
        has_other_labels = not of_statements and any(isinstance(each, BNode) for each in nodes)
        locator = self.statements.locator(nodes, self.graph if has_other_labels else None)
        findings = []
        for result, (finding, claims) in zip(results, found, strict=True):
            if not claims:
                source, line = locator.place(result.focus, result.path, result.value)
                finding = replace(finding, file=self._name_of(source.path), line=line)
            if blanks := [each for each in (result.focus, result.value) if isinstance(each, BNode)]:
                finding = replace(finding, fingerprint="-".join(map(locator.fingerprint, dict.fromkeys(blanks))))
            findings.append(finding)
        return findings

    def _rdf_in(self, path: File) -> list[Path]:
        """Return the files of a folder of RDF, and none for a folder of claims, a wiki or a store."""
        if not is_folder(path) or self._kind is not None or is_store(path):
            return []
        files = files_below(path, RDF_SUFFIXES)
        pages = files_below(path, (".md",)) if files else []
        is_rdf = files and (kind_of(path) == "rdf" or (not claim_files(path) and len(pages) <= len(files)))
        return files if is_rdf else []

    def _name_of(self, path: File) -> str:
        """A lone input's files go by their names inside it, as claims do. Any other goes by its path."""
        return self._names.get(str(path), str(path))


def _counts_in(graph: Graph) -> Counts:
    claims = set(graph.subjects(RDF.type, URIRef(KG + "Claim")))
    documents = set(graph.objects(None, URIRef(iri("prov:wasDerivedFrom").value))) if claims else ()
    return Counts(documents=len(documents), claims=len(claims))


def _open_records(store: Store) -> Graph:
    """What was superseded or retracted can no longer be mended, so it is not held against the store."""
    closed = {quad.subject for quad in store.quads_for_pattern(None, iri("kg:knownUntil"), None, DEFAULT_GRAPH)}
    return to_rdflib(
        quad for quad in store.quads_for_pattern(None, None, None, DEFAULT_GRAPH) if quad.subject not in closed
    )
