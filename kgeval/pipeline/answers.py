"""Grade a model's answers to a benchmark's questions."""

from collections.abc import Sequence

from kgeval.align.answers import align_answer
from kgeval.checks.answers.marking import mark_answer, wanted, with_judged_answers
from kgeval.checks.answers.metrics import answer_metrics
from kgeval.checks.answers.pairing import Marks
from kgeval.checks.benchmarks.lm_kbc import align_lm_kbc, as_it_is_graded, mark_lm_kbc
from kgeval.checks.outcomes import no_verdict
from kgeval.checks.scoring import ANSWERS, build_report
from kgeval.errors import KgevalError
from kgeval.graph.answer_graph import AnswerGraph
from kgeval.judges.runner import JudgeRunner
from kgeval.language.values.dates import instant
from kgeval.model.answers import AnswerAlignment, GivenAnswer, QuestionItem, QuestionSet
from kgeval.model.evaluation import Evaluation, Keep
from kgeval.model.files import File
from kgeval.model.gold.suite import Extensions
from kgeval.model.judging import Judged
from kgeval.model.output.report import Counts
from kgeval.model.output.results import AskRow, CheckKey, CheckResult, Finding, Outcome, points
from kgeval.model.runs import Run
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import signature
from kgeval.progress import tracked
from kgeval.read.answers import read_answers
from kgeval.read.harness_logs import harness_of, the_log_in
from kgeval.read.registry import ANSWER_KINDS, kind_of

_TYPE = "answer_correct"


def evaluate_answers(request: CheckRequest, questions: QuestionSet, judge: JudgeRunner) -> Evaluation:
    path = the_log_in(request.input)
    if request.from_format:
        _require_format(kind_of(path, request.from_format), path, questions)
    answers, findings = read_answers(path)
    given, strays = _with_their_items(questions.items, answers)
    if answers and not given:
        remedy = "Give each row the subject and the relation of its item."
        raise KgevalError(f"answers none of the items of {questions.file.name}", remedy, path)

    grader = _Grader(request, questions.is_lm_kbc)
    aligned = {item: grader.align(item, answer, judge) for item, answer in tracked("Aligning", given.items())}
    judged = judge.ask_all(asked for each in aligned.values() for asked in each.all_requests())
    marked = {
        item: grader.mark(item, given.get(item), aligned.get(item, AnswerAlignment()), judged)
        for item in tracked("Checking", questions.items)
    }

    if missing := len(marked) - len(given):
        message = f"{missing} of {len(marked)} items have no row, and count as unanswered."
        findings.append(Finding(rule="answers_missing", severity="warning", file=path.name, message=message))
    claims = sum(len(each.answers) for each in aligned.values())
    report = build_report(
        ANSWERS,
        [_result(item, marks, given.get(item)) for item, marks in marked.items()],
        findings + strays,
        Counts(documents=len({item.subject for item in marked}), claims=claims),
        signature(questions.items, (), Extensions(), judge.signature),
        answer_metrics(marked),
    )
    asks, nquads = tuple(grader.asks), tuple(grader.nquads)
    return Evaluation(report=report, gold=questions, answers=grader.alignments, judged=judged, asks=asks, nquads=nquads)


def _require_format(kind: str, path: File, questions: QuestionSet) -> None:
    if kind not in ANSWER_KINDS or (kind == "lm-kbc") != questions.is_lm_kbc:
        raise KgevalError(f"is not gold for --from {kind}", "Leave out --from.", questions.file)
    if kind in ("lm-eval", "inspect") and harness_of(path) != kind:
        raise KgevalError(f"is not a log of {kind}", "Leave out --from.", path)


class _Grader:
    """Grades one item at a time, and keeps of its graph what the request asks for."""

    def __init__(self, request: CheckRequest, is_lm_kbc: bool) -> None:
        self._run, self._keep, self._is_lm_kbc = Run(instant(request.now)), request.keep, is_lm_kbc
        self.alignments: dict[CheckKey, AnswerAlignment] = {}
        self.asks: list[AskRow] = []
        self.nquads: list[bytes] = []

    def align(self, item: QuestionItem, given: GivenAnswer, judge: JudgeRunner) -> AnswerAlignment:
        if self._is_lm_kbc:
            return align_lm_kbc(as_it_is_graded(item, given), given)
        return AnswerAlignment() if given.error else align_answer(item, given, judge.kinds)

    def mark(self, item: QuestionItem, given: GivenAnswer | None, aligned: AnswerAlignment, judged: Judged) -> Marks:
        if given and given.error and not self._is_lm_kbc:
            return Marks("unscored", None, 0, f"Asking failed: {given.error}")
        aligned, failure = with_judged_answers(aligned, judged)
        if failure is not None:
            return Marks("unscored", None, 0, no_verdict(failure))
        item = as_it_is_graded(item, given) if self._is_lm_kbc else item
        graph = AnswerGraph(self._run, item)
        if self._is_lm_kbc:
            nothing = GivenAnswer(subject=item.subject, relation=item.relation, texts=(), file="", line=None)
            marks = mark_lm_kbc(item, given or nothing, aligned, graph)
        elif given:
            marks = mark_answer(item, given, aligned, graph)
        else:
            marks = Marks("wrong", None, 0, f"No answer came. {wanted(item)}")
        if self._keep & (Keep.ALIGNMENTS | Keep.GRAPH):
            self.alignments[CheckKey(item.subject, item.id, _TYPE)] = aligned
            self.asks.append(AskRow(item.subject, item.id, _TYPE, graph.query, True))
        if self._keep & Keep.GRAPH:
            self.nquads.append(graph.nquads())
        return marks


def _with_their_items(
    items: Sequence[QuestionItem], answers: list[GivenAnswer]
) -> tuple[dict[QuestionItem, GivenAnswer], list[Finding]]:
    """A row may name its subject by id or title, and its relation by label or id."""
    index = {
        (subject, relation): item
        for field in ("subject_title", "subject")
        for item in items
        for subject in [getattr(item, field)]
        for relation in (item.relation, item.pid)
        if subject and relation
    }
    given: dict[QuestionItem, GivenAnswer] = {}
    findings = []
    for answer in answers:
        item = index.get((answer.subject, answer.relation))
        if item is None or (item in given and not given[item].error):
            rule = "answer_unknown" if item is None else "answer_repeated"
            message = (
                "No item has this subject and relation." if item is None else "Only the first answer to an item counts."
            )
            value = f"{answer.subject} {answer.relation}"
            findings.append(
                Finding(rule=rule, severity="warning", file=answer.file, line=answer.line, value=value, message=message)
            )
        else:
            given[item] = answer
    return given, findings


def _result(item: QuestionItem, marks: Marks, given: GivenAnswer | None) -> CheckResult:
    outcomes: dict[str, Outcome] = {"correct": "pass", "unscored": "unscored"}
    outcome = outcomes.get(marks.verdict, "fail")
    is_scored = outcome != "unscored"
    return CheckResult(
        id=item.id,
        document=item.subject,
        type=_TYPE,
        dimension="knowledge",
        outcome=outcome,
        earned=points(marks.f1),
        possible=int(is_scored),
        at_stake=int(not is_scored),
        verdict=marks.verdict,
        message={"pass": "", "fail": f"{marks.verdict.capitalize()}. {item.question} {marks.message}"}.get(
            outcome, marks.message
        ),
        file=given.file if given else None,
        line=given.line if given else None,
    )
