"""Any RDF file. Each triple is a claim, and labels are the names of nodes and predicates."""

from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, RdfFormat

from kgeval.io.syntax.rdf_files import rdf_format_of, read_quads
from kgeval.io.text import composed, name_as_text
from kgeval.model.claims import Claim
from kgeval.model.files import File
from kgeval.model.imports import Imported
from kgeval.model.terms import CLAIM_PREFIXES, Term, TermKind, local_name, names_a_node
from kgeval.read.importers.records import camel_case

_LABELS = (CLAIM_PREFIXES["rdfs"] + "label", CLAIM_PREFIXES["skos"] + "prefLabel")
_KINDS: dict[str, TermKind] = {"integer": "number", "decimal": "number", "double": "number", "boolean": "boolean"}


def recognises(path: File) -> bool:
    return rdf_format_of(path) is not None


def read(path: File) -> Imported:
    imported = Imported(frozenset({"anchors", "flags", "times"}))
    quads = list(dict.fromkeys(read_quads(path, rdf_format_of(path) or RdfFormat.TRIG)))
    labels = {
        quad.subject: composed(quad.object.value)
        for quad in reversed(quads)
        if quad.predicate.value in _LABELS
        and isinstance(quad.object, Literal)
        and (quad.object.language or "en").startswith("en")
    }
    name = name_as_text(path.name)
    blanks: dict[object, int] = {}

    def term(node: object) -> Term:
        if isinstance(node, Literal):
            return Term(composed(node.value), _KINDS.get(node.datatype.value.rpartition("#")[2], "text"))
        if isinstance(node, NamedNode):
            return Term(_short(node.value), "node")
        # A parser's labels for blank nodes change from run to run.
        return Term(f"ex:blank-{blanks.setdefault(node, len(blanks) + 1)}", "node")

    for quad in quads:
        label = labels.get(quad.predicate)
        predicate = _short(quad.predicate.value).removeprefix("ex:") if label is None else camel_case(label)
        claim = Claim(term(quad.subject), predicate, term(quad.object), lacks=imported.lacks, file=name)
        slug = local_name(_short(quad.graph_name.value)) if isinstance(quad.graph_name, NamedNode) else None
        imported.claims.append((claim, slug))
    return imported


def _short(address: str) -> str:
    for prefix, namespace in CLAIM_PREFIXES.items():
        if address.startswith(namespace) and address != namespace and "#" not in address.removeprefix(namespace):
            return f"{prefix}:{composed(unquote(address.removeprefix(namespace)))}"
    return composed(address if names_a_node(address) else f"ex:{address}")
