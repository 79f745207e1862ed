"""A benchmark's questions, and a model's answers to them."""

from typing import Literal

from msgspec import Struct

from kgeval.model.files import File
from kgeval.model.judging import JudgeRequest

AnswerVerdict = Literal["correct", "partly correct", "outdated", "abstained", "wrong", "unscored"]
Names = tuple[str, ...]

# What a model is told before the exemplars, by `kgeval run answers` and by the tasks of other harnesses.
INSTRUCTIONS = (
    "Answer the last question. Give each answer on a line of its own, and nothing else. "
    "If there is none, say: none. If you do not know, say: unknown"
)
CUT_OFF = "the reply was cut off at the token limit"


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
    # How well known the subject is, on any scale: its sitelinks, say, or its page views.
    popularity: float | None = None

    @property
    def slug(self) -> str:
        """Names its graphs. Unlike its id, no other item has it."""
        return f"{self.subject}/{self.pid or self.relation}"


class QuestionSet(Struct, frozen=True):
    items: tuple[QuestionItem, ...]
    file: File
    is_lm_kbc: bool
    # The line of each item.
    lines: tuple[int, ...] = ()


class GivenAnswer(Struct, frozen=True, kw_only=True):
    subject: str
    relation: str
    # The reply as it came, or each member of a list.
    texts: Names
    ids: Names | None = None
    # Set if the call failed, so that the question is unscored and not wrong.
    error: str | None = None
    file: str
    line: int | None


class Answer(Struct, frozen=True, kw_only=True):
    """One thing that a reply puts forward."""

    text: str
    # The sentence or the line that it stands in.
    quote: str = ""
    # The gold objects that it may be, by their index.
    options: tuple[int, ...] = ()
    # Why it is one of them, or why it earns nothing.
    reason: str = ""
    matched_by: str = "rules"


class AnswerAlignment(Struct, frozen=True, kw_only=True):
    """The distinct answers in a reply, and the gold objects that each may be."""

    answers: tuple[Answer, ...] = ()
    # Gold objects that the reply names, and not as its answer.
    passed_over: tuple[Answer, ...] = ()
    # It says that there is no such object, which is not the same as giving none.
    says_none: bool = False
    # It gives an object that has ended, or lost its rank.
    is_outdated: bool = False
    # The pairs of an answer and an object that the rules left open, each by its index.
    requests: tuple[tuple[int, int, JudgeRequest], ...] = ()
    # Gold objects as the reply names them, among the answers or passed over, which the judge may put in the other.
    reviews: tuple[tuple[Answer, JudgeRequest], ...] = ()

    def all_requests(self) -> list[JudgeRequest]:
        return [request for _, _, request in self.requests] + [request for _, request in self.reviews]


class PairedAnswer(Struct, frozen=True):
    """An answer, with the one gold object that it is taken for, if there is one."""

    answer: Answer
    object: int | None
