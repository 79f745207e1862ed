"""Grade a model's answers to a benchmark's questions."""

from collections.abc import Sequence

from kgeval.align.answers import align_answer
from kgeval.checks.answers.marking import mark_answer
from kgeval.checks.answers.metrics import answer_metrics
from kgeval.checks.answers.pairing import Marks
from kgeval.checks.benchmarks.lm_kbc import mark_lm_kbc
from kgeval.checks.scoring import ANSWERS, build_report
from kgeval.errors import KgevalError
from kgeval.judges.runner import JudgeRunner
from kgeval.model.answers import GivenAnswer, QuestionItem, QuestionSet
from kgeval.model.evaluation import Evaluation
from kgeval.model.files import File
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.report import Counts
from kgeval.model.output.results import CheckResult, Finding, Outcome, points
from kgeval.pipeline.request import CheckRequest
from kgeval.pipeline.signature import signature
from kgeval.read.answers import read_answers
from kgeval.read.registry import kind_of


def evaluate_answers(request: CheckRequest, questions: QuestionSet, judge: JudgeRunner) -> Evaluation:
    path = request.input
    if request.from_format and kind_of(path, request.from_format) != ("lm-kbc" if questions.is_lm_kbc else "answers"):
        raise KgevalError(f"is not gold for --from {request.from_format}", "Leave out --from.", request.gold)
    answers, findings = read_answers(path)
    given, strays = _paired(questions.items, answers, path)
    if answers and not given:
        remedy = "Give each row the subject and the relation of its item."
        raise KgevalError(f"answers none of the items of {questions.file.name}", remedy, path)

    replies = {} if questions.is_lm_kbc else {item: answer for item, answer in given.items() if not answer.error}
    aligned = {item: align_answer(item, answer, judge.kinds) for item, answer in replies.items()}
    judged = judge.ask_all(asked for each in aligned.values() for *_, asked in each.requests)
    if questions.is_lm_kbc:
        marked = {item: mark_lm_kbc(item, given.get(item)) for item in questions.items}
    else:
        marked = {item: mark_answer(item, given.get(item), aligned.get(item), judged) for item in questions.items}

    if missing := len(marked) - len(given):
        message = f"{missing} of {len(marked)} items have no row, and count as unanswered."
        findings.append(Finding(rule="answers_missing", severity="warning", file=path.name, message=message))
    report = build_report(
        ANSWERS,
        [_result(item, marks, given.get(item), path) for item, marks in marked.items()],
        findings + strays,
        Counts(documents=len({item.subject for item in marked}), claims=sum(len(each.lines) for each in answers)),
        signature(questions.items, (), Extensions(), judge.signature),
        answer_metrics(marked),
    )
    return Evaluation(report=report, gold=questions, judged=judged)


def _paired(
    items: Sequence[QuestionItem], answers: list[GivenAnswer], path: File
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
                Finding(rule=rule, severity="warning", file=path.name, line=answer.line, value=value, message=message)
            )
        else:
            given[item] = answer
    return given, findings


def _result(item: QuestionItem, marks: Marks, given: GivenAnswer | None, path: File) -> CheckResult:
    outcomes: dict[str, Outcome] = {"correct": "pass", "unscored": "unscored"}
    outcome = outcomes.get(marks.verdict, "fail")
    is_scored = outcome != "unscored"
    return CheckResult(
        id=item.id,
        document=item.subject,
        type="answer_correct",
        dimension="knowledge",
        outcome=outcome,
        earned=points(marks.f1),
        possible=int(is_scored),
        at_stake=int(not is_scored),
        verdict=marks.verdict,
        message={"pass": "", "fail": f"{marks.verdict.capitalize()}. {item.question} {marks.message}"}.get(
            outcome, marks.message
        ),
        file=path.name if given else None,
        line=given.line if given else None,
    )
