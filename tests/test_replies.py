"""Each reader of a model's reply passes over its reasoning."""

import json

import pytest
from support import claim, rules

import kgeval
from kgeval.io.syntax.replies import answer_in

REASONED = [
    "<think>{draft}\nNo.</think>{answer}",
    "{draft} No.</think>{answer}",
    "[THINK]{draft}[/THINK]{answer}",
    "<|channel|>analysis<|message|>{draft}<|end|><|start|>assistant<|channel|>final<|message|>{answer}<|return|>",
    "analysisWe might say {draft}assistantfinal{answer}",
]
DRAFT, ANSWER = (json.dumps([claim(f"ex:{name} owns ex:kiln")]) for name in ("bo", "ana"))


@pytest.mark.parametrize("reply", REASONED)
def test_only_the_final_answer_counts(write, reply):
    assert answer_in(reply.format(draft="Oslo?", answer="Bergen")) == "Bergen"
    path = write("d.json", reply.format(draft=DRAFT, answer=ANSWER))
    report = kgeval.check(path, docs={"d": "Ana owns Kiln."})
    assert (report.counts.claims, report.metrics["support"]["supported"]) == (1, 1)
    assert "reasoning_block" in rules(report)


def test_a_block_that_was_cut_is_no_answer(write):
    assert answer_in("Bergen<think>or Oslo") == "Bergen"
    with pytest.raises(kgeval.KgevalError, match="cut before its answer"):
        kgeval.check(write("d.json", f"<|channel|>analysis<|message|>{DRAFT}"))


def test_a_quoted_tag_does_not_make_a_verdict():
    reply = '{"verdict": "no", "reason": "It says </think>yes"}'
    assert answer_in(reply) == reply


@pytest.mark.parametrize(
    ("content", "rule"),
    [
        (json.dumps(ANSWER), "json_repaired"),
        (f'{{"entities": ["Ana"], "claims": {ANSWER}}}', "wrapped_array"),
        (f'{{"entities": [{{"name": "Ana"}}], "facts": {ANSWER}}}', "wrapped_array"),
    ],
)
def test_claims_inside_a_string_or_beside_entities(write, content, rule):
    report = kgeval.check(write("d.json", content))
    assert report.counts.claims == 1 and rule in rules(report)
