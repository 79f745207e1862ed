"""A reply is graded by its answer, and not by the words around it."""

import pytest
from benchmarks.answer_agreement import graded
from support import ROOT

REPLIES = ROOT / "tests" / "data" / "chat-replies"
VERDICTS = {"+": "correct", "~": "partly correct", "-": "wrong", "0": "abstained"}


def cases():
    for line in (REPLIES / "cases.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("?"):
            question, relation, answers = (part.strip() for part in line[1:].split("|"))
            objects = [each.split("/") for each in answers.split(";") if each]
        elif line[:1] in VERDICTS:
            case = (question, relation, objects, line[2:].replace("\\n", "\n"))
            marks = [pytest.mark.xfail(reason="the rules misread it")] if line[1] == "!" else []
            yield pytest.param(case, VERDICTS[line[0]], id=line, marks=marks)


@pytest.mark.parametrize(("case", "verdict"), list(cases()))
def test_a_reply(case, verdict):
    (result,) = graded([case])
    assert result.verdict == verdict, result.message
