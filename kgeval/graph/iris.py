"""The one place where names become IRIs, and IRIs become names again."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode

from kgeval.model.terms import CLAIM_PREFIXES, EX, Term, names_a_node

RdfTerm = NamedNode | BlankNode | Literal

KG = "urn:kgeval:ns#"
PREFIXES = {
    **CLAIM_PREFIXES,
    "sh": "http://www.w3.org/ns/shacl#",
    "kg": KG,
    "doc": "urn:kgeval:document:",
    "source": "urn:kgeval:source:",
    "claim": "urn:kgeval:claim:",
    "run": "urn:kgeval:run:",
    "q": "urn:kgeval:qualifier:",
}

# All but the characters that RFC 3987 allows in a path. `%` is encoded too, so that decoding is exact.
_UNSAFE = re.compile(
    r"[^A-Za-z0-9\-._~!$&'()*+,;=:@/\u00a1-\u1fff\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\ud7ff"
    r"\uf900-\ufdcf\ufdf0-\uffef\U00010000-\U0001fffd\U00020000-\U0002fffd]"
)
_WHOLE_NUMBER = re.compile(r"-?\d+")


@cache
def iri(curie: str) -> NamedNode:
    """A term of a known vocabulary, such as `kg:quote`."""
    prefix, _, local = curie.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def encode(name: str) -> str:
    return _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)


def minted(kind: str, *names: str | int) -> NamedNode:
    """One of kgeval's own resources: a document, a run, a graph, a gold item."""
    return NamedNode(f"urn:kgeval:{kind}:" + ":".join(encode(str(name)).replace(":", "%3A") for name in names))


@lru_cache(maxsize=65536)
def node(text: str) -> NamedNode:
    """The IRI of a subject, predicate or object. A name with no prefix goes under `ex:`."""
    prefix, _, local = text.partition(":")
    if prefix in CLAIM_PREFIXES and local:
        return NamedNode(CLAIM_PREFIXES[prefix] + encode(local))
    if names_a_node(text):
        try:
            return NamedNode(text)
        except ValueError:
            pass
    return NamedNode(EX + encode(text))


def rdf_term(term: Term) -> NamedNode | Literal:
    match term.kind:
        case "node":
            return node(term.text)
        case "boolean":
            return Literal(term.text == "true")
        case "number":
            return number(term.text)
    return Literal(term.text)


@lru_cache(maxsize=4096)
def number(text: str) -> Literal:
    datatype = "integer" if _WHOLE_NUMBER.fullmatch(text) else "double" if "e" in text.lower() else "decimal"
    return Literal(text, datatype=iri(f"xsd:{datatype}"))


@lru_cache(maxsize=1024)
def decimal(value: float) -> Literal:
    """A decimal, so that `0.9` in a query or a shape compares with it exactly. It is spelt as a store spells it."""
    return Literal(format(Decimal(repr(value + 0.0)).normalize(), "f"), datatype=iri("xsd:decimal"))


def shorten(address: str) -> str:
    """An IRI as a user would write it in a claim: with its prefix, and decoded."""
    for prefix, namespace in PREFIXES.items():
        if address.startswith(namespace) and address != namespace:
            return f"{prefix}:{unquote(address.removeprefix(namespace))}"
    return address


def readable(term: RdfTerm) -> str:
    if isinstance(term, NamedNode):
        return shorten(term.value)
    return term.value if isinstance(term, Literal) else str(term)
