"""What grading one document takes."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from kgeval.model.alignment import ItemAlignment
from kgeval.model.claims import AssessedClaim, Claim, Document, Submission
from kgeval.model.gold.claims import DocumentGold
from kgeval.model.judging import ModelRequest, RequestKind
from kgeval.model.labels import Label
from kgeval.model.output.results import CheckKey

# What checks the bundled shapes of claims.
# `native` asks for the fastest, and for the bundled shapes that is `builtin`.
Engine = Literal["builtin", "pyshacl", "native"]


class DocumentTask(Struct, frozen=True):
    """All that is particular to one document. `submission` is None if no claims came for it."""

    slug: str
    submission: Submission | None
    document: Document | None
    gold: DocumentGold | None
    # What its claims are verified against, and which of them are: all, unless a set is given.
    sources: tuple[Document, ...] = ()
    to_verify: frozenset[Claim] | None = None


class Rules(Struct, frozen=True):
    """What holds for every document of a run."""

    strict_anchors: bool = False
    allow_grids: bool = False
    engine: Engine = "builtin"
    support: bool = True
    # False where a suite gives support no weight: a verdict then changes no other check.
    support_counts: bool = True
    # The kinds of request that the judge takes; none if there is no judge.
    judge_kinds: frozenset[RequestKind] = frozenset()
    # Whether the judge reads a whole section with all of its claims, and not a few sentences for each.
    judge_reads_sections: bool = False
    # A person's verdicts, by the claim's id.
    labels: dict[str, Label] = {}


class AlignedDocument(Struct, frozen=True):
    """A document that has been assessed and aligned, and waits for the judge and for its verdicts."""

    task: DocumentTask
    claims: tuple[AssessedClaim, ...]
    alignments: dict[CheckKey, ItemAlignment]

    def requests(self) -> Iterator[ModelRequest]:
        for item in self.alignments.values():
            for part in item.parts:
                yield from part.requests()
        yield from (each.anchor_request for each in self.claims if each.anchor_request)
        yield from (each.pending.request for each in self.claims if each.pending)
