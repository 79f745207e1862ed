"""What an HTML report shows beside the report itself."""

from dataclasses import dataclass, field

from kgeval.model.output.redacted import AnnotatedDocument, ShownClaim


@dataclass
class Exhibits:
    documents: dict[str, AnnotatedDocument] = field(default_factory=dict)
    # Pairs of claims that can't both be true, by document.
    conflicts: dict[str, list[tuple[ShownClaim, ShownClaim]]] = field(default_factory=dict)
    # A wiki's pages by slug, each with the pages that it links to, and the names that it links to in vain.
    links: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)
