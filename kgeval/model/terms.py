"""The ends of a claim, as they were written."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

EX = "http://example.org/"

# The prefixes that a claim may use. kgeval's own are absent, so a claim can't forge its provenance.
CLAIM_PREFIXES = {
    "ex": EX,
    "dct": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "schema": "https://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}

TermKind = Literal["node", "text", "number", "boolean"]

_WEB_ADDRESS = re.compile(r"https?://\S+")


class Term(NamedTuple):
    text: str
    kind: TermKind

    @property
    def name(self) -> str:
        """The part that people read: a node without its prefix, anything else whole."""
        return local_name(self.text) if self.kind == "node" else self.text

    def __str__(self) -> str:
        return f'"{self.text}"' if self.kind == "text" else self.text


def names_a_node(text: str) -> bool:
    prefix, _, local = text.partition(":")
    return (prefix in CLAIM_PREFIXES and bool(local)) or bool(_WEB_ADDRESS.fullmatch(text))


@lru_cache(maxsize=65536)
def local_name(text: str) -> str:
    prefix, colon, local = text.partition(":")
    if colon and prefix in CLAIM_PREFIXES:
        return local
    if _WEB_ADDRESS.fullmatch(text):
        return re.split(r"[/#]", text.rstrip("/#"))[-1]
    return text
