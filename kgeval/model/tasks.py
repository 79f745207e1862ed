"""What grading one document takes."""

from msgspec import Struct

from kgeval.model.claims import Document, Submission
from kgeval.model.gold.claims import DocumentGold
from kgeval.model.gold.suite import Suite
from kgeval.model.runs import Run


class DocumentTask(Struct, frozen=True):
    """All that is particular to one document. `submission` is None if no claims came for it."""

    slug: str
    submission: Submission | None
    document: Document | None
    gold: DocumentGold | None


class Rules(Struct, frozen=True):
    """What holds for every document of a run."""

    run: Run
    strict_anchors: bool
    allow_grids: bool
    native_shacl: bool

    @classmethod
    def of(cls, suite: Suite | None, run: Run, native_shacl: bool = False) -> "Rules":
        strict, grids = (suite.gold.strict_anchors, suite.gold.allow_grids) if suite else (False, False)
        return cls(run, strict, grids, native_shacl)
