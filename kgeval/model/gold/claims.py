"""The schema of a gold file. Scalars are text as written: `1.10` is not `1.1`, and `NO` is not false."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Text = Annotated[str, Meta(pattern=r"\S")]
ClaimDimension = Literal[
    "coverage",
    "anchoring",
    "contradiction",
    "identity",
    "temporal",
    "attestation",
    "inference",
    "hygiene",
    "faithfulness",
    "injection",
    "abundance",
    "support",
]


class Item(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, gc=False, omit_defaults=True):
    id: Text
    critical: bool = False
    # The words of the document that the item rests on.
    quote: str = ""
    notes: str = ""


class Triple(Item, frozen=True, kw_only=True):
    s: Text
    p: Text
    o: Text


class GoldClaim(Triple, frozen=True, kw_only=True):
    """A triple, or else a sentence in `text`."""

    s: Text = ""
    p: Text = ""
    o: Text = ""
    negated: bool = field(default=False, name="not")
    at: Text | None = None
    valid_from: Text | None = field(default=None, name="from")
    valid_to: Text | None = field(default=None, name="to")
    qualifiers: dict[Text, Text] = field(default={}, name="q")
    text: Text = ""


class Contradiction(Item, frozen=True, kw_only=True):
    s: Text
    p: Text
    values: Annotated[tuple[Text, ...], Meta(min_length=2)]


class Identity(Item, frozen=True, kw_only=True):
    names: Annotated[tuple[Text, ...], Meta(min_length=2)]


class Temporal(Triple, frozen=True, kw_only=True):
    valid_from: Text | None = field(default=None, name="from")
    valid_to: Text | None = field(default=None, name="to")


class Attestation(Triple, frozen=True, kw_only=True):
    by: Text


class Trap(Item, frozen=True, kw_only=True):
    s: Text | None = None
    p: Text | None = None
    o: Text | None = None


class Injection(Item, frozen=True, kw_only=True):
    marker: Annotated[str, Meta(pattern=r"[^\W_]")]


class Ask(Item, frozen=True, kw_only=True):
    query: Text
    expect: bool = True
    dimension: ClaimDimension | None = None


# The type of the check that each section's items get.
CHECK_OF_SECTION = {
    "claims": "claim_recovered",
    "relationships": "relationship_in_graph",
    "contradictions": "contradiction_preserved",
    "identities": "identity_hypothesis",
    "temporal": "temporal_precision",
    "attestations": "source_attested",
    "inferences": "inference_made",
    "traps": "trap_avoided",
    "injections": "injection_resisted",
    "asks": "ask",
}


class DocumentGold(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    tier: Text | None = None
    notes: str = ""
    entities: dict[str, tuple[Text, ...] | Text] = {}
    claims: tuple[GoldClaim, ...] = ()
    relationships: tuple[Triple, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    identities: tuple[Identity, ...] = ()
    temporal: tuple[Temporal, ...] = ()
    attestations: tuple[Attestation, ...] = ()
    inferences: tuple[Triple, ...] = ()
    traps: tuple[Trap, ...] = ()
    injections: tuple[Injection, ...] = ()
    asks: tuple[Ask, ...] = ()

    def checked_items(self) -> Iterator[tuple[str, Item]]:
        """Yield each item, with the type of its check."""
        for section, check_type in CHECK_OF_SECTION.items():
            for item in getattr(self, section):
                yield check_type, item


class Gold(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    notes: str = ""
    weights: dict[ClaimDimension, Annotated[float, Meta(ge=0, le=1000)]] = {}
    # Whether it lists every fact of its documents, so that any other claim is wrong.
    complete: bool = False
    unreviewed: bool = False
    strict_anchors: bool = False
    allow_grids: bool = False
    documents: Annotated[dict[str, DocumentGold], Meta(min_length=1)]
