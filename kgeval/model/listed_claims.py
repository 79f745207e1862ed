"""A run's claims as one list, whatever kind of input they came from: what `diff` and `review` work on."""

import hashlib
from collections.abc import Hashable

from msgspec import Struct

from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.support import Support


class ListedClaim(Struct, frozen=True):
    """A claim with its document, or a wiki's statement with its page. A statement is worded so that it reads alone."""

    document: str
    assessed: AssessedClaim

    @property
    def claim(self) -> Claim:
        return self.assessed.claim

    @property
    def support(self) -> Support | None:
        return self.assessed.support

    @property
    def id(self) -> str:
        return claim_id(self.document, self.claim)


def assertion_of(claim: Claim) -> tuple[Hashable, ...]:
    """Return what a claim asserts, as it is written. Its quote, its confidence and its place are no part of that."""
    return (claim.subject.text, claim.predicate, claim.object.text, claim.text, claim.qualifier_text, *stance_of(claim))


def stance_of(claim: Claim) -> tuple[bool, bool, bool, str, str]:
    """Return whether and when a claim holds its triple to be true."""
    return claim.negated, claim.hypothesis, claim.superseded, str(claim.valid_from or ""), str(claim.valid_to or "")


def claim_id(document: str, claim: Claim) -> str:
    """Return the id by which a label finds its claim in any run. Users' files hold these, so they must never change."""
    content = "\0".join(map(str, (document, *assertion_of(claim))))
    # The letter keeps a spreadsheet from reading it as a number.
    return "c-" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]
