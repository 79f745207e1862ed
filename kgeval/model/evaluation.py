"""The one result of a check. Reports, explanations, exports, stores and the server all read it."""

from collections.abc import Mapping, Sequence
from enum import Flag, auto

from msgspec import Struct

from kgeval.model.alignment import ItemAlignment
from kgeval.model.answers import AnswerAlignment, QuestionSet
from kgeval.model.claims import AssessedClaim, Document, Submission
from kgeval.model.gold.suite import Suite
from kgeval.model.gold.wiki import WikiSuite
from kgeval.model.judging import Judged
from kgeval.model.output.report import Counts, Report
from kgeval.model.output.results import AskRow, CheckKey, Finding
from kgeval.model.wiki import AssessedPage


class Keep(Flag):
    """The parts of an Evaluation that are kept only on request, since they can be far larger than its report."""

    NOTHING = 0
    CLAIMS = auto()
    ALIGNMENTS = auto()
    GRAPH = auto()


class AssessedInput(Struct, frozen=True, kw_only=True):
    """An input with all that can be told about it without gold. Its dictionaries are by document."""

    counts: Counts
    sources: Mapping[str, Document] = {}
    submissions: dict[str, Submission] = {}
    claims: Mapping[str, tuple[AssessedClaim, ...]] = {}
    pages: tuple[AssessedPage, ...] = ()
    # A wiki's folder is given whole, so a page that it lacks has been deleted.
    is_whole_wiki: bool = False
    # What went wrong in reading it.
    findings: tuple[Finding, ...] = ()


class Evaluation(Struct, frozen=True, kw_only=True):
    report: Report
    gold: Suite | WikiSuite | QuestionSet | None = None
    input: AssessedInput = AssessedInput(counts=Counts())
    alignments: dict[CheckKey, ItemAlignment] = {}
    answers: dict[CheckKey, AnswerAlignment] = {}
    judged: Judged = Judged()
    asks: Sequence[AskRow] = ()
    # The named graphs as N-Quads, in parts.
    nquads: Sequence[bytes] = ()
