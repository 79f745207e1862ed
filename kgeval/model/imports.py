"""What another extractor's output holds, and what its format can't."""

from dataclasses import dataclass, field

from kgeval.model.claims import Capability, Claim
from kgeval.model.output.results import Finding

CAPABILITIES: dict[Capability, str] = {
    "anchors": "quotes",
    "flags": "hypotheses or denials",
    "times": "valid time",
    "direction": "direction",
    "predicates": "predicates on its edges, so an edge counts if it joins the right ends",
}


@dataclass
class Imported:
    lacks: frozenset[Capability]
    # Each claim with its document, or None where the format has no boundaries between documents.
    claims: list[tuple[Claim, str | None]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # The documents' own texts, where the format keeps them.
    texts: dict[str, str] = field(default_factory=dict)
    # The records that were checked and are no claims, such as entities.
    other_records: int = 0
