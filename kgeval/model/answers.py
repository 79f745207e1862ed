"""A benchmark's questions, and a model's answers to them."""

from typing import Literal

from msgspec import Struct

from kgeval.model.files import File
from kgeval.model.judging import JudgeRequest

AnswerVerdict = Literal["correct", "partly correct", "outdated", "abstained", "wrong", "unscored"]
Names = tuple[str, ...]


class QuestionItem(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    subject: str
    relation: str
    # Each right answer, with all of its names.
    objects: tuple[Names, ...]
    ended: tuple[Names, ...] = ()
    object_ids: Names | None = None
    question: str = ""
    subject_title: str = ""
    pid: str = ""
    category: str = ""
    examples: str = ""


class QuestionSet(Struct, frozen=True):
    items: tuple[QuestionItem, ...]
    file: File
    is_lm_kbc: bool


class GivenAnswer(Struct, frozen=True, kw_only=True):
    subject: str
    relation: str
    lines: Names
    ids: Names | None = None
    # Set if the call failed, so that the question is unscored and not wrong.
    error: str | None = None
    line: int


class AnswerAlignment(Struct, frozen=True):
    """The distinct answers in a reply, and the gold objects that each may be. Both are known by their index."""

    answers: tuple[str, ...]
    options: dict[int, list[int]]
    outdated: frozenset[int]
    # The pairs of an answer and an object that the rules left open.
    requests: tuple[tuple[int, int, JudgeRequest], ...]
