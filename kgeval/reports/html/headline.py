"""The two questions and their answers, as a page opens with them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from kgeval.model.output.report import DimensionTotal, Report, headline_of
from kgeval.model.output.support import verdict_count
from kgeval.model.support import VERDICTS
from kgeval.reports.plain_text import counted

TRUE, COMPLETE = "True to the source?", "Complete?"


class Part(NamedTuple):
    """A share of an answer's bar, and the view that lists what is in it."""

    name: str
    size: float
    view: Mapping[str, str] | None = None


class Answer(NamedTuple):
    question: str
    short: str
    more: str = ""
    parts: tuple[Part, ...] = ()


def answers_of(report: Report) -> list[Answer]:
    """Return the terminal's answers, with the two questions first, and a bar for each that was measured."""
    answers = {TRUE: Answer(TRUE, "Not measured.", "This kind of input is not held against sources.")}
    answers[COMPLETE] = _by_checks(report)
    for line in headline_of(report)[1:]:
        question, mark, text = line.partition("? ")
        if mark:
            answers[f"{question}?"] = _answer(f"{question}?", text)
    support, coverage = report.metrics.get("support"), report.dimensions.get("coverage")
    if support and verdict_count(support):
        answers[TRUE] = support_answer(support, answers[TRUE].more, "statement" if report.counts.pages else "claim")
    if "coverage" in report.measured and coverage and coverage.possible:
        answers[COMPLETE] = gold_answer(coverage, answers[COMPLETE].more, misses={"dimension": "coverage"})
    return list(answers.values())


def support_answer(support: Mapping[str, Any], more: str = "", noun: str = "claim") -> Answer:
    claims = counted(verdict_count(support), noun)
    claims = f"a sample of {claims}" if "sampled" in support else claims
    if false := support["contradicted"] + support["unsupported"]:
        short = f"No: {false:,} of {claims} {'is' if false == 1 else 'are'} not borne out."
    elif support["unverified"]:
        short = f"None was found false, but {support['unverified']:,} of {claims} could not be verified."
    else:
        short = f"Yes: {support['supported']:,} of {claims}."
    parts = (Part(verdict, support[verdict], {"view": "claims", "verdict": verdict}) for verdict in VERDICTS)
    return Answer(TRUE, short, more, tuple(parts))


def gold_answer(coverage: DimensionTotal, more: str = "", misses: Mapping[str, str] | None = None) -> Answer:
    """Return the answer to "Complete?". `misses` is the view that lists them, where they may be shown."""
    if not coverage.possible:
        return Answer(COMPLETE, "Not measured.", "No fact of the gold was scored.")
    short = f"{coverage.earned:,g} of {coverage.possible:,g} gold facts were recovered."
    parts = [Part("recovered", coverage.earned), Part("missed", coverage.possible - coverage.earned, misses)]
    if coverage.unscored:
        short = f"{short.removesuffix('.')}, and {coverage.unscored:,} more are unscored."
        parts.append(Part("unscored", coverage.unscored))
    return Answer(COMPLETE, short, more, tuple(parts))


def _answer(question: str, text: str) -> Answer:
    if text.startswith("Not measured"):
        why = text.removeprefix("Not measured").lstrip(":. ")
        return Answer(question, "Not measured.", why[:1].upper() + why[1:])
    first, _, rest = text.partition(". ")
    return Answer(question, f"{first.removesuffix('.')}.", rest)


def _by_checks(report: Report) -> Answer:
    """Return the answer for gold that has no facts to recover, such as a set of questions."""
    if verdicts := report.metrics.get("verdicts"):
        short = f"{verdicts['correct']:,} of {counted(sum(verdicts.values()), 'question')} were answered correctly."
        parts = [
            Part(name, count, None if name == "correct" else {"verdict": name}) for name, count in verdicts.items()
        ]
        return Answer(COMPLETE, short, parts=tuple(parts))
    if "coverage" in report.dimensions:
        return gold_answer(report.dimensions["coverage"])
    passed = sum(check.outcome == "pass" for check in report.checks)
    parts = [Part("passed", passed), Part("failed", len(report.checks) - passed, {"view": "faults"})]
    return Answer(COMPLETE, f"{passed:,} of {counted(len(report.checks), 'check')} passed.", parts=tuple(parts))
